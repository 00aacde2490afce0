"""The interface that every lexicon has, and the plainest of them: a stored table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numba import njit
from scipy import sparse

from clir_topics.corpus import Vocabulary


class Weights(NamedTuple):
    """A sparse vector over words or topics."""

    ids: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, ids: Sequence[int] | np.ndarray = (), values: Sequence[float] | np.ndarray = ()) -> "Weights":
        return cls(np.asarray(ids, np.int64), np.asarray(values, np.float64))

    @classmethod
    def row(cls, matrix: sparse.csr_array, row: int) -> "Weights":
        """A row of `matrix`, or nothing for row -1."""
        entries = slice(matrix.indptr[row], matrix.indptr[row + 1]) if row >= 0 else slice(0)
        return cls.of(matrix.indices[entries], matrix.data[entries])

    @classmethod
    def total(cls, parts: Iterable["Weights"]) -> "Weights":
        """The sum of `parts`, with each id once."""
        parts = [part for part in parts if len(part.ids)]
        if not parts:
            return NOTHING
        ids, values = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        return cls(*_add_repeats(*cls.of(ids, values)))

    @property
    def size(self) -> int:
        return len(self.ids)

    def scaled(self, factor: float | np.ndarray) -> "Weights":
        return Weights(self.ids, self.values * factor)

    def normalized(self) -> "Weights":
        return self.scaled(1 / (self.values.sum() or 1))

    def where(self, kept: np.ndarray) -> "Weights":
        return Weights(self.ids[kept], self.values[kept])

    def top(self, count: int) -> "Weights":
        """The `count` largest, largest first."""
        return self.where(self.ranked(self.values, count))

    @staticmethod
    def ranked(values: np.ndarray, count: int) -> np.ndarray:
        """The places of the `count` largest values, largest first. Of equal ones, the earlier."""
        if not 0 < count < len(values) // 4:
            return (-values).argsort(kind="stable")[:count]
        rivals = np.flatnonzero(values >= np.partition(values, -count)[-count])
        return rivals[(-values[rivals]).argsort(kind="stable")[:count]]

    def through(self, matrix: sparse.csr_array) -> "Weights":
        """This vector times `matrix`."""
        if not self.size:
            return NOTHING
        return Weights(*_multiply(matrix.indptr, matrix.indices, matrix.data, *Weights.of(*self)))


NOTHING = Weights.of()


@njit(cache=True, nogil=True)
def _multiply(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, rows: np.ndarray, factors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    size = (indptr[rows + 1] - indptr[rows]).sum()
    ids, values, size = np.empty(size, np.int64), np.empty(size), 0
    for number, row in enumerate(rows):
        for entry in range(indptr[row], indptr[row + 1]):
            ids[size], values[size] = indices[entry], data[entry] * factors[number]
            size += 1
    return _add_repeats(ids, values)


@njit(cache=True, nogil=True)
def _add_repeats(ids: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distinct, sums, size = np.empty(len(ids), np.int64), np.zeros(len(ids)), 0
    for entry in _order(ids):
        size += size == 0 or distinct[size - 1] != ids[entry]
        distinct[size - 1] = ids[entry]
        sums[size - 1] += values[entry]
    return distinct[:size], sums[:size]


@njit(cache=True, nogil=True)
def _order(ids: np.ndarray) -> np.ndarray:
    """A stable argsort, byte by byte, of numbers from 0."""
    order, spare, most, is_sorted = np.arange(len(ids)), np.empty(len(ids), np.int64), 0, True
    for one in ids:
        is_sorted &= one >= most
        most = max(most, one)
    shift = 0
    while most >> shift and not is_sorted:
        places = np.zeros(257, np.int64)
        for one in ids:
            places[(one >> shift & 255) + 1] += 1
        places = places.cumsum()
        for entry in order:
            byte = ids[entry] >> shift & 255
            spare[places[byte]] = entry
            places[byte] += 1
        order, spare, shift = spare, order, shift + 8
    return order


class Lexicon(Protocol):
    """P(target word | source word)."""

    @property
    def words(self) -> Sequence[str]:
        """The target words, spelled as people write them."""

    def translations(self, term: str) -> Weights:
        """Probabilities over `words` for an analyzed source term; none if the term is unknown."""


@dataclass(frozen=True)
class TableLexicon:
    """A table of source ids by target ids, such as `learn_lexicons` gives."""

    source: Vocabulary
    words: Sequence[str]
    table: sparse.csr_array

    def translations(self, term: str) -> Weights:
        return Weights.row(self.table, self.source.ids([term])[0])
