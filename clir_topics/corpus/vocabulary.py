"""The terms of one language, with what training saw of each."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from clir_topics.tokens import Tokens


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """Every training term, unpruned. A term's id is its position in each of the fields.

    `spellings` holds the commonest word behind each term, `counts` its collection frequency and
    `document_counts` the number of documents that contain it.
    """

    terms: list[str]
    spellings: list[str]
    counts: np.ndarray
    document_counts: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, terms: list[str], spellings: list[str]) -> "Vocabulary":
        counts = tokens.counts(len(terms))
        document_counts = np.bincount(counts.indices, minlength=len(terms))
        return cls(terms, spellings, counts.sum(axis=0, dtype=np.int64), document_counts.astype(np.int64))

    def __len__(self) -> int:
        return len(self.terms)

    def __repr__(self) -> str:
        return f"Vocabulary({len(self):,} terms)"

    def __contains__(self, term: str) -> bool:
        return term in self._ids

    def ids(self, terms: Iterable[str]) -> np.ndarray:
        """Each term's id, or -1 if training never saw it."""
        return np.fromiter(map(self._ids.get, terms, repeat(-1)), np.int32)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self)), strict=True))
