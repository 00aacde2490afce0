"""The model and the documents that clustering and classification are given."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import TypeAlias, TypeVar

import numpy as np

from clir_topics.corpus import Sources, source_pairs
from clir_topics.errors import InputError
from clir_topics.formats import Document, read_documents
from clir_topics.storage.atomic import as_list
from clir_topics.storage.guard import StrPath, check_outputs
from clir_topics.training import Model

Result = TypeVar("Result")
Dictionaries: TypeAlias = StrPath | Sequence[StrPath] | None

logger = logging.getLogger(__name__)


def open_model(
    model: Model | StrPath,
    output: StrPath | None,
    sources: Sequence[Sources],
    dictionary: Dictionaries,
    encoding: str | None,
) -> Model:
    """The model with its dictionary, once it is known that `output` may be written."""
    paths = [path for each in sources for _, path in source_pairs(each)]
    check_outputs([output], [None if isinstance(model, Model) else model, *paths, *as_list(dictionary)])
    return with_dictionary(model if isinstance(model, Model) else Model.load(model), dictionary, encoding)


def with_dictionary(model: Model, dictionary: Dictionaries, encoding: str | None = None) -> Model:
    """The model, with the dictionary's words and translations wherever its own lexicons fall short."""
    if not (paths := as_list(dictionary)):
        return model
    if len(model.languages) != 2:
        raise InputError(f"a dictionary serves a model of two languages, not {model}; leave it out", paths[0])
    from clir_topics.training.word_pairs import WordPairs  # slow to import

    pairs = WordPairs.find(model.analyzers, model.vocabularies, paths, encoding, whole=True)
    topic_rows = {
        code: np.pad(rows, (0, len(pairs.vocabularies[code]) - len(rows)), constant_values=-1)
        for code, rows in model.topic_rows.items()
    }
    return replace(model, vocabularies=pairs.vocabularies, topic_rows=topic_rows, lexicons=pairs.fill(model.lexicons))


def read_by_language(model: Model, sources: Sources, encoding: str | None) -> dict[str, list[Document]]:
    paths: dict[str, list[StrPath]] = {}
    for language, path in source_pairs(sources):
        paths.setdefault(model.language(language), []).append(path)
    return {code: list(read_documents(own, language=code, encoding=encoding)) for code, own in paths.items()}


def row_ids(documents: Mapping[str, Sequence[Document]]) -> list[str]:
    """The documents' ids; or `language:id` for all of them, if two languages use the same id."""
    ids = [document.id for side in documents.values() for document in side]
    if len(set(ids)) == len(ids):
        return ids
    logger.info("The languages share ids, so each id is written as language:id.")
    return [f"{language}:{document.id}" for language, side in documents.items() for document in side]


def with_labels(
    results: Sequence[Result], documents: Mapping[str, Sequence[Document]]
) -> tuple[list[Result], list[str]]:
    """The results of those documents that carry a label, and their labels."""
    labels = [document.label for side in documents.values() for document in side]
    known = [label for label in labels if label]
    if 0 < len(known) < len(labels):
        logger.info("The scores are over the %s documents that have a label.", f"{len(known):,}")
    return list(compress(results, labels)), known
