"""Champion lists: for each term or topic, the documents in which it is strongest. They only nominate candidates.

A list is cut into *segments* of documents that are alike in what a scorer cares about. A segment's `kind`, one byte,
tells what that is, so a query can judge a whole segment without reading it, under any settings. A long list keeps its
best segments only.
"""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from numba import njit

from clir_topics.index.forward import OPENING
from clir_topics.index.on_disk import DiskSort, appending
from clir_topics.lexicon import Weights
from clir_topics.models.simd import prefetch
from clir_topics.storage.bundle import save_arrays
from clir_topics.tokens import Tokens

ROW_BITS = 28
# A term's list and a topic's keep this share of the collection, which is taken to have LEAST_DOCUMENTS at least.
TERM_SHARE, TOPIC_SHARE, LEAST_DOCUMENTS = 1 / 20, 1 / 80, 1_000_000

# A term's kinds: its count, its weight among the first words, and the document's length beside the mean.
_COUNTS, _OPENINGS, _LENGTHS = [1, 2, 3, 4.4, 7, 12, 24], [0.01, 0.25, 0.85], 1.5 ** np.arange(-7, 5)
COUNT, OPENS, LENGTH = (a.ravel().astype(np.float32) for a in np.meshgrid(_COUNTS, _OPENINGS, _LENGTHS, indexing="ij"))
# A topic's kinds: its share of the document.
SHARE = (1.25 ** np.arange(-27, 1)).astype(np.float32)

_PARTS = ("first_segments", "kinds", "starts", "rows")


class Champions:
    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._first_segments, self._kinds, self._starts, self.rows = (arrays[f"{name}.{part}"] for part in _PARTS)

    def segments(self, lists: Weights, terms: np.ndarray, lifts: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each segment of the lists: its start and size in `rows`, its list's term, and value·lifts[term, kind]."""
        values, lifts = lists.values.astype(np.float32), lifts.astype(np.float32, order="C", copy=False)
        return _segments(self._first_segments, self._kinds, self._starts, lists.ids, values, terms, lifts)


class ChampionWriter:
    """Takes the documents in blocks, then writes `size` lists. `strengths` ranks the kinds."""

    def __init__(self, folder: Path, name: str, size: int, strengths: np.ndarray, share: float) -> None:
        self._folder, self._name, self._size, self._strengths, self._share = folder, name, size, strengths, share
        self._sort, self._documents = DiskSort(folder, ROW_BITS + 8), 0

    @classmethod
    def of_terms(cls, folder: Path, name: str, size: int) -> "ChampionWriter":
        return cls(folder, name, size, (COUNT + 3 * OPENS) / (LENGTH + 1), TERM_SHARE)

    @classmethod
    def of_topics(cls, folder: Path, name: str, size: int) -> "ChampionWriter":
        return cls(folder, name, size, SHARE, TOPIC_SHARE)

    def add_terms(self, tokens: Tokens, mean_length: float) -> None:
        counts, openings = _nearest(_COUNTS, np.arange(1, 64)), _middles(_OPENINGS)
        lengths = _nearest(_LENGTHS, tokens.lengths / mean_length)
        self._sort.add(_term_keys(tokens.ids, tokens.offsets, self._documents, self._size, counts, openings, lengths))
        self._documents += len(tokens)

    def add_topics(self, topics: np.ndarray, shares: np.ndarray, offsets: np.ndarray) -> None:
        rows = np.arange(len(offsets) - 1).repeat(np.diff(offsets)) + self._documents
        self._sort.add(((topics.astype(np.int64) << 8 | _nearest(SHARE, shares)) << ROW_BITS | rows).view(np.uint64))
        self._documents += len(offsets) - 1

    def write(self) -> None:
        most = self._share * max(self._documents, LEAST_DOCUMENTS)
        segments, written = np.zeros(self._size + 1, np.int64), 0
        with ExitStack() as files:
            add_kinds, add_starts, add_rows = (
                files.enter_context(appending(self._folder / f"{self._name}.{part}.npy")) for part in _PARTS[1:]
            )
            add_starts(np.zeros(1, np.uint32))
            for keys in self._sort.blocks():
                heads = keys.view(np.int64) >> ROW_BITS
                firsts = np.flatnonzero(np.diff(heads, prepend=-1))
                lists, kinds, sizes = heads[firsts] >> 8, heads[firsts] & 255, np.diff(firsts, append=len(keys))
                kept = _within(lists, self._strengths[kinds], sizes, most)
                add_kinds(kinds[kept].astype(np.uint8))
                add_starts(written + sizes[kept].cumsum())
                add_rows(keys[kept.repeat(sizes)].astype(np.uint32) & np.uint32(2**ROW_BITS - 1))
                np.add.at(segments, lists[kept] + 1, 1)
                written += int(sizes[kept].sum())
        save_arrays(self._folder, {f"{self._name}.first_segments": segments.cumsum().astype(np.uint32)})


def _within(lists: np.ndarray, strengths: np.ndarray, sizes: np.ndarray, most: float) -> np.ndarray:
    """Whether the stronger segments of each segment's list hold fewer than `most` documents."""
    order = np.lexsort((-strengths, lists))
    before = sizes[order].cumsum() - sizes[order]
    kept = np.empty(len(lists), bool)
    kept[order] = before - before[lists.searchsorted(lists)] < most
    return kept


def _middles(levels: list[float] | np.ndarray) -> np.ndarray:
    return np.sqrt(np.multiply(levels[1:], levels[:-1]))


def _nearest(levels: list[float] | np.ndarray, values: np.ndarray) -> np.ndarray:
    return _middles(levels).searchsorted(values)


@njit(cache=True, nogil=True)
def _term_keys(
    ids: np.ndarray,
    offsets: np.ndarray,
    first_row: int,
    num_terms: int,
    count_levels: np.ndarray,
    opening_bounds: np.ndarray,
    length_levels: np.ndarray,
) -> np.ndarray:
    """(term, kind, row) for each term of each document, as one number."""
    keys, size = np.empty(len(ids), np.uint64), 0
    counts, openings = np.zeros(num_terms, np.int32), np.zeros(num_terms, np.float32)
    for document in range(len(offsets) - 1):
        terms = ids[offsets[document] : offsets[document + 1]]
        for term in terms:
            counts[term] += 1
        for place in range(min(len(terms), len(OPENING))):
            openings[terms[place]] += OPENING[place]
        for term in terms:
            if counts[term]:
                opening = int(openings[term] > opening_bounds[0]) + int(openings[term] > opening_bounds[1])
                level = (
                    count_levels[min(int(counts[term]), len(count_levels)) - 1] * (len(opening_bounds) + 1) + opening
                )
                kind = level * len(_LENGTHS) + length_levels[document]
                keys[size] = (np.int64(term) << 8 | kind) << ROW_BITS | first_row + document
                size += 1
                counts[term], openings[term] = 0, 0
    return keys[:size]


@njit(cache=True, nogil=True)
def _segments(
    firsts: np.ndarray,
    kinds: np.ndarray,
    starts: np.ndarray,
    lists: np.ndarray,
    values: np.ndarray,
    terms: np.ndarray,
    lifts: np.ndarray,
) -> tuple[np.ndarray, ...]:
    count, size = 0, np.uint64(0)
    for one in lists:
        count += int(np.int64(firsts[one + 1] - firsts[one]))
        prefetch(kinds, firsts[one])
        prefetch(starts, firsts[one])
    begins, sizes = np.empty(count, np.uint32), np.empty(count, np.uint32)
    owners, evidence = np.empty(count, np.uint16), np.empty(count, np.float32)
    for number, one in enumerate(lists):
        own, value, term = lifts[terms[number]], values[number], terms[number]
        for segment in range(np.uint64(firsts[one]), np.uint64(firsts[one + 1])):
            begins[size], sizes[size] = starts[segment], starts[segment + np.uint64(1)] - starts[segment]
            owners[size], evidence[size] = term, value * own[kinds[segment]]
            size += np.uint64(1)
    return begins, sizes, owners, evidence
