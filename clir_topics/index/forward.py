"""The forward index: each document's terms in order, from which any document is scored exactly.

A term is stored as its *code*, its rank by frequency. A code under DIRECT takes one 16-bit unit. A rarer one takes two:
DIRECT plus its low 12 bits, then the rest. A query gives each of its codes a *slot*, and slot 0 to all others.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numba import float32, njit, uint64

from clir_topics.index.fetching import aligned_zeros, extents, fetch
from clir_topics.lexicon import Weights
from clir_topics.models.simd import LANES, load, log, splat, store, total
from clir_topics.tokens import Tokens

DIRECT = 0xF000
# Slots are 16-bit numbers, and LANES columns share them.
MOST_TERMS = 4000
# How much a word counts as one of a document's first, by its place.
OPENING = np.exp(-np.arange(48, dtype=np.float32) / 10)
# A passage is two neighbouring stretches of so many words.
STRIDE = 10
_SEARCH = 0xFFFF


class ForwardIndex:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._units, self._starts = arrays["forward.units"], arrays["forward.starts"]
        self.codes, self.by_frequency = arrays["codes"], arrays["by_frequency"]

    def tokens(self, rows: np.ndarray) -> Tokens:
        """The term ids of these documents."""
        return Tokens(*_decode(self._units, self._starts, rows, self.by_frequency))

    def slots(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
        """The two tables by which a kernel finds slots, the slot of each of `terms`, and the number of slots."""
        codes = self.codes[terms]
        rare = np.sort(codes[codes >= DIRECT])
        return rare, *_assign_slots(codes, rare)


class WeightedCounts:
    """Σ_t weight·tf(t, d) for up to LANES columns of weights, in one pass over each document."""

    def __init__(self, forward: ForwardIndex, columns: Sequence[Weights]) -> None:
        ids, values = (np.concatenate(parts) for parts in zip(*columns, strict=True))
        rare, table, slots, size = forward.slots(ids)
        weights = aligned_zeros(size, LANES)
        weights[slots, np.arange(len(columns)).repeat([column.size for column in columns])] = values
        self._tables, self._columns = (forward._units, forward._starts, rare, table, weights.ravel()), len(columns)

    def of(self, rows: np.ndarray, lead: float = 0, worth: np.ndarray | None = None) -> np.ndarray:
        """The sums over each document and over its best passage: 2 by columns by `rows`.

        In the first, a word counts 1 + `lead`·OPENING[place] times. The best passage has the largest
        Σ_column worth[0]·log(1 + worth[1]·sum). With no `worth` there is none.
        """
        padded = np.zeros((2, LANES), np.float32)
        if worth is not None:
            padded[:, : self._columns] = worth
        sums = np.empty((2, self._columns, len(rows)), np.float32)
        _add_up(*self._tables, rows, np.float32(lead) * OPENING, padded.ravel(), sums)
        return sums


class Lifts:
    """Σ_t weight·log(1 + scale·tf(t, d) / |d|), over distinct terms."""

    def __init__(self, forward: ForwardIndex, terms: Weights, scales: np.ndarray) -> None:
        rare, table, slots, size = forward.slots(terms.ids)
        by_slot = np.zeros((2, -(-size // LANES) * LANES), np.float32)
        by_slot[:, slots] = terms.values, scales
        self._tables = forward._units, forward._starts, rare, table, by_slot[0], by_slot[1]

    def of(self, rows: np.ndarray) -> np.ndarray:
        return _lift(*self._tables, rows)


@njit(cache=True, nogil=True)
def encode(codes: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The units of documents whose codes lie between `offsets`, and how many each document has."""
    units, sizes, size = np.empty(2 * len(codes), np.uint16), np.empty(len(offsets) - 1, np.int64), 0
    for document in range(len(sizes)):
        start = size
        for code in codes[offsets[document] : offsets[document + 1]]:
            if code >= DIRECT:
                units[size] = DIRECT | code & 0xFFF
                size += 1
            units[size] = code >> 12 if code >= DIRECT else code
            size += 1
        sizes[document] = size - start
    return units[:size], sizes


@njit(cache=True, nogil=True)
def _decode(units: np.ndarray, starts: np.ndarray, rows: np.ndarray, terms: np.ndarray) -> tuple[np.ndarray, ...]:
    begins, ends = extents(starts, rows)
    ids, offsets, size = np.empty(int((ends - begins).sum()), np.int32), np.zeros(len(rows) + 1, np.int64), uint64(0)
    for number in range(len(rows)):
        fetch(units, begins, ends, number)
        before = uint64(0)
        for at in range(begins[number], ends[number]):
            unit = uint64(units[at])
            if unit < DIRECT:
                ids[size] = terms[before & uint64(0xFFF) | unit << uint64(12) if before >= DIRECT else unit]
                size += uint64(1)
            before = unit
        offsets[number + 1] = size
    return ids[:size], offsets


@njit(cache=True, nogil=True)
def _assign_slots(codes: np.ndarray, rare: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """A rare code's slot is its first place in `rare`, from 1. The table marks its first unit as worth a search."""
    table, slots, size = np.zeros(2**16, np.uint16), np.empty(len(codes), np.int64), len(rare) + 1
    for entry, code in enumerate(codes):
        if code >= DIRECT:
            table[DIRECT | code & 0xFFF] = _SEARCH
            slots[entry] = np.searchsorted(rare, code) + 1
            continue
        if not table[code]:
            table[code] = size
            size += 1
        slots[entry] = table[code]
    return table, slots, size


@njit(cache=True, nogil=True)
def _room(starts: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where the documents' units start and end, and room for the slots of the longest."""
    begins, ends = extents(starts, rows)
    return begins, ends, np.empty(int((ends - begins).max()) + STRIDE, np.uint32)


@njit(cache=True, nogil=True, inline="always")
def _read(
    units: np.ndarray,
    begins: np.ndarray,
    ends: np.ndarray,
    number: int,
    rare: np.ndarray,
    table: np.ndarray,
    all_terms: bool,
    slots: np.ndarray,
) -> tuple[int, int]:
    """Put a document's slots in `slots`, with or without the zeros. Returns how many, and the document's length."""
    fetch(units, begins, ends, number)
    size, length, is_first = uint64(0), uint64(0), True
    # A second unit is looked up too, and then written over: skipping it would make each step wait for the last.
    for at in range(begins[number], ends[number]):
        unit = units[at]
        slot = np.uint32(table[unit])
        if slot == _SEARCH:
            code = unit & 0xFFF | np.int64(units[at + uint64(1)]) << 12
            place = np.searchsorted(rare, code)
            slot = np.uint32(place + 1 if place < len(rare) and rare[place] == code else 0)
        slots[size] = slot
        size += uint64(is_first & (all_terms | (slot != 0)))
        length += uint64(is_first)
        is_first = unit < DIRECT
    return int(np.int64(size)), int(np.int64(length))


@njit(cache=True, nogil=True, error_model="numpy")
def _add_up(
    units: np.ndarray,
    starts: np.ndarray,
    rare: np.ndarray,
    table: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    bonuses: np.ndarray,
    worth: np.ndarray,
    sums: np.ndarray,
) -> None:
    begins, ends, slots = _room(starts, rows)
    lanes, nothing, has_passages = np.empty(2 * LANES, np.float32), splat(float32(0)), worth.any()
    # Three loops, since in one each stretch would wait for the comparison of the last.
    passages, values = np.empty(len(slots) // STRIDE * LANES, np.float32), np.empty(len(slots) // STRIDE, np.float32)
    for number in range(len(rows)):
        length, _ = _read(units, begins, ends, number, rare, table, True, slots)
        for place in range(STRIDE):
            slots[uint64(length + place)] = 0
        whole, before, passage, stretches = nothing, nothing, nothing, uint64((length + STRIDE - 1) // STRIDE)
        for at in range(stretches):
            stretch = nothing
            for place in range(STRIDE):
                stretch = stretch + load(weights, slots[at * uint64(STRIDE) + uint64(place)] * LANES)
            store(passages, at * uint64(LANES), before + stretch)
            whole, before = whole + stretch, stretch
        if has_passages and stretches:
            for at in range(stretches):
                lifted = splat(float32(1)) + load(worth, LANES) * load(passages, at * uint64(LANES))
                values[at] = total(load(worth, 0) * log(lifted))
            passage = load(passages, _first_largest(values[:stretches]) * LANES)
        if bonuses[0]:
            for place in range(uint64(min(len(bonuses), length))):
                whole = whole + splat(bonuses[place]) * load(weights, slots[place] * LANES)
        store(lanes, 0, whole)
        store(lanes, LANES, passage)
        for column in range(sums.shape[1]):
            sums[0, column, number], sums[1, column, number] = lanes[column], lanes[LANES + column]


@njit(cache=True, nogil=True, inline="always")
def _first_largest(values: np.ndarray) -> int:
    """With no branch: numbers from nought up are ordered as their bits are."""
    bits, most = values.view(np.int32), 0xFFFFFFFF
    for place in range(len(values)):
        most = max(most, int(np.int64(bits[uint64(place)])) << 32 | 0xFFFFFFFF - place)
    return 0xFFFFFFFF - (most & 0xFFFFFFFF)


@njit(cache=True, nogil=True, error_model="numpy")
def _lift(
    units: np.ndarray,
    starts: np.ndarray,
    rare: np.ndarray,
    table: np.ndarray,
    weights: np.ndarray,
    scales: np.ndarray,
    rows: np.ndarray,
) -> np.ndarray:
    begins, ends, slots = _room(starts, rows)
    counts, lifts = np.zeros(len(weights), np.float32), np.empty(len(rows), np.float32)
    for number in range(len(rows)):
        found, length = _read(units, begins, ends, number, rare, table, False, slots)
        share = float32(1) / float32(max(length, 1))
        for slot in slots[:found]:
            counts[slot] += share
        lifts[number] = take_lift(counts, weights, scales)
    return lifts


@njit(cache=True, nogil=True, inline="always")
def take_lift(values: np.ndarray, weights: np.ndarray, scales: np.ndarray) -> float:
    """Σ weights·log(1 + scales·values), over whole vectors. It leaves `values` at zero."""
    lift = splat(float32(0))
    for start in range(0, len(weights), LANES):
        lift = lift + load(weights, start) * log(splat(float32(1)) + load(scales, start) * load(values, start))
        store(values, start, splat(float32(0)))
    return total(lift)
