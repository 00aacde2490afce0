"""Finds the few documents that are worth scoring, from rough estimates of all the scores.

Each part of a score says what a document gains by being in each segment of the champion lists. The segments of the
largest gains are added up, as far as a budget of postings goes. A document in several segments of one query term counts
only the best, which is close to the logarithm of their sum.

An estimate is 32 bits: the total, then the last query term that touched it, then that term's best gain so far.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numba import njit, uint32

from clir_topics.index.champions import Champions, Segments
from clir_topics.index.term_index import LEVEL_LENGTHS, TermIndex
from clir_topics.lexicon import Weights
from clir_topics.models.simd import highest, prefetch

# The postings that one part may add, in a collection of a million documents.
POSTINGS = 400_000
# So many of a query term's translations and topics nominate candidates.
NOMINATING_TERMS, NOMINATING_TOPICS = 16, 8
_GAIN_BITS, _TERM_BITS = 10, 6
_STRONGEST = 200
_STRETCH = 32


class Nomination(NamedTuple):
    """What a document gains by being in each of the segments, and for which query term, by its number."""

    segments: Segments
    terms: np.ndarray
    gains: np.ndarray

    @classmethod
    def of(
        cls,
        lists: Champions,
        columns: Sequence[Weights],
        weights: np.ndarray,
        lifts: np.ndarray,
        curve: Callable[[np.ndarray], np.ndarray] = np.log1p,
    ) -> "Nomination":
        """Query term q gains weights[q]·curve(value·lifts[q, kind]) from the list of each of its `columns`' ids."""
        ids, values = (np.concatenate(part) for part in zip(*columns, strict=True))
        segments = lists.segments(ids)
        terms = np.arange(len(columns)).repeat([column.size for column in columns])[segments.owners]
        lifted = values.astype(np.float32)[segments.owners] * lifts[terms, segments.kinds]
        return cls(segments, terms, weights[terms] * curve(lifted))

    @classmethod
    def each(
        cls, lists: Champions, chosen: Weights, scales: np.ndarray, shares: np.ndarray, first: int = 0
    ) -> "Nomination":
        """Each chosen list is a query term of its own, numbered from `first`: value·log(1 + scale·shares[kind])."""
        owners, kinds, *_ = segments = lists.segments(chosen.ids)
        lifts = np.log1p(scales[owners] * shares[kinds], dtype=np.float32)
        return cls(segments, owners + first, chosen.values[owners] * lifts)


class Estimates:
    """`baseline` gives the score of a document that matches nothing, by its length."""

    def __init__(
        self, index: TermIndex, nominations: Sequence[Nomination], baseline: Callable[[np.ndarray], np.ndarray]
    ) -> None:
        self._budget = POSTINGS * max(len(index) / 1e6, 0.25) ** 0.6
        self._unit = max((float(own.gains.max(initial=0)) for own in nominations), default=0) / _STRONGEST or 0.01
        starts = baseline(LEVEL_LENGTHS) / self._unit
        starts = (
            np.clip(starts - starts[LEVEL_LENGTHS[:-1].searchsorted(index.mean_length)] + 2**13, 0, 2**14).astype(
                np.uint32
            )
            << 16
        )
        self._estimates, self._terms = _start(index.length_levels, starts), 0
        self.add(nominations)

    def add(self, nominations: Sequence[Nomination]) -> None:
        if not nominations:
            return
        segments, terms, gains = zip(*nominations, strict=True)
        starts, sizes = (np.concatenate([getattr(own, name) for own in segments]) for name in ("starts", "sizes"))
        steps = np.clip(np.concatenate(gains) / self._unit + 0.5, 0, 2**_GAIN_BITS - 1).astype(np.int64)
        postings = np.bincount(steps, sizes, 2**_GAIN_BITS)[::-1].cumsum()
        least = max(2**_GAIN_BITS - 1 - postings.searchsorted(self._budget), 1)
        numbers = np.concatenate(terms)
        chosen = np.flatnonzero(steps >= least)
        chosen = chosen[numbers[chosen].argsort(kind="stable")]
        marks = (numbers[chosen] + self._terms) % (2**_TERM_BITS - 1) + 1
        lists = segments[0].rows, segments[-1].rows, chosen >= len(terms[0])
        _accumulate(
            self._estimates,
            *lists,
            starts[chosen].astype(np.int64),
            sizes[chosen].astype(np.int64),
            marks,
            steps[chosen],
        )
        self._terms += int(numbers.max(initial=0)) + 1

    def best(self, count: int) -> np.ndarray:
        """The rows of the `count` highest estimates, ascending. Of equal ones, the later."""
        peaks = _peaks(self._estimates)
        # So many stretches reach this, so at least so many documents do.
        least = np.partition(peaks, -count)[-count] >> 16 if len(peaks) > count else 0
        keys = _reaching(self._estimates, peaks, int(least), count)
        return np.sort(np.partition(keys, max(len(keys) - count, 0))[-count:] & 0xFFFFFFFF)


@njit(cache=True, nogil=True)
def _start(levels: np.ndarray, starts: np.ndarray) -> np.ndarray:
    estimates = np.empty(len(levels), np.uint32)
    for row in range(len(levels)):
        estimates[row] = starts[levels[row]]
    return estimates


@njit(cache=True, nogil=True)
def _accumulate(
    estimates: np.ndarray,
    first_rows: np.ndarray,
    second_rows: np.ndarray,
    is_second: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
    marks: np.ndarray,
    gains: np.ndarray,
) -> None:
    for segment in range(len(starts)):
        rows = second_rows if is_second[segment] else first_rows
        if segment + 2 < len(starts):
            prefetch(second_rows if is_second[segment + 2] else first_rows, starts[segment + 2])
        mark, gain = uint32(marks[segment] << _GAIN_BITS), uint32(gains[segment])
        for entry in range(np.uint64(starts[segment]), np.uint64(starts[segment] + sizes[segment])):
            row = rows[entry]
            estimate = estimates[row]
            before = uint32(estimate & 0xFFFF ^ mark)
            before = before * uint32(before < 2**_GAIN_BITS)
            best = max(before, gain)
            total = min(uint32((estimate >> 16) + best - before), uint32(0xFFFF))
            estimates[row] = total << 16 | mark | best


@njit(cache=True, nogil=True)
def _peaks(estimates: np.ndarray) -> np.ndarray:
    """The highest estimate in each stretch of rows."""
    whole = len(estimates) // _STRETCH
    peaks = np.empty(whole + 1, np.uint32)
    for stretch in range(np.uint64(whole)):
        peaks[stretch] = highest(estimates, stretch * np.uint64(_STRETCH))
    peaks[whole] = estimates[whole * _STRETCH :].max() if len(estimates) % _STRETCH else 0
    return peaks


@njit(cache=True, nogil=True)
def _reaching(estimates: np.ndarray, peaks: np.ndarray, least: int, count: int) -> np.ndarray:
    """(total, row) as one number for each total above `least`, and for the last `count` that equal it."""
    stretches = np.flatnonzero(peaks >= least << 16)[::-1]
    keys, size, ties = np.empty(len(stretches) * _STRETCH + 1, np.int64), 0, 0
    for stretch in stretches:
        if ties >= count and peaks[stretch] >> 16 == least:
            continue
        for row in range(stretch * _STRETCH, min((stretch + 1) * _STRETCH, len(estimates))):
            total = int(np.int64(estimates[np.uint64(row)] >> 16))
            keys[np.uint64(size)] = total << 32 | row
            size += total >= least
            ties += total == least
    return keys[:size]
