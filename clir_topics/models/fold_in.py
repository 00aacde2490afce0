"""A document's expected topic counts n[k] under fixed topics, found without sampling.

Word w spreads over the topics as

    γ[w, k] ∝ φ[k, w] · (n[k] - γ[w, k] + α[k]),    n[k] = Σ_w count[w] · γ[w, k]

which is the Gibbs conditional with each count replaced by its mean (CVB0; Asuncion et al., 2009). Without the
term -γ[w, k], which leaves the token itself out, it is EM: pLSA's folding-in. A few rounds of EM over all
topics name the candidates. The remaining rounds work on those alone, and the rest keep their prior.
"""

from typing import NamedTuple

import numpy as np
from numba import float32, njit, uint64
from scipy import sparse

from clir_topics.models.simd import LANES, load, padded, splat, store, total
from clir_topics.models.topics import TOKENS_PER_PRIOR, Topics

_SCREENING_ROUNDS = 2
_CANDIDATES = 192
# Held-out perplexity is level after a few rounds, but pLSA asks for the maximum itself.
_ROUNDS, _PLSA_ROUNDS = 12, 50
# A topic with less of a document than this is not stored, and its share goes to the prior.
_LEAST_SHARE = 0.002
_TINY = np.float32(1e-30)


class FixedTopics(NamedTuple):
    """φ[k, w] is `floor[k]`, plus `excess[i]` if `topics[i]` is k for some i in w's range of `starts`."""

    starts: np.ndarray
    topics: np.ndarray
    excess: np.ndarray
    floor: np.ndarray
    alpha: np.ndarray
    leave_out: bool
    least_alpha_scale: float

    @classmethod
    def of(cls, topics: Topics, language: int) -> "FixedTopics":
        side, normalizers = topics.word_topic[language], topics.normalizers(language)
        scale = np.divide(1, normalizers, out=np.zeros(len(normalizers)), where=normalizers > 0)
        return cls(
            side.indptr.astype(np.uint64),
            side.indices.astype(np.uint16),
            (side.data * scale[side.indices]).astype(np.float32),
            (topics.beta[language] * scale).astype(np.float32),
            # With no prior, as in pLSA, this makes EM start from the uniform θ.
            np.maximum(topics.alpha, 1e-12).astype(np.float32),
            topics.method not in ("plsa", "pclsa"),
            float(topics.least_alpha_scale),
        )


def fold_in(fixed: FixedTopics, counts: sparse.csr_array) -> sparse.csr_array:
    """n[k] / (length + Σα) for each document's main topics. `counts` is float32."""
    documents, num_topics = counts.shape[0], len(fixed.alpha)
    width, longest = padded(min(_CANDIDATES, num_topics)), int(np.diff(counts.indptr).max(initial=0))
    chosen, expected = np.zeros((documents, width), np.int32), np.zeros((documents, width), np.float32)
    lengths, prior_mass = counts.astype(np.float64).sum(axis=1), fixed.alpha.sum(dtype=np.float64)
    scales = np.clip(lengths / TOKENS_PER_PRIOR / prior_mass, fixed.least_alpha_scale, 1)
    sizes = num_topics, num_topics, num_topics, longest * width, longest * width, longest, width, width
    scratch = tuple(np.zeros(size, np.float32) for size in sizes)
    rows = counts.indptr.astype(np.int64), counts.indices.astype(np.uint32), counts.data, scales.astype(np.float32)
    _fold_in(fixed, rows, chosen, expected, np.zeros(num_topics, np.uint16), scratch)

    kept = expected > _LEAST_SHARE * lengths[:, None]
    weights = (expected / (lengths + scales * prior_mass)[:, None])[kept].astype(np.float32)
    indptr = np.concatenate([[0], np.cumsum(kept.sum(axis=1))]).astype(np.int32)
    return sparse.csr_array((weights, chosen[kept], indptr), shape=(documents, num_topics))


@njit(cache=True, nogil=True, error_model="numpy")
def _fold_in(
    fixed: FixedTopics,
    rows: tuple[np.ndarray, ...],
    chosen: np.ndarray,
    expected: np.ndarray,
    columns: np.ndarray,
    scratch: tuple[np.ndarray, ...],
) -> None:
    bounds, all_words, all_counts, alpha_scales = rows
    alpha, theta, screened = scratch[:3]
    scaled = FixedTopics(fixed[0], fixed[1], fixed[2], fixed[3], alpha, fixed.leave_out, 1.0)
    for d in range(len(chosen)):
        words, counts = all_words[bounds[d] : bounds[d + 1]], all_counts[bounds[d] : bounds[d + 1]]
        for k in range(len(alpha)):
            alpha[k] = fixed.alpha[k] * alpha_scales[d]
        _screen(scaled, words, counts, theta, screened)
        _choose(screened, columns, chosen[d], expected[d])
        _refine(scaled, words, counts, columns, expected[d], scratch[3:])


@njit(cache=True, nogil=True, error_model="numpy")
def _screen(fixed: FixedTopics, words: np.ndarray, counts: np.ndarray, theta: np.ndarray, expected: np.ndarray) -> None:
    """Set `expected` to n[k] of every topic, after a few rounds of EM."""
    starts, topics, excess, floor, alpha, _, _ = fixed
    for k in range(len(alpha)):
        expected[k] = 0
    for _round in range(_SCREENING_ROUNDS):
        base, pull = _TINY, float32(0)
        for k in range(len(alpha)):
            theta[k], expected[k] = expected[k] + alpha[k], 0
            base += floor[k] * theta[k]
        for j in range(len(words)):
            start, stop, probability = starts[words[j]], starts[words[j] + 1], base
            for i in range(start, stop):
                probability += excess[i] * theta[topics[i]]
            share = counts[j] / probability
            pull += share
            for i in range(start, stop):
                expected[topics[i]] += share * excess[i]
        for k in range(len(alpha)):
            expected[k] = theta[k] * (expected[k] + pull * floor[k])


@njit(cache=True, nogil=True, error_model="numpy")
def _choose(screened: np.ndarray, columns: np.ndarray, chosen: np.ndarray, expected: np.ndarray) -> None:
    """List the heaviest topics in `chosen` and `expected`. The others' column is one past the last."""
    # Non-negative floats order as their bits do, so the cut is found one bit at a time, without sorting.
    bits, cut, width = screened.view(np.int32), np.int32(0), len(chosen)
    for bit in range(30, -1, -1):
        trial, above = np.int32(cut | 1 << bit), 0
        for k in range(len(bits)):
            above += bits[k] >= trial
        if above > width:
            cut = trial
    column = 0
    for k in range(len(bits)):
        columns[k] = width
        if bits[k] > cut:
            columns[k], chosen[column], expected[column] = column, k, screened[k]
            column += 1


@njit(cache=True, nogil=True, error_model="numpy")
def _refine(
    fixed: FixedTopics,
    words: np.ndarray,
    counts: np.ndarray,
    columns: np.ndarray,
    expected: np.ndarray,
    scratch: tuple[np.ndarray, ...],
) -> None:
    """Improve `expected`, the chosen topics' n[k]."""
    starts, topics, excess, floor, alpha, leave_out, _ = fixed
    phi, gamma, elsewhere, theta, prior = scratch
    width, rest = len(expected), _TINY
    for column in range(width):
        prior[column] = theta[column] = 0
    for k in range(len(alpha)):
        if columns[k] < width:
            prior[columns[k]], theta[columns[k]] = alpha[k], floor[k]
        else:
            rest += floor[k] * alpha[k]
    # `phi` and `gamma` are words by chosen topics, and `elsewhere` is each word's Σ φ·α over the others.
    for j in range(len(words)):
        for i in range(0, width, LANES):
            store(phi, j * width + i, load(theta, i))
            store(gamma, j * width + i, splat(float32(0)))
        outside = rest
        for i in range(starts[words[j]], starts[words[j] + 1]):
            if columns[topics[i]] < width:
                phi[uint64(j * width + columns[topics[i]])] += excess[i]
            else:
                outside += excess[i] * alpha[topics[i]]
        elsewhere[j] = outside

    for _round in range(_ROUNDS if leave_out else _PLSA_ROUNDS):
        for column in range(width):
            theta[column], expected[column] = expected[column], 0
        for j in range(len(words)):
            own = splat(min(counts[j], float32(1)) * float32(leave_out))
            running = splat(float32(0))
            for i in range(0, width, LANES):
                others = load(theta, i) - own * load(gamma, j * width + i)
                weight = load(phi, j * width + i) * (others + load(prior, i))
                store(gamma, j * width + i, weight)
                running = running + weight
            scale = splat(float32(1) / (total(running) + elsewhere[j]))
            for i in range(0, width, LANES):
                share = scale * load(gamma, j * width + i)
                store(gamma, j * width + i, share)
                store(expected, i, load(expected, i) + splat(counts[j]) * share)
