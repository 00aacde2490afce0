"""Documents, topics and qrels from ir_datasets, which is optional."""

import importlib.util
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from clir_topics.errors import InputError
from clir_topics.formats.languages import language_code
from clir_topics.formats.records import DocumentRecord, TopicRecord
from clir_topics.formats.topic_files import FIELD_NAMES
from clir_topics.storage.atomic import StrPath

_PREFIX = "irds:"
_SOURCES = {"ht": "human translation", "mt": "machine translation"}


def find_dataset(source: StrPath, part: str) -> Any:
    """The data set that `source` names, which must have `part` (docs, queries or qrels). None for a path."""
    name = os.fspath(source)
    explicit = name.startswith(_PREFIX)
    if os.path.lexists(name) or not (explicit or re.fullmatch(r"\w[\w./-]*(?<!\.gz)", name)):
        return None
    if not importlib.util.find_spec("ir_datasets"):
        if explicit:
            raise InputError("this needs ir_datasets; run: pip install ir_datasets", source)
        return None
    import ir_datasets

    try:
        dataset = ir_datasets.load(name.removeprefix(_PREFIX))
    except KeyError:
        if explicit:
            raise InputError("ir_datasets has no such id; check it in their catalogue", source) from None
        return None
    if not dataset.has(part):
        raise InputError(f"this data set has no {part}; name one of its subsets that has", source)
    return dataset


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
    """HC4's and NeuCLIR's translations are fields such as `ht_title` and `fa_mt_title`."""
    declared = dataset.queries_lang()
    for query in _fetched(dataset.queries_iter, source):
        original: dict[str, str] = {}
        translations: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for key, text in query._asdict().items():
            if key in FIELD_NAMES and isinstance(text, str):
                original[FIELD_NAMES[key]] = text
            elif match := re.fullmatch(r"(?:(\w\w)_)?(ht|mt)_(title|description|narrative)", key):
                language = match[1] or query.translation_lang
                translations[language, _SOURCES[match[2]]][FIELD_NAMES[match[3]]] = text
        if translations:
            yield TopicRecord(None, query.query_id, original, declared or "en", "original")
        else:
            yield TopicRecord(None, query.query_id, original, declared)
        for (language, translator), fields in translations.items():
            yield TopicRecord(None, query.query_id, fields, language, translator)


def dataset_judgments(dataset: Any, source: StrPath) -> Iterator[tuple[None, str, str, int]]:
    return ((None, qrel.query_id, qrel.doc_id, qrel.relevance) for qrel in _fetched(dataset.qrels_iter, source))


def _fetched(records: Any, source: StrPath) -> Iterator[Any]:
    try:
        yield from records()
    except (OSError, RuntimeError) as error:  # a failed download, or licensed files that the user must supply
        raise InputError(f"ir_datasets cannot supply this: {' '.join(str(error).split())}", source) from None
