"""Documents, topics and qrels from ir_datasets, which is optional, and from Pyserini's catalogue."""

import os
import re
from collections.abc import Iterator
from typing import Any

from clir_topics.errors import InputError
from clir_topics.formats.languages import language_code
from clir_topics.formats.records import DocumentRecord, TopicRecord
from clir_topics.formats.topic_files import hc4_narrative, topic_versions
from clir_topics.storage.guard import StrPath

_PREFIX = "irds:"


def find_dataset(source: StrPath, part: str) -> Any:
    """The data set that `source` names, which must have `part` (docs, queries or qrels). None for a path."""
    name = os.fspath(source)
    explicit = name.startswith(_PREFIX)
    if os.path.lexists(name) or not (explicit or re.fullmatch(r"\w[\w./-]*(?<!\.gz)", name)):
        return None
    try:
        import ir_datasets

        dataset = ir_datasets.load(name.removeprefix(_PREFIX))
    except (ImportError, KeyError) as error:
        if not explicit:
            return None
        if isinstance(error, ImportError):
            raise InputError("this needs ir_datasets; run: pip install ir_datasets", source) from None
        raise InputError("ir_datasets has no such id; check it in their catalogue", source) from None
    if not dataset.has(part):
        raise InputError(f"this data set has no {part}; name one of its subsets that has", source)
    return dataset


def from_pyserini(source: StrPath, function: str) -> Any:
    """What that function of Pyserini's catalogue gives for `source`. None for a path, or a name that it lacks."""
    if os.path.lexists(source):
        return None
    from clir_topics.lucene.catalogue import look_up  # reading a file must not wait for this

    return look_up(os.fspath(source), function)


def dataset_documents(dataset: Any, source: StrPath, language: str | None) -> Iterator[DocumentRecord]:
    declared = dataset.docs_lang()
    if language and declared and language_code(declared) != language_code(language):
        raise InputError(f"these documents are in '{declared}', not '{language}'; correct the language", source)
    for document in _fetched(dataset.docs_iter, source):
        if hasattr(document, "default_text"):
            text = document.default_text()
        else:
            text = "\n".join(value for value in document[1:] if isinstance(value, str))
        yield DocumentRecord(None, document.doc_id, text)


def dataset_topics(dataset: Any, source: StrPath) -> Iterator[TopicRecord]:
    """Translations are fields such as `title_en`, `ht_title` and `fa_mt_title`."""
    for query in _fetched(dataset.queries_iter, source):
        fields = query._asdict()
        if isinstance(fields.get("narrative_by_relevance"), dict):
            fields["narrative"] = hc4_narrative([fields["narrative_by_relevance"]])
        is_translated = any("mt_" in key for key in fields)
        language = dataset.queries_lang() or ("en" if is_translated else None)
        texts = [
            (key, text, fields.get("translation_lang") if key.startswith(("ht_", "mt_")) else language)
            for key, text in fields.items()
            if isinstance(text, str)
        ]
        yield from topic_versions(None, query.query_id, texts, "original" if is_translated else None)


def dataset_judgments(dataset: Any, source: StrPath) -> Iterator[tuple[None, str, str, int]]:
    return ((None, qrel.query_id, qrel.doc_id, qrel.relevance) for qrel in _fetched(dataset.qrels_iter, source))


def _fetched(records: Any, source: StrPath) -> Iterator[Any]:
    try:
        yield from records()
    except (OSError, RuntimeError) as error:  # a failed download, or licensed files that the user must supply
        raise InputError(f"ir_datasets cannot supply this: {' '.join(str(error).split())}", source) from None
