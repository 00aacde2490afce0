"""Dictionary entries: the pairs of words over which `JointLDA`, `MuTo` and `BiTAM` define their topics."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.models.estimator import Monitor, TopicEstimator
from clir_topics.models.topics import Topics

_SMALLEST_STORED_COUNT = 0.02


class DictionaryEstimator(TopicEstimator):
    """An estimator of two languages, whose `fit` also takes a `dictionary`.

    That is a matrix of the first language's words by the second's, with a weight for each translation:
    1 for a sure one.
    """

    def fit(self, X: Any, y: Any = None, *, dictionary: Any = None, monitor: Monitor | None = None) -> Self:
        sizes = tuple(np.shape(side)[1] for side in X if np.ndim(side) == 2) if isinstance(X, list | tuple) else ()
        if len(sizes) != 2 or np.shape(dictionary) != sizes:
            raise InputError(
                f"{type(self).__name__} ties two languages together; give two count matrices, "
                "and a dictionary of the first one's words by the second one's"
            )
        self.dictionary_ = sparse.csr_array(dictionary, dtype=np.float64, copy=True)
        self.dictionary_.sum_duplicates()
        self.dictionary_.eliminate_zeros()
        if not (self.dictionary_.nnz and np.all(np.isfinite(self.dictionary_.data) & (self.dictionary_.data > 0))):
            raise InputError("the dictionary is empty, or has negative weights; give some pairs a positive one")
        return super().fit(X, monitor=monitor)


def balanced(dictionary: sparse.csr_array) -> sparse.csr_array:
    """Each weight over the root of its two words' totals, if those exceed 1: many translations share a word's say."""
    rows, columns = (np.maximum(dictionary.sum(axis=axis), 1) ** -0.5 for axis in (1, 0))
    return sparse.csr_array(sparse.diags_array(rows) @ dictionary @ sparse.diags_array(columns)).sorted_indices()


@dataclass(frozen=True)
class Entries:
    """Entry c holds word `words[l, c]` of each language l, or -1 where the other word stands alone.

    Its prior in a topic is β·`priors[c]`. The pairs come first.
    """

    words: np.ndarray
    priors: np.ndarray
    sizes: tuple[int, int]

    @classmethod
    def of(cls, pairs: sparse.csr_array, alone: Sequence[np.ndarray]) -> "Entries":
        """The weighted `pairs`, and each word by itself where its prior in `alone` is above 0."""
        listed = pairs.tocoo()
        first, second = (np.flatnonzero(priors > 0) for priors in alone)
        words = np.hstack([listed.coords, [first, np.full_like(first, -1)], [np.full_like(second, -1), second]])
        priors = np.concatenate([listed.data, alone[0][first], alone[1][second]])
        return cls(words.astype(np.int32), priors, pairs.shape)

    @classmethod
    def listed(cls, dictionary: sparse.csr_array) -> "Entries":
        """The dictionary's pairs. A word also stands alone, by what its weights lack of 1."""
        return cls.of(balanced(dictionary), [1 - dictionary.sum(axis=axis) for axis in (1, 0)])

    def __len__(self) -> int:
        return len(self.priors)

    @cached_property
    def of_words(self) -> list[sparse.csr_array]:
        """For each language, its words by the entries that hold them."""
        held = [np.flatnonzero(words >= 0).astype(np.int32) for words in self.words]
        return [
            sparse.csr_array((np.ones(len(entries), np.int32), (words[entries], entries)), (size, len(self)))
            for words, entries, size in zip(self.words, held, self.sizes, strict=True)
        ]

    def topics(self, method: str, entry_topic: sparse.csr_array, alpha: np.ndarray, beta: float) -> Topics:
        """Topics in which a word has the tokens of all its entries, whichever language they were written in."""

        def stored(counts: sparse.csr_array) -> sparse.csr_array:
            counts = counts.astype(np.float32).sorted_indices()
            counts.data[counts.data < _SMALLEST_STORED_COUNT] = 0
            counts.eliminate_zeros()
            return sparse.csr_array(
                (counts.data, counts.indices.astype(np.int32), counts.indptr.astype(np.int32)), counts.shape
            )

        pairs = np.flatnonzero((self.words >= 0).all(axis=0))
        sides = [stored(words @ entry_topic) for words in self.of_words]
        paired = np.ascontiguousarray(self.words[:, pairs]), stored(entry_topic[pairs])
        return Topics(method, sides, alpha.copy(), np.full(2, beta, float), 1.0, *paired)
