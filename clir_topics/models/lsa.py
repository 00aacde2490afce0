"""Latent semantic analysis, across languages when the documents are aligned."""

import logging

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from clir_topics.models.estimator import Monitor, TopicEstimator
from clir_topics.models.topics import Topics
from clir_topics.resources import require_memory

_BYTES_PER_LOADING = 32


class LSA(TopicEstimator):
    """A truncated SVD, U·D·Vᵀ, of tf-idf vectors that hold an aligned document's words in all its languages.

    The loadings are idf·V, so a new text in any one language is placed by `counts @ word_topic`. The objective
    is the share of the matrix's squared length that the dimensions keep.
    """

    def __init__(self, n_components: int = 100, *, random_state: int = 0, n_jobs: int | None = None) -> None:
        self.n_components = n_components
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, counts: list[sparse.csr_array], monitor: Monitor) -> tuple[list[Topics], np.ndarray]:
        state = monitor.restore() or self._decompose(sparse.hstack(counts, format="csr", dtype=np.float64))
        if monitor.step(1, float(state["trace"][0, 1])):
            monitor.save(state)
        sides = np.split(state["loadings"], np.cumsum([side.shape[1] for side in counts[:-1]], dtype=int))
        priors = np.zeros(state["loadings"].shape[1]), np.zeros(len(counts))
        return [Topics("lsa", [sparse.csr_array(side) for side in sides], *priors)], np.array(state["trace"])

    def _decompose(self, counts: sparse.csr_array) -> dict[str, np.ndarray]:
        rank = min(self.n_components, *counts.shape)
        require_memory(_BYTES_PER_LOADING * rank * sum(counts.shape), "LSA", "use fewer topics")
        weighting = TfidfTransformer()
        counts.data = np.log1p(counts.data)
        vectors = weighting.fit_transform(counts)
        with threadpool_limits(1):  # BLAS rounds differently on each number of threads
            _, strengths, axes = randomized_svd(vectors, rank, n_iter=7, random_state=self.random_state)
        axes = axes[strengths > 1e-6 * strengths[0]]
        if len(axes) < self.n_components:
            logging.getLogger(__name__).warning(
                "The corpus spans only %d dimensions, so LSA keeps those and not %d",
                len(axes),
                self.n_components,
            )
        # An axis's sign is arbitrary. With its strongest word positive, its top words describe it.
        axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
        return {
            "loadings": np.ascontiguousarray((axes * weighting.idf_).T, np.float32),
            "trace": np.array([[1, np.square(strengths).sum() / np.square(vectors.data).sum()]]),
        }
