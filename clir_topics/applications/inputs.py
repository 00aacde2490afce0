"""The model and the documents that clustering and classification are given."""

import logging
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import TypeVar

from clir_topics.corpus import Sources, source_pairs
from clir_topics.formats import Document, read_documents
from clir_topics.storage.atomic import StrPath, protect_inputs
from clir_topics.training import Model

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


def open_model(model: Model | StrPath, output: StrPath | None, *sources: Sources) -> Model:
    """The model, once it is known that `output` replaces neither it nor any of the sources."""
    if output is not None:
        paths = [path for each in sources for _, path in source_pairs(each)]
        protect_inputs(output, [None if isinstance(model, Model) else model, *paths])
    return model if isinstance(model, Model) else Model.load(model)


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
