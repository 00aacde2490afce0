"""Probabilistic latent semantic analysis (Hofmann 1999), fitted by EM."""

from functools import partial

import numpy as np
from scipy import sparse

from clir_topics.models.estimator import Monitor, TopicEstimator
from clir_topics.models.expectation import SMALLEST_WEIGHT, Alternation, ExpectedCounts, MStep, Weights
from clir_topics.models.parameters import Count, NumTopics, Prior, Whole
from clir_topics.models.topics import Topics


class PLSA(TopicEstimator):
    """Maximises Σ n(d,w)·log Σ_k P(w|k)·P(k|d). Aligned documents share P(k|d).

    `beta` takes no part in training. It smooths the fitted φ, so that no word has probability 0.
    """

    _method = "plsa"

    def __init__(
        self,
        n_components: NumTopics = 100,
        *,
        beta: Prior = 0.01,
        max_iter: Count = 200,
        random_state: Whole = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.beta = beta
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, counts: list[sparse.csr_array], monitor: Monitor) -> tuple[list[Topics], np.ndarray]:
        corpus = Alternation(counts, self.n_components, self.n_jobs)
        word_topic, trace = corpus.run(partial(self._start, corpus), self._m_step(corpus), self.max_iter, monitor)
        priors = np.zeros(self.n_components), np.full(len(counts), float(self.beta))
        return [Topics(self._method, word_topic, *priors)], trace

    def _m_step(self, corpus: Alternation) -> MStep:
        return MStep(partial(_proportions, axis=1), [partial(_proportions, axis=0)] * len(corpus.languages))

    def _start(self, corpus: Alternation) -> ExpectedCounts:
        return corpus.spectral_start(self.random_state)


def _proportions(expected: np.ndarray, axis: int) -> Weights:
    totals = expected.sum(axis, np.float64, keepdims=True).astype(np.float32)
    proportions = expected / np.maximum(totals, SMALLEST_WEIGHT)
    return Weights(np.maximum(proportions, SMALLEST_WEIGHT, out=proportions))
