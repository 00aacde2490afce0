"""What a Pyserini user expects of a searcher: stock and prebuilt indexes that just open, and stored documents."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from clir_topics.errors import InputError
from clir_topics.index import TopicIndex, layout
from clir_topics.lucene import LANGUAGES, find_index, is_lucene_index
from clir_topics.lucene.fields import ID_FIELD, RAW_FIELD, TEXT_FIELD
from clir_topics.lucene.languages import UNANALYZED
from clir_topics.storage.guard import StrPath

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Document:
    """A document's stored fields, under the names of Pyserini's `Document`. One that is not stored is None."""

    fields: Mapping[str, str]

    def docid(self) -> str:
        return self.fields[ID_FIELD]

    id = docid

    def contents(self) -> str | None:
        return self.get(TEXT_FIELD)

    def raw(self) -> str | None:
        return self.get(RAW_FIELD)

    def get(self, field: str) -> str | None:
        return self.fields.get(field)


def open_index(
    index: StrPath | TopicIndex, topic_index: StrPath | None, language: str | None, default: str | None = None
) -> TopicIndex:
    """Open a folder or a prebuilt index, whose documents must be in `language` if that is given.

    A stock index is taken over first, if its language is known: `language`, the end of a prebuilt name, or `default`.
    """
    if not isinstance(index, TopicIndex):
        folder = find_index(index)
        suffix = None if folder == Path(index) else str(index).rpartition("-")[2]
        likeliest = language or (suffix if suffix in (*LANGUAGES, *UNANALYZED) else default)
        if likeliest and is_lucene_index(folder) and not layout.auxiliary_path(folder, topic_index).exists():
            logger.info("Taking over %s as %s, once. Its own files stay as they are.", folder, likeliest)
            return TopicIndex.build(folder, language=likeliest, topic_index=topic_index)
        index = TopicIndex.open(folder, topic_index)
    if language and language.lower() not in (index.language, index.analyzer.analyzer):
        raise InputError(
            f"this index is in {index.language}, not {language}; --language names the documents' language, "
            "and --topic-language the queries'",
            index.path,
        )
    return index
