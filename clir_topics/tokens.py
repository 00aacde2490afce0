"""Texts as term ids: the form in which text leaves the analyzers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Tokens:
    """The term ids of many texts, in order. Text `i` is `ids[offsets[i]:offsets[i + 1]]`."""

    ids: np.ndarray
    offsets: np.ndarray

    @classmethod
    def concatenate(cls, parts: Sequence["Tokens"]) -> "Tokens":
        firsts = np.cumsum([0, *(len(part.ids) for part in parts)], dtype=np.int64)
        ids = np.concatenate([np.empty(0, np.int32), *(part.ids for part in parts)])
        starts = (first + part.offsets[:-1] for first, part in zip(firsts[:-1], parts, strict=True))
        return cls(ids, np.concatenate([*starts, firsts[-1:]]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, text: int) -> np.ndarray:
        return self.ids[self.offsets[text] : self.offsets[text + 1]]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def take(self, texts: np.ndarray) -> "Tokens":
        """These texts, in this order. A run of consecutive ones is not copied."""
        starts = self.offsets[texts]
        lengths = self.offsets[1:][texts] - starts
        offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        shifts = starts - offsets[:-1]
        if len(texts) and (shifts == shifts[0]).all():
            return Tokens(self.ids[shifts[0] : shifts[0] + offsets[-1]], offsets)
        return Tokens(self.ids[np.repeat(shifts, lengths) + np.arange(offsets[-1])], offsets)

    def counts(self, num_terms: int) -> sparse.csr_array:
        """Term frequencies, texts by terms."""
        offsets = self.offsets.astype(sparse.get_index_dtype(maxval=len(self.ids)))
        counts = sparse.csr_array((np.ones(len(self.ids), np.int32), self.ids, offsets), shape=(len(self), num_terms))
        # Transposing twice sorts each row in linear time, and leaves `ids` in their order.
        by_term = counts.tocsc()
        by_term.sum_duplicates()
        return by_term.tocsr()


def spans(offsets: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All the places in `offsets[i]:offsets[i + 1]` for each chosen i in turn, and how many each has."""
    starts = offsets[chosen].astype(np.int64)
    sizes = offsets[chosen + 1] - starts
    places = (starts - sizes.cumsum() + sizes).repeat(sizes)
    return places + np.arange(len(places)), sizes
