"""Folding documents into fixed topics, without sampling."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from clir_topics.models.topics import Topics

_SCREENING_ROUNDS = 3
_ROUNDS = 12
_CANDIDATES = 96
_LEAST_SHARE = 2e-3


class FixedTopics(NamedTuple):
    """φ[k, w] = `floor[k]`, plus `excess[i]` where `topics[i]` is k, for i in `starts[w] : starts[w + 1]`."""

    starts: np.ndarray
    topics: np.ndarray
    excess: np.ndarray
    floor: np.ndarray
    alpha: np.ndarray
    leave_out: np.float32

    @classmethod
    def of(cls, topics: Topics, language: int) -> "FixedTopics":
        side, normalizers = topics.word_topic[language], topics.normalizers(language)
        scale = np.divide(1, normalizers, out=np.zeros(len(normalizers)), where=normalizers > 0)
        return cls(
            side.indptr.astype(np.int64),
            side.indices.astype(np.uint16),
            (side.data * scale[side.indices]).astype(np.float32),
            (topics.beta[language] * scale).astype(np.float32),
            np.maximum(topics.alpha, 1e-12).astype(np.float32),
            np.float32(topics.method != "plsa"),
        )


def fold_in(fixed: FixedTopics, counts: sparse.csr_array) -> sparse.csr_array:
    """The documents' weights."""
    size = counts.shape[0]
    topics = np.zeros((size, min(_CANDIDATES, len(fixed.alpha))), np.int32)
    weights = np.zeros(topics.shape, np.float32)
    _fold_in(
        fixed, counts.indptr.astype(np.int64), counts.indices.astype(np.int32), counts.data, topics, weights
    )
    indptr = np.arange(size + 1, dtype=np.int32) * topics.shape[1]
    matrix = sparse.csr_array((weights.ravel(), topics.ravel(), indptr), shape=(size, len(fixed.alpha)))
    matrix.eliminate_zeros()
    matrix.sort_indices()
    return matrix


@njit(cache=True, nogil=True, fastmath={"reassoc"}, error_model="numpy")
def _fold_in(
    fixed: FixedTopics,
    bounds: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    chosen: np.ndarray,
    weights: np.ndarray,
) -> None:
    starts, topics, excess, floor, alpha, leave_out = fixed
    width = chosen.shape[1]
    for d in range(len(chosen)):
        first, size = bounds[d], bounds[d + 1] - bounds[d]
        theta = alpha.copy()
        for _ in range(_SCREENING_ROUNDS):
            gain = np.zeros(len(alpha), np.float32)
            base, spread = np.float32(1e-30), np.float32(0)
            for k in range(len(alpha)):
                base += floor[k] * theta[k]
            for j in range(first, first + size):
                total = base
                for i in range(starts[words[j]], starts[words[j] + 1]):
                    total += excess[i] * theta[topics[i]]
                scale = counts[j] / total
                spread += scale
                for i in range(starts[words[j]], starts[words[j] + 1]):
                    gain[topics[i]] += excess[i] * scale
            for k in range(len(alpha)):
                gain[k] = theta[k] * (gain[k] + spread * floor[k])
                theta[k] = gain[k] + alpha[k]
        order = np.argsort(-gain)
        slot = np.full(len(alpha), width)
        n, prior = np.zeros(width, np.float32), np.zeros(width, np.float32)
        for a in range(width):
            slot[order[a]], chosen[d, a], n[a], prior[a] = a, order[a], gain[order[a]], alpha[order[a]]
        phi, gamma = np.zeros((size, width + 1), np.float32), np.zeros((size, width), np.float32)
        rest = np.float32(1e-30)
        for k in order[width:]:
            rest += floor[k] * alpha[k]
        length = 0.0
        for j in range(size):
            length += counts[first + j]
            for a in range(width):
                phi[j, a] = floor[order[a]]
            phi[j, width] = rest
            for i in range(starts[words[first + j]], starts[words[first + j] + 1]):
                a = slot[topics[i]]
                phi[j, a] += excess[i] * (alpha[topics[i]] if a == width else np.float32(1))
        for _ in range(_ROUNDS):
            new = np.zeros(width, np.float32)
            for j in range(size):
                total = phi[j, width]
                own = leave_out * min(np.float32(1), counts[first + j])
                for a in range(width):
                    gamma[j, a] = phi[j, a] * (n[a] - own * gamma[j, a] + prior[a])
                    total += gamma[j, a]
                scale = np.float32(1) / total
                for a in range(width):
                    gamma[j, a] *= scale
                    new[a] += counts[first + j] * gamma[j, a]
            n = new
        mass = length + alpha.sum()
        for a in range(width):
            if n[a] > _LEAST_SHARE * length:
                weights[d, a] = n[a] / mass
