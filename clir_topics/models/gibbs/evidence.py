"""P(words, assignments | α, β): its logarithm, and the priors that raise it."""

import numpy as np
from numba import njit
from scipy.special import digamma, gammaln

from clir_topics.models.gibbs.chain import Chain
from clir_topics.resources import map_threads

_FIXED_POINT_ROUNDS = 20
# A topic that has lost all its tokens keeps a chance of getting some back.
_LEAST_PRIOR = 1e-6


class Evidence:
    """A chain's counts, boiled down to how often each value occurs."""

    def __init__(self, chain: Chain, threads: int | None = None) -> None:
        def repeats(task: tuple[int, float]) -> np.ndarray:
            shard, topics = chain.blocks.shards[task[0]], chain.assignments[task[0]]
            starts = np.concatenate([[0], np.cumsum(np.bincount(topics, minlength=len(chain.alpha)))])
            documents = np.zeros(len(topics), np.int32)
            _count_repeats(shard.bounds[shard.alpha_scales == task[1]], topics, starts[:-1].copy(), documents)
            used = np.flatnonzero(documents)
            topic = np.searchsorted(starts, used, side="right") - 1
            return np.array([topic, used - starts[topic], documents[used]])

        shards = chain.blocks.shards
        tasks = [(part, scale) for part, shard in enumerate(shards) for scale in np.unique(shard.alpha_scales)]
        found = map_threads(repeats, tasks, threads)
        # `documents[i]` documents, whose α is scaled by `scale[i]`, hold more than `level[i]` tokens of `topic[i]`.
        self.topic, self.level, self.documents = np.hstack(found)
        self.scale = np.repeat([float(scale) for _, scale in tasks], [each.shape[1] for each in found])
        lengths = np.concatenate([shard.bounds[:, -1] - shard.bounds[:, 0] for shard in shards])
        scales = np.concatenate([shard.alpha_scales for shard in shards])
        self.lengths = {float(scale): _histogram(lengths[scales == scale]) for scale in np.unique(scales)}
        self.word_counts = [_histogram(side.data) for side in chain.word_topic()]
        self.totals = chain.totals.copy()
        self.vocabulary_sizes = chain.blocks.vocabulary_sizes

    def of_assignments(self, alpha: np.ndarray) -> float:
        """log P(assignments | α)."""
        total = np.sum(self.documents * np.log(self.scale * alpha[self.topic] + self.level))
        return total - sum(_rise(gammaln, scale * alpha.sum(), *lengths) for scale, lengths in self.lengths.items())

    def log_likelihood(self, alpha: np.ndarray, beta: np.ndarray) -> float:
        """log P(words, assignments | α, β) per token."""
        total = self.of_assignments(alpha)
        for language, prior in enumerate(beta):
            total += _rise(gammaln, prior, *self.word_counts[language])
            total -= _rise(gammaln, prior * self.vocabulary_sizes[language], self.totals[language])
        return float(total / self.totals.sum())

    def better_alpha(self, alpha: np.ndarray) -> np.ndarray:
        """Minka's fixed point for an asymmetric Dirichlet."""
        for _ in range(_FIXED_POINT_ROUNDS):
            gain = np.bincount(self.topic, self.documents / (alpha[self.topic] + self.level / self.scale), len(alpha))
            loss = sum(scale * _rise(digamma, scale * alpha.sum(), *each) for scale, each in self.lengths.items())
            alpha = np.maximum(alpha * gain / loss, _LEAST_PRIOR)
        return alpha

    def better_beta(self, beta: np.ndarray) -> np.ndarray:
        """Minka's fixed point for each language's symmetric Dirichlet."""
        beta = beta.copy()
        for language in np.flatnonzero(self.totals.any(axis=1)):
            size = self.vocabulary_sizes[language]
            for _ in range(_FIXED_POINT_ROUNDS):
                gain = _rise(digamma, beta[language], *self.word_counts[language])
                loss = size * _rise(digamma, size * beta[language], self.totals[language])
                beta[language] = max(beta[language] * gain / loss, _LEAST_PRIOR)
        return beta


def _histogram(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    times = np.bincount(values)
    return np.flatnonzero(times), times[times > 0]


def _rise(function: np.ufunc, prior: float, counts: np.ndarray, times: np.ndarray | int = 1) -> float:
    """Σ times · (function(prior + count) - function(prior))."""
    return np.sum(times * (function(prior + counts) - function(prior)))


@njit(cache=True, nogil=True)
def _count_repeats(bounds: np.ndarray, topics: np.ndarray, slots: np.ndarray, documents: np.ndarray) -> None:
    """Add to `documents[slots[k] + n]` each document that has more than n tokens of topic k."""
    for document in range(len(bounds)):
        for token in range(bounds[document, 0], bounds[document, -1]):
            documents[slots[topics[token]]] += 1
            slots[topics[token]] += 1
        for token in range(bounds[document, 0], bounds[document, -1]):
            slots[topics[token]] -= 1
