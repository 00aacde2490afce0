"""θ of new documents, with φ held fixed."""

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.models.inference_kernel import FixedTopics, fold_in
from clir_topics.models.topics import Mixtures, Topics
from clir_topics.resources import map_threads

_BATCH_DOCUMENTS = 256


def infer(
    topics: Topics,
    counts: sparse.csr_array,
    language: int = 0,
    *,
    seed: int = 0,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Mixtures:
    """θ of each row of `counts`, documents by the words of `language`. It depends on that row alone."""
    counts = sparse.csr_array(counts, dtype=np.float32, copy=True)
    counts.sum_duplicates()
    if counts.shape[1] != (words := topics.word_topic[language].shape[0]):
        raise InputError(f"the counts have {counts.shape[1]} columns; give one for each of the {words} words")
    if not topics.is_probabilistic:
        return _project(topics.word_topic[language], counts)
    fixed = FixedTopics.of(topics, language)
    starts = range(0, max(1, counts.shape[0]), _BATCH_DOCUMENTS)
    batches = map_threads(
        lambda start: fold_in(fixed, counts[start : start + _BATCH_DOCUMENTS]), starts, threads
    )
    weights = sparse.vstack(batches, format="csr")
    prior_share = np.maximum(0, 1 - weights.sum(axis=1, dtype=np.float64))
    return Mixtures(weights, prior_share.astype(np.float32), (fixed.alpha / fixed.alpha.sum()))


def _project(loadings: sparse.csr_array, counts: sparse.csr_array) -> Mixtures:
    """LSA's coordinates, at unit length."""
    weights = (counts @ loadings).astype(np.float32)
    weights.sort_indices()
    lengths = np.sqrt(weights.power(2).sum(axis=1))
    weights.data /= np.repeat(lengths, np.diff(weights.indptr))
    return Mixtures(weights, np.zeros(counts.shape[0], np.float32), np.zeros(loadings.shape[1], np.float32))
