"""The interface that every lexicon has, and the plainest of them: a stored table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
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
        entries = slice(*matrix.indptr[row : row + 2]) if row >= 0 else slice(0)
        return cls.of(matrix.indices[entries], matrix.data[entries])

    @classmethod
    def total(cls, parts: Iterable["Weights"]) -> "Weights":
        """The sum of `parts`, with each id once."""
        ids, values = (np.concatenate(column) for column in zip(cls.of(), *parts, strict=True))
        distinct, places = np.unique(ids, return_inverse=True)
        return cls.of(distinct, np.bincount(places, values, len(distinct)))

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
        rivals = self
        if self.size > count:
            rivals = self.where(self.values >= np.partition(self.values, -count)[-count])
        return rivals.where(np.argsort(-rivals.values, kind="stable")[:count])

    def through(self, matrix: sparse.csr_array) -> "Weights":
        """This vector times `matrix`."""
        starts = matrix.indptr[self.ids]
        sizes = matrix.indptr[self.ids + 1] - starts
        entries = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        return Weights.total([Weights(matrix.indices[entries], matrix.data[entries] * self.values.repeat(sizes))])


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
