"""The word-topic counts of one group of words."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from clir_topics.models.simd import padded


class Rows(NamedTuple):
    """Word w has `counts[i]` tokens in `topics[i]`, for the `sizes[w]` slots i from `starts[w]` on.

    Its remaining slots, which fill up whole vectors, hold no tokens of topic K.
    """

    starts: np.ndarray
    sizes: np.ndarray
    topics: np.ndarray
    counts: np.ndarray

    @classmethod
    def empty(cls, frequencies: np.ndarray, num_topics: int) -> "Rows":
        # A token enters its new topic before it leaves the old one, which takes one slot more.
        starts = np.concatenate([[0], np.cumsum(padded(np.minimum(frequencies + 1, num_topics)))])
        sizes = np.zeros(len(frequencies), np.int32)
        return cls(starts, sizes, np.full(starts[-1], num_topics, np.uint16), np.zeros(starts[-1], np.int32))

    def matrix(self, num_topics: int) -> sparse.csr_array:
        """The counts as words by topics."""
        used = np.flatnonzero(self.counts > 0)
        indptr = np.searchsorted(used, self.starts).astype(np.int32)
        shape = (len(self.sizes), num_topics)
        return sparse.csr_array((self.counts[used], self.topics[used].astype(np.int32), indptr), shape)
