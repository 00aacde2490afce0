"""LDA and BiLDA by mean-field variational inference (Blei, Ng and Jordan 2003; De Smet and Moens 2009)."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import digamma, gammaln

from clir_topics.models.estimator import Monitor, TopicEstimator, Unmonitored
from clir_topics.models.expectation import SMALLEST_WEIGHT, Alternation, ExpectedCounts, MStep, Weights
from clir_topics.models.inference import infer
from clir_topics.models.parameters import Count, NumTopics, Prior, Whole
from clir_topics.models.topics import Topics

_NEGLIGIBLE_COUNT = 1e-6
_TIGHTENING_ROUNDS = 40


class VariationalLDA(TopicEstimator):
    """Coordinate ascent on the evidence lower bound, with q(θ) = Dir(α + n) and q(φ) = Dir(β + v).

    n and v are expected counts, and n sums over the languages of an aligned document. `alpha` is 50/K by
    default, and `alpha_scales` multiplies it for each document.
    """

    def __init__(
        self,
        n_components: NumTopics = 100,
        *,
        alpha: Prior | None = None,
        alpha_scales: np.ndarray | None = None,
        beta: Prior = 0.01,
        max_iter: Count = 200,
        random_state: Whole = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.alpha_scales = alpha_scales
        self.beta = beta
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, counts: list[sparse.csr_array], monitor: Monitor) -> tuple[list[Topics], np.ndarray]:
        alpha = 50 / self.n_components if self.alpha is None else float(self.alpha)
        priors = np.full(self.n_components, alpha), np.full(len(counts), float(self.beta))
        corpus = Alternation(counts, self.n_components, self.n_jobs)
        start = partial(corpus.spectral_start, self.random_state)
        m_step = _m_step(*priors)
        if self.alpha_scales is not None:
            m_step = m_step._replace(documents=partial(_scaled_posterior, priors[0], np.asarray(self.alpha_scales)))
        word_topic, trace = corpus.run(start, m_step, self.max_iter, monitor)
        return [Topics("variational", word_topic, *priors)], trace


def evidence_bound(topics: Topics, counts: Sequence[sparse.csr_array], threads: int | None = None) -> float:
    """A lower bound on log P(words | K, α, β) per token, tightened from `topics` fitted to `counts`."""
    corpus = Alternation(counts, topics.num_topics, threads)
    documents = np.zeros((counts[0].shape[0], topics.num_topics), np.float32)
    for language, side in enumerate(counts):
        documents += infer(topics, side, language, threads=threads).dense() * side.sum(axis=1)[:, None]
    start = ExpectedCounts(documents, sparse.vstack(topics.word_topic).toarray())
    _, trace = corpus.run(lambda: start, _m_step(topics.alpha, topics.beta), _TIGHTENING_ROUNDS, Unmonitored())
    return float(trace[-1, 1])


def _m_step(alpha: np.ndarray, betas: np.ndarray) -> MStep:
    return MStep(partial(_posterior, prior=alpha, axis=1), [partial(_posterior, prior=b, axis=0) for b in betas])


def _scaled_posterior(alpha: np.ndarray, scales: np.ndarray, expected: np.ndarray) -> Weights:
    values, objective = np.empty_like(expected), 0.0
    for scale in np.unique(scales):
        values[scales == scale], own = _posterior(expected[scales == scale], scale * alpha, axis=1)
        objective += own
    return Weights(values, objective)


def _posterior(expected: np.ndarray, prior: np.ndarray, axis: int) -> Weights:
    """exp E[log p] under each q = Dir(prior + expected) along `axis`, and -Σ KL(q ‖ Dir(prior))."""
    # Nearly all counts vanish after a few rounds, and the special functions are needed only for the rest.
    live = np.flatnonzero(expected > _NEGLIGIBLE_COUNT)
    counts = expected.ravel()[live].astype(np.float64)
    rows, columns = np.divmod(live, expected.shape[1])
    owners, places = (rows, columns) if axis else (columns, rows)
    prior = np.broadcast_to(prior, expected.shape[axis])
    prior_total, posterior = prior.sum(), prior[places] + counts
    totals = prior_total + np.bincount(owners, counts, expected.shape[1 - axis])
    total_logs = digamma(totals)
    live_logs = digamma(posterior) - total_logs[owners]
    divergence = (counts * live_logs - gammaln(posterior) + gammaln(prior)[places]).sum()
    divergence += (gammaln(totals) - gammaln(prior_total)).sum()

    prior_logs = np.expand_dims(digamma(prior), 1 - axis)
    logs = np.subtract(prior_logs, np.expand_dims(total_logs, axis), dtype=np.float32)
    logs.ravel()[live] = live_logs
    # A row's scale cancels in the E-step. Taking it out keeps float32 in range; its tokens repay it here.
    scales = logs.max(axis=1, keepdims=True)
    logs -= scales
    weights = np.exp(np.maximum(logs, np.float32(np.log(SMALLEST_WEIGHT)), out=logs), out=logs)
    return Weights(weights, (scales[:, 0] * expected.sum(1, np.float64)).sum() - divergence)
