"""BiTAM (Zhao and Xing, 2006): a translation table for each topic, from aligned documents.

A topic gives a word e of one language, and then its translation f with probability B[k](f | e). So a topic is a
distribution over pairs (e, f). Each document's words are first linked into such pairs, and LDA is sampled over those.
"""

import numpy as np
from numba import njit
from scipy import sparse

from clir_topics.models.entries import DictionaryEstimator, Entries
from clir_topics.models.estimator import Monitor
from clir_topics.models.gibbs.bilda import BiLDA, check_counts
from clir_topics.models.topics import Topics


class BiTAM(DictionaryEstimator, BiLDA):
    """The `dictionary` says which words may be linked, and how surely. A word with no link stands alone.

    The settings are `BiLDA`'s. `topics_.pair_topic` counts the links of each of `topics_.pairs` in each topic.
    """

    def _fit(self, counts: list[sparse.csr_array], monitor: Monitor) -> tuple[list[Topics], np.ndarray]:
        check_counts(counts)
        entries = Entries.of(self.dictionary_, [np.ones(side.shape[1]) for side in counts])
        linked = link(entries, *counts)
        used = np.flatnonzero(linked.sum(axis=0))
        entries = Entries(entries.words[:, used], entries.priors[used], entries.sizes)
        samples, trace = super()._fit([linked[:, used]], monitor)
        return [entries.topics("bitam", each.word_topic[0], each.alpha, each.beta[0]) for each in samples], trace


def link(entries: Entries, first: sparse.csr_array, second: sparse.csr_array) -> sparse.csr_array:
    """Documents by entries. The surest pair in a document takes all the tokens that it can, then the next."""
    pairs = np.flatnonzero((entries.words >= 0).all(axis=0))
    alone = np.arange(len(pairs), len(entries))
    order = np.concatenate([pairs[np.argsort(-entries.priors[pairs], kind="stable")], alone])
    # With the vocabularies end to end, a word that stands alone is a pair with itself.
    words = entries.words[:, order]
    other = np.where(words[1] < 0, words[0], words[1] + entries.sizes[0])
    one = np.where(words[0] < 0, other, words[0])
    by_word = sparse.csr_array(
        (np.ones(len(order), bool), (one, np.arange(len(order)))), (sum(entries.sizes), len(order))
    )
    merged = sparse.hstack([first, second], format="csr", dtype=np.int32)
    found = np.empty((3, merged.nnz), np.int32)
    size = _link(merged.indptr, merged.indices, merged.data, by_word.indptr, by_word.indices, one, other, found)
    documents, ranks, tokens = found[:, :size]
    return sparse.csr_array((tokens, (documents, order[ranks])), (merged.shape[0], len(entries)))


@njit(cache=True, nogil=True)
def _link(
    starts: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    entry_starts: np.ndarray,
    ranks: np.ndarray,
    one: np.ndarray,
    other: np.ndarray,
    found: np.ndarray,
) -> int:
    """Fills columns of `found` with (document, entry's rank, tokens), and counts them. Each uses up a word."""
    left, present, size = np.zeros(len(entry_starts), np.int32), np.empty(len(ranks), np.int64), 0
    for document in range(len(starts) - 1):
        number = 0
        for i in range(starts[document], starts[document + 1]):
            left[words[i]] = counts[i]
        for i in range(starts[document], starts[document + 1]):
            for rank in ranks[entry_starts[words[i]] : entry_starts[words[i] + 1]]:
                if left[other[rank]]:
                    present[number] = rank
                    number += 1
        for rank in np.sort(present[:number]):
            first, second = left[one[rank]], left[other[rank]]
            tokens = min(first, second)
            if tokens:
                left[one[rank]], left[other[rank]] = first - tokens, second - tokens
                found[0, size], found[1, size], found[2, size] = document, rank, tokens
                size += 1
    return size
