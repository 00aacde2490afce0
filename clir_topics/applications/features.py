"""Texts as vectors that mean the same whatever their language."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np
import xxhash
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.training import Model

FEATURES = ("topics", "words")
# Words that training never saw, names above all, match by spelling in one of this many columns.
_UNSEEN_COLUMNS = 2**17
_LEAST_TRANSLATION = 0.01
_BATCH_TEXTS = 2000

logger = logging.getLogger(__name__)


def count_known(model: Model, texts: Sequence[str], language: str) -> tuple[sparse.csr_array, list[str]]:
    """`Model.count_terms`, for texts of which the model can make something."""
    counts, terms = model.count_terms(texts, language)
    model.require_known(counts.sum(axis=0), terms, language)
    if empty := np.count_nonzero(np.diff(counts.indptr) == 0):
        logger.warning("%s %s documents are empty or all stop words.", f"{empty:,}", language)
    return counts, terms


def document_vectors(
    model: Model,
    texts: Sequence[str],
    language: str,
    features: Sequence[str],
    topic_weight: float,
    threads: int | None = None,
) -> Iterator[sparse.csr_array]:
    """Batches of unit vectors: words and topics side by side, in the proportion 1 to `topic_weight`."""
    if not features or not set(features) <= set(FEATURES):
        raise InputError(f"the features are {', '.join(features) or 'none'}; choose from {', '.join(FEATURES)}")
    counts, terms = count_known(model, texts, language)
    tables = _word_tables(model, terms, model.language(language)) if "words" in features else []
    for start in range(0, len(texts), _BATCH_TEXTS):
        batch = counts[start : start + _BATCH_TEXTS]
        blocks = []
        if tables:
            damped = batch.astype(np.float32)
            damped.data = 1 + np.log(damped.data)
            blocks.append(_side_by_side([damped @ table for table in tables]))
        if "topics" in features:
            # Several members side by side are "topic smoothing". Roots let a document's minor topics count.
            weights = [each.weights for each in model.infer(batch, terms, language, threads=threads)]
            roots = [each.sqrt() for each in weights] if model.members[0].is_probabilistic else weights
            blocks.append(topic_weight * _side_by_side(roots))
        yield _unit_rows(sparse.hstack(blocks, format="csr"))


def _word_tables(model: Model, terms: Sequence[str], language: str) -> list[sparse.csr_array]:
    """For each of the model's languages, `terms` by its words: the translation probability times idf."""
    ids = model.vocabularies[language].ids(terms)
    spelled = np.array([xxhash.xxh32_intdigest(term.encode()) % _UNSEEN_COLUMNS for term in terms], np.int32)
    seen = _one_hot(ids, len(model.vocabularies[language]))
    unseen = _one_hot(np.where(ids < 0, spelled, -1), _UNSEEN_COLUMNS)
    rarest = np.log1p(np.float32(model.settings["documents"]))
    tables = []
    for target, vocabulary in model.vocabularies.items():
        table = seen.copy() if target == language else seen @ model.lexicons[language, target]
        idf = rarest - np.log(np.maximum(vocabulary.document_counts, 1), dtype=np.float32)
        table.data *= (table.data >= _LEAST_TRANSLATION) * idf[table.indices]
        table.eliminate_zeros()
        tables.append(sparse.hstack([table, rarest * unseen], format="csr"))
    return tables


def _one_hot(columns: np.ndarray, width: int) -> sparse.csr_array:
    """Row i holds a 1 in `columns[i]`, or nothing where that is -1."""
    rows = np.flatnonzero(columns >= 0).astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns[rows])), (len(columns), width))


def _side_by_side(blocks: Sequence[sparse.csr_array]) -> sparse.csr_array:
    return _unit_rows(sparse.hstack([_unit_rows(block) for block in blocks], format="csr"))


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    data = matrix.data / np.repeat(np.where(lengths > 0, lengths, 1), np.diff(matrix.indptr))
    # The SVM takes 32-bit indices only.
    return sparse.csr_array((data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)), matrix.shape)
