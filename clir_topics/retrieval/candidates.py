"""Finds the few documents that are worth scoring, from rough estimates of all the scores.

A score is roughly Σ_q weight(q)·curve(evidence for q), and each segment of the champion lists brings the same evidence
to all its documents. The segments of the largest gains are added up, as far as a budget of postings goes.

An estimate is 16 bits. While one query term's segments are read, a byte for each document holds the *level* that it has
reached on that term's curve. Bytes are few enough to stay in the processor's cache.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import njit, uint16, uint32, uint64

from clir_topics.index.champions import Champions
from clir_topics.index.term_index import LEVEL_LENGTHS, TermIndex
from clir_topics.lexicon import Weights
from clir_topics.models.simd import highest, prefetch

# The postings that a query of one term may add in a collection of a million documents, and those that feedback may.
# Both grow more slowly than the collection, and the first than the number of terms.
POSTINGS, FEEDBACK_POSTINGS = 180_000, 350_000
# So many of a query term's translations and topics nominate candidates.
NOMINATING_TERMS, NOMINATING_TOPICS = 16, 8
_LEVELS = 256
# What the terms of a query can add to an estimate at most. The baseline has as much, and feedback the rest.
_SPAN = 15_000
_STRETCH = 32


class Curve:
    """How a query term's gain grows with its evidence, up to `top`."""

    def __init__(
        self, gain: Callable[[np.ndarray], np.ndarray], inverse: Callable[[np.ndarray], np.ndarray], top: float
    ):
        self.gain, self._inverse, self.step = gain, inverse, top / _LEVELS

    @cached_property
    def sums(self) -> np.ndarray:
        """The level that the evidence of two levels reaches together."""
        evidence = self._inverse(np.arange(_LEVELS) * self.step)
        levels = self.gain(evidence[:, None] + evidence) / self.step
        return np.minimum(levels + 0.5, _LEVELS - 1).astype(np.uint8)


LOGARITHM = Curve(np.log1p, np.expm1, 12)
SATURATION = Curve(lambda evidence: evidence / (evidence + 1), lambda gain: gain / (1 - gain), 1)


class Nomination(NamedTuple):
    """Lists of `champions` that stand for query terms. List i brings term q = terms[i] the evidence
    lists.values[i]·lifts[q, kind]. Without a `curve`, a term has one list, and its gain is the logarithm.
    """

    champions: Champions
    lists: Weights
    terms: np.ndarray
    weights: np.ndarray
    lifts: np.ndarray
    curve: Curve | None

    @classmethod
    def of(
        cls,
        lists: Champions,
        columns: Sequence[Weights],
        weights: np.ndarray,
        lifts: np.ndarray,
        curve: Curve = LOGARITHM,
    ) -> "Nomination":
        """Query term q has the lists `columns[q]`."""
        chosen = Weights(*(np.concatenate(part) for part in zip(*columns, strict=True)))
        terms = np.arange(len(columns)).repeat([column.size for column in columns])
        return cls(lists, chosen, terms, weights, lifts, curve)

    @classmethod
    def each(cls, lists: Champions, chosen: Weights, scales: np.ndarray, shares: np.ndarray) -> "Nomination":
        """Each chosen list adds value·log(1 + scale·shares[kind])."""
        return cls(
            lists,
            Weights(chosen.ids, scales),
            np.arange(chosen.size),
            chosen.values,
            np.tile(shares, (chosen.size, 1)),
            None,
        )


class Estimates:
    """`baseline` gives the score of a document that matches nothing, by its length.

    `effort` multiplies the budget. The nominations of one part all have one curve, and then the same query terms.
    """

    def __init__(
        self,
        index: TermIndex,
        nominations: Sequence[Nomination],
        baseline: Callable[[np.ndarray], np.ndarray],
        effort: int,
    ) -> None:
        self._peaks: np.ndarray | None = None
        self._growth = growth(index)
        self._scale = _SPAN / (_most(nominations[:1]) or 1)
        starts = baseline(LEVEL_LENGTHS) * self._scale
        starts -= starts[LEVEL_LENGTHS[:-1].searchsorted(index.mean_length)]
        self._estimates = _start(index.length_levels, np.clip(starts + _SPAN / 2, 0, _SPAN).astype(np.uint16))
        self._room = 2.0**16 - 2 * _SPAN
        terms = max((len(own.weights) for own in nominations), default=0)
        self._add(nominations, self._scale, POSTINGS * terms**0.6, effort)

    def add(self, nominations: Sequence[Nomination], effort: int) -> None:
        """A further part of the score. One that would overflow the estimates is scaled down."""
        most = _most(nominations) or 1
        scale = min(self._scale, 0.9 * self._room / most)
        self._room -= scale * most
        self._add(nominations, scale, FEEDBACK_POSTINGS, effort)

    def best(self, count: int) -> np.ndarray:
        """The rows of the `count` highest estimates, best first. Of equal ones, the later."""
        if self._peaks is None:
            self._peaks = _peaks(self._estimates)
        # So many stretches reach this, so at least so many documents do.
        least = np.partition(self._peaks, -count)[-count] if len(self._peaks) > count else 0
        keys = _reaching(self._estimates, self._peaks, int(least), count)
        keys.sort()
        return keys[::-1][:count] & 0xFFFFFFFF

    def _add(self, nominations: Sequence[Nomination], scale: float, postings: float, effort: int) -> None:
        self.effort, self._peaks = effort, None
        if not nominations:
            return
        curve = nominations[0].curve or LOGARITHM
        found = [own.champions.segments(own.lists, own.terms, own.lifts) for own in nominations]
        starts, sizes, terms, evidence = (np.concatenate(part) for part in zip(*found, strict=True))
        sources = np.arange(len(found), dtype=np.uint8).repeat([len(own[0]) for own in found])
        weights = np.concatenate(
            [own.weights[owners] for own, (_, _, owners, _) in zip(nominations, found, strict=True)]
        )
        # A segment lifts its documents by so many levels, and each level is worth its slope.
        levels = np.minimum(curve.gain(evidence) / np.float32(curve.step), _LEVELS - 1)
        slopes = (weights * (scale * curve.step)).astype(np.float32)
        chosen = _within_budget(levels * slopes, sizes, postings * self._growth * effort)
        rows = tuple(own.champions.rows for own in nominations)
        if nominations[0].curve:
            chosen = chosen[terms[chosen].argsort(kind="stable")]
            _add_evidence(self._estimates, rows, chosen, sources, starts, sizes, terms, levels, slopes, curve.sums)
        else:
            _add_gains(self._estimates, rows, chosen, sources, starts, sizes, levels * slopes)


def growth(index: TermIndex) -> float:
    """How many times the work of a million documents a collection needs."""
    return max(len(index) / 1e6, 0.25) ** 0.5


def _most(nominations: Sequence[Nomination]) -> float:
    """The largest gain that a document can have."""
    return sum(float(own.weights.sum()) * (own.curve or LOGARITHM).step * _LEVELS for own in nominations)


@njit(cache=True, nogil=True)
def _start(levels: np.ndarray, starts: np.ndarray) -> np.ndarray:
    estimates = np.empty(len(levels), np.uint16)
    for row in range(uint64(len(levels))):
        estimates[row] = starts[levels[row]]
    return estimates


@njit(cache=True, nogil=True)
def _within_budget(gains: np.ndarray, sizes: np.ndarray, budget: float) -> np.ndarray:
    """The segments of the largest gains, to within 6%, that first exhaust the budget."""
    classes, postings = gains.view(np.uint32) >> 19, np.zeros(2**13, np.int64)
    for segment in range(len(gains)):
        postings[classes[segment]] += sizes[segment]
    least, spent = 2**12, 0
    while least > 1 and spent < budget:
        least -= 1
        spent += postings[least]
    chosen, size = np.empty(len(gains) + 1, np.int64), 0
    for segment in range(len(gains)):
        chosen[size] = segment
        size += classes[segment] >= least
    return chosen[:size]


@njit(cache=True, nogil=True, inline="always")
def _postings(
    rows: tuple[np.ndarray, ...],
    chosen: np.ndarray,
    number: int,
    sources: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
) -> np.ndarray:
    if number % _STRETCH == 0:
        for later in chosen[number + _STRETCH : number + 2 * _STRETCH]:
            prefetch(rows[sources[later]], starts[later])
    segment, ahead = chosen[number], chosen[min(number + 2, len(chosen) - 1)]
    for entry in range(16, min(sizes[ahead] + 16, 256), 16):
        prefetch(rows[sources[ahead]], starts[ahead] + entry)
    return rows[sources[segment]][starts[segment] : starts[segment] + sizes[segment]]


@njit(cache=True, nogil=True)
def _add_evidence(
    estimates: np.ndarray,
    rows: tuple[np.ndarray, ...],
    chosen: np.ndarray,
    sources: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
    terms: np.ndarray,
    levels: np.ndarray,
    slopes: np.ndarray,
    sums: np.ndarray,
) -> None:
    """A term's segments must come together."""
    reached = np.zeros(len(estimates), np.uint8)
    for number, segment in enumerate(chosen):
        raised = sums[uint64(levels[segment] + 0.5)]
        postings = _postings(rows, chosen, number, sources, starts, sizes)
        for entry in range(uint64(len(postings))):
            reached[postings[entry]] = raised[reached[postings[entry]]]
        if number + 1 == len(chosen) or terms[chosen[number + 1]] != terms[segment]:
            _cash_in(estimates, reached, uint16(slopes[segment] * _LEVELS))


@njit(cache=True, nogil=True)
def _cash_in(estimates: np.ndarray, reached: np.ndarray, gain: int) -> None:
    """`gain` is that of the top level. The high half of a 16-bit product is one vector instruction."""
    for row in range(uint64(len(estimates))):
        estimates[row] += uint16(uint32(uint16(reached[row]) << uint16(8)) * uint32(gain) >> uint32(16))
        reached[row] = 0


@njit(cache=True, nogil=True)
def _add_gains(
    estimates: np.ndarray,
    rows: tuple[np.ndarray, ...],
    chosen: np.ndarray,
    sources: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
    gains: np.ndarray,
) -> None:
    for number, segment in enumerate(chosen):
        gain = uint16(gains[segment] + 0.5)
        postings = _postings(rows, chosen, number, sources, starts, sizes)
        for entry in range(uint64(len(postings))):
            estimates[postings[entry]] += gain


@njit(cache=True, nogil=True)
def _peaks(estimates: np.ndarray) -> np.ndarray:
    """The highest estimate in each stretch of rows."""
    whole = len(estimates) // _STRETCH
    peaks = np.empty(whole + 1, np.uint16)
    for stretch in range(np.uint64(whole)):
        peaks[stretch] = highest(estimates, stretch * np.uint64(_STRETCH))
    peaks[whole] = estimates[whole * _STRETCH :].max() if len(estimates) % _STRETCH else 0
    return peaks


@njit(cache=True, nogil=True)
def _reaching(estimates: np.ndarray, peaks: np.ndarray, least: int, count: int) -> np.ndarray:
    """(total, row) as one number for each total above `least`, and for the last `count` that equal it."""
    stretches = np.flatnonzero(peaks >= least)[::-1]
    keys, size, ties = np.empty(len(stretches) * _STRETCH + 1, np.int64), 0, 0
    for stretch in stretches:
        if ties >= count and peaks[stretch] == least:
            continue
        for row in range(stretch * _STRETCH, min((stretch + 1) * _STRETCH, len(estimates))):
            total = int(np.int64(estimates[np.uint64(row)]))
            keys[np.uint64(size)] = total << 32 | row
            size += total >= least
            ties += total == least
    return keys[:size]
