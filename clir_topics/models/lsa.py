"""Latent semantic analysis, across languages when the documents are aligned."""

import logging

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from clir_topics.models.estimator import Monitor, TopicEstimator
from clir_topics.models.parameters import NumTopics, Whole
from clir_topics.models.spectral import truncated_svd
from clir_topics.models.topics import Topics
from clir_topics.resources import require_memory

_BYTES_PER_LOADING = 32


class LSA(TopicEstimator):
    """A truncated SVD, U·D·Vᵀ, of tf-idf vectors that hold an aligned document's words in all its languages.

    The loadings are idf·V, so a new text in any one language is placed by `counts @ word_topic`. The
    objective is the share of the matrix's squared length that the dimensions keep.
    """

    def __init__(self, n_components: NumTopics = 100, *, random_state: Whole = 0, n_jobs: int | None = None) -> None:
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
        needed = _BYTES_PER_LOADING * min(self.n_components, *counts.shape) * sum(counts.shape)
        require_memory(needed, f"LSA in {self.n_components} dimensions", "use fewer topics")
        weighting = TfidfTransformer()
        vectors = weighting.fit_transform(counts.log1p())
        _, strengths, axes = truncated_svd(vectors, self.n_components, self.random_state, refinements=7)
        loadings = axes * weighting.idf_[:, None]
        kept = np.square(strengths).sum() / np.square(vectors.data).sum()
        if (rank := loadings.shape[1]) < self.n_components:
            logging.getLogger(__name__).warning("The corpus spans only %d dimensions; LSA keeps those.", rank)
        # An axis's sign is arbitrary. With its strongest word positive, its top words describe it.
        loadings *= np.sign(loadings[np.abs(loadings).argmax(axis=0), np.arange(rank)])
        return {"loadings": np.ascontiguousarray(loadings, np.float32), "trace": np.array([[1, kept]])}
