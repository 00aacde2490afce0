"""A file of topics as queries, with their translations."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from clir_topics.errors import InputError
from clir_topics.evaluation.topic_ids import match_topic_ids
from clir_topics.formats import clef_form, read_topic_fields, topic_sources
from clir_topics.retrieval.query import Query
from clir_topics.retrieval.searcher import TopicSearcher
from clir_topics.retrieval.sidecar import recorded
from clir_topics.storage.atomic import as_list
from clir_topics.storage.guard import StrPath

Topics: TypeAlias = StrPath | Mapping[Any, Any]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TopicSet:
    """`translated_topics` hold the same topics in the documents' language, and may be the very same file.

    Where a file has several versions, `topic_source` chooses among the topics' and `translation_source` among the
    translations'. By default those are the machine's.
    """

    topics: Topics
    fields: str | Sequence[str] | None = None
    topic_source: str | None = None
    translated_topics: Sequence[StrPath] = ()
    translation_source: str | None = None
    encoding: str | None = None

    @classmethod
    def of(cls, searcher: TopicSearcher, topics: Topics | None, **reading: Any) -> "TopicSet":
        """What is not given comes from the sidecar that the searcher was opened with, if these are its topics."""
        sidecar = searcher.sidecar
        if topics is None and not (topics := next(iter(sidecar.files("topics")), None)):
            raise InputError("give --topics")
        given = {name: value for name, value in reading.items() if value}
        if not isinstance(topics, Mapping) and sidecar.has_topics(topics):
            given = {name: getattr(sidecar, name) for name in ("fields", "topic_source", "translation_source")} | given
        elif sidecar.translated_topics and "translated_topics" not in given:
            remedy = "give --translated-topics for these"
            raise InputError(f"the run was made from other topics and their translations; {remedy}", sidecar.path)
        given["translated_topics"] = as_list(given.get("translated_topics")) or sidecar.files("translated_topics")
        chosen = cls(topics, **{"encoding": searcher.encoding, **given})
        if chosen.translation_source and not chosen.translated_topics:
            if isinstance(topics, Mapping):
                raise InputError("translation_source chooses within a file; give it as translated_topics")
            return replace(chosen, translated_topics=[topics])
        return chosen

    @property
    def inputs(self) -> list[StrPath]:
        return [*([] if isinstance(self.topics, Mapping) else [self.topics]), *self.translated_topics]

    def queries(self, searcher: TopicSearcher) -> dict[str, Query]:
        topics = self._read(self.topics, searcher.topic_language, self.fields, self.topic_source)
        translations: dict[str, list[dict[str, str]]] = {qid: [] for qid in topics}
        for path in self.translated_topics:
            translated = self._translations(path, searcher)
            partners = match_topic_ids(topics, translated, str(path), "the topics")
            if missing := [qid for qid in topics if qid not in partners]:
                logger.warning("%s lacks %d of the topics, such as %s.", path, len(missing), missing[0])
            for qid, partner in partners.items():
                translations[qid].append(translated[partner])
        return {qid: Query(fields, translations[qid]) for qid, fields in topics.items()}

    def describe(self, folder: Path) -> dict[str, Any]:
        """This part of a sidecar that will lie in `folder`."""
        translations = [recorded(path, folder) for path in self.translated_topics]
        topics = None if isinstance(self.topics, Mapping) else recorded(self.topics, folder)
        return vars(self) | {"topics": topics, "translated_topics": translations}

    def find(self, qid: str, queries: Collection[str]) -> str:
        """The topic's id as the file spells it."""
        partners = [qid] if qid in queries else [key for key in queries if clef_form(key) == clef_form(qid)]
        if len(partners) != 1:
            where = "the topics" if isinstance(self.topics, Mapping) else self.topics
            raise InputError(f"the topic {qid!r} is not in {where}; check the id and the file")
        return partners[0]

    def _translations(self, path: StrPath, searcher: TopicSearcher) -> dict[str, dict[str, str]]:
        languages = {index.language for index in searcher.indexes}
        if len(languages) != 1 or searcher.topic_language in languages:
            raise InputError("translated topics need documents in one other language than the topics'", path)
        language, source = languages.pop(), self.translation_source
        offered = topic_sources(path, language=language, encoding=self.encoding)
        if source and not offered:
            remedy = "leave out --translation-source, which chooses within a NeuCLIR or HC4 file"
            raise InputError(f"this has no named translations into {language}; {remedy}", path)
        if offered and source is None:
            source = "machine"
            logger.info("%s: using its machine translations; --translation-source chooses others.", path)
        try:
            return self._read(path, language, self.fields, source)
        except InputError as error:
            message = str(error).replace("--topic-source", "--translation-source")
            raise InputError(
                message.replace("correct --topic-language", "give them in the documents' language")
            ) from None

    def _read(self, path: Topics, language: str, fields: Any, source: str | None) -> dict[str, dict[str, str]]:
        return read_topic_fields(path, language=language, fields=fields, topic_source=source, encoding=self.encoding)
