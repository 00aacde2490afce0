"""θ of new documents, with φ held fixed."""

from functools import partial

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.models.dask_client import connect, gather
from clir_topics.models.fold_in import FixedTopics, fold_in
from clir_topics.models.topics import Mixtures, Topics
from clir_topics.resources import map_threads

_THREAD_BATCH, _WORKER_BATCH = 256, 2048


def infer(
    topics: Topics,
    counts: sparse.csr_array,
    language: int = 0,
    *,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Mixtures:
    """θ of each row of `counts`, which is documents by the words of `language`.

    A document's θ follows from its own row alone, on `threads` or on the Dask cluster at `scheduler`.
    LSA's projection is one matrix product, and always runs here.
    """
    counts = sparse.csr_array(counts, dtype=np.float32, copy=True)
    counts.sum_duplicates()
    if counts.shape[1] != (words := topics.word_topic[language].shape[0]):
        raise InputError(f"the counts have {counts.shape[1]} columns; give one for each of the {words} words")
    if not np.all(np.isfinite(counts.data) & (counts.data >= 0)):
        raise InputError("some counts are negative or not finite; give term frequencies")
    if not topics.is_probabilistic:
        return _project(topics.word_topic[language], counts)

    fixed, size = FixedTopics.of(topics, language), _WORKER_BATCH if scheduler else _THREAD_BATCH
    batches = [counts[start : start + size] for start in range(0, max(1, counts.shape[0]), size)]
    if scheduler:
        with connect(scheduler) as client:
            shared = client.submit(FixedTopics, *fixed, pure=False)
            parts = gather(client, client.map(fold_in, [shared] * len(batches), batches, pure=False))
    else:
        parts = map_threads(partial(fold_in, fixed), batches, threads)
    weights = sparse.vstack(parts, format="csr")
    prior_share = np.maximum(0, 1 - weights.sum(axis=1))
    return Mixtures(weights, prior_share, fixed.alpha / fixed.alpha.sum())


def _project(loadings: sparse.csr_array, counts: sparse.csr_array) -> Mixtures:
    """LSA's coordinates, at unit length."""
    weights = (counts @ loadings).astype(np.float32)
    weights.sort_indices()
    lengths = np.sqrt(weights.power(2).sum(axis=1))
    weights.data /= np.repeat(lengths, np.diff(weights.indptr))
    return Mixtures(weights, np.zeros(counts.shape[0], np.float32), np.zeros(loadings.shape[1], np.float32))
