"""The word-topic counts of one group of words."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from clir_topics.models.simd import padded


class Rows(NamedTuple):
    """Word w has `counts[i]` tokens in `topics[i]`, for the `sizes[w]` slots i from `starts[w]` on.

    Its remaining slots, which fill up whole vectors, hold no tokens of topic K. Its prior in a topic is
    β·`priors[w]`.
    """

    starts: np.ndarray
    sizes: np.ndarray
    topics: np.ndarray
    counts: np.ndarray
    priors: np.ndarray

    @classmethod
    def empty(cls, frequencies: np.ndarray, num_topics: int) -> "Rows":
        # A token enters its new topic before it leaves the old one, which takes one slot more.
        return cls._with_room(np.minimum(frequencies + 1, num_topics), num_topics)

    @classmethod
    def of(
        cls, num_words: int, words: np.ndarray, frequencies: np.ndarray, counts: sparse.csr_array, priors: np.ndarray
    ) -> "Rows":
        """Rows for only some `words`, which hold `counts`, and have room for their own tokens to go anywhere."""
        sizes, room = np.diff(counts.indptr), np.zeros(num_words, np.int64)
        room[words] = np.minimum(frequencies + sizes + 1, counts.shape[1])
        rows = cls._with_room(room, counts.shape[1])
        slots = np.repeat(rows.starts[words] - counts.indptr[:-1], sizes) + np.arange(counts.nnz)
        rows.topics[slots], rows.counts[slots] = counts.indices, counts.data
        rows.sizes[words], rows.priors[words] = sizes, priors
        return rows

    @classmethod
    def _with_room(cls, room: np.ndarray, num_topics: int) -> "Rows":
        starts = np.concatenate([[0], np.cumsum(padded(room))])
        topics, counts = np.full(starts[-1], num_topics, np.uint16), np.zeros(starts[-1], np.int32)
        return cls(starts, np.zeros(len(room), np.int32), topics, counts, np.ones(len(room), np.float32))

    def matrix(self, num_topics: int) -> sparse.csr_array:
        """The counts as words by topics."""
        indptr = np.concatenate([[0], np.cumsum(self.sizes)]).astype(np.int32)
        used = np.repeat(self.starts[:-1] - indptr[:-1], self.sizes) + np.arange(indptr[-1])
        shape = (len(self.sizes), num_topics)
        return sparse.csr_array((self.counts[used], self.topics[used].astype(np.int32), indptr), shape)
