"""Documents that resemble each other tend to be relevant together, so the first hits borrow from their neighbours.

    score'(d) = (score(d) + weight·Σ_n cos(d, n)·score(n)) / (1 + weight·Σ_n cos(d, n))

where n runs over the NEAREST of d among the first HITS, by the cosine of their tf-idf vectors. Where the hits have
little in common, as the answers to a question do, the cosines are small and so is the change.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from clir_topics.index import TopicIndex
from clir_topics.retrieval.scorers.base import Hit, TermExplanation
from clir_topics.retrieval.summed import Summed, as_hits

HITS, NEAREST = 200, 10
# A term in more than this share of the documents says little of likeness, and would take most of the time.
COMMON = 0.1
_HIT_BITS = 8


class Smoothed:
    """A ranking whose first HITS are put in a new order. The first `keeps` of them stay where they are."""

    def __init__(self, ranking: Summed, weight: float, keeps: int) -> None:
        self._ranking, self.collection = ranking, ranking.collection
        documents, before = ranking.best(HITS)
        after = before.astype(np.float64)
        for index, (own, rows) in zip(self.collection.indexes, self.collection.split(documents), strict=True):
            after[own] = _smooth(cosines(index, rows), after[own], weight)
        # The kept hits rise as far as the best of the others did, and so stay ahead.
        risen = after[keeps:].max() - before[keeps] if keeps < len(after) else 0
        after[:keeps] = before[:keeps] + max(risen, 0)
        self._documents, self._scores = documents, after.astype(np.float32)
        self._changes = self._scores - before

    def best(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the best documents and their scores, best first."""
        documents, scores = self._documents, self._scores
        if k > len(documents):
            others, theirs = self._ranking.best(k)
            first = np.sort(documents)
            later = first[first[:-1].searchsorted(others)] != others
            documents, scores = np.concatenate([documents, others[later]]), np.concatenate([scores, theirs[later]])
        top = np.lexsort((documents, scores))[::-1][:k]
        return documents[top], scores[top]

    def top(self, k: int) -> list[Hit]:
        documents, scores = self.best(k)
        return as_hits(self.collection.docids(documents), scores, len(self.collection.indexes) == 1)

    def score(self, docids: Sequence[str]) -> list[Hit]:
        smoothed = dict(zip(self.collection.docids(self._documents), self._scores.tolist(), strict=True))
        hits = self._ranking.score(docids)
        return as_hits([docid for docid, _ in hits], np.array([smoothed.get(*hit) for hit in hits]), False)

    def explain(self, docid: str) -> list[TermExplanation]:
        change = self._changes[self._documents == self.collection.numbers([docid])].sum()
        return [*self._ranking.explain(docid), TermExplanation.named("neighbours", change)]


def cosines(index: TopicIndex, rows: np.ndarray) -> np.ndarray:
    """Between up to HITS documents, with nought for a document and itself. A term weighs (1 + log tf)·log(N / df)."""
    tokens = index.forward.tokens(rows)
    keys = _telling(tokens.ids, tokens.offsets, index.document_counts, max(COMMON * len(index), 10))
    keys.sort()
    return _cosines(keys, len(rows), index.document_counts, len(index))


@njit(cache=True, nogil=True)
def _telling(terms: np.ndarray, offsets: np.ndarray, holders: np.ndarray, most: float) -> np.ndarray:
    """(term, document) as one number, for each token of a term that more than one and at most `most` documents hold."""
    keys, size = np.empty(len(terms), np.int64), np.uint64(0)
    for document in range(len(offsets) - 1):
        for term in terms[offsets[document] : offsets[document + 1]]:
            keys[size] = np.int64(term) << _HIT_BITS | document
            size += np.uint64((holders[np.uint32(term)] > 1) & (holders[np.uint32(term)] <= most))
    return keys[:size]


@njit(cache=True, nogil=True, error_model="numpy")
def _cosines(keys: np.ndarray, count: int, holders: np.ndarray, size: int) -> np.ndarray:
    products, squares = np.zeros((count, count), np.float32), np.full(count, 1e-9, np.float32)
    documents, weights = np.empty(count, np.uint32), np.empty(count, np.float32)
    at = 0
    while at < len(keys):
        term, found = keys[at] >> _HIT_BITS, 0
        idf = np.log(np.float32(size + 1) / np.float32(holders[term]))
        while at < len(keys) and keys[at] >> _HIT_BITS == term:
            first = at
            while at < len(keys) and keys[at] == keys[first]:
                at += 1
            document = documents[found] = np.uint32(keys[first] & (2**_HIT_BITS - 1))
            weight = weights[found] = idf if at == first + 1 else idf * (np.float32(1) + np.log(np.float32(at - first)))
            squares[document] += weight * weight
            row = products[document]
            for other in range(np.uint64(found)):
                row[documents[other]] += weight * weights[other]
            found += 1
    scales = np.float32(1) / np.sqrt(squares)
    for one in range(count):
        for another in range(one):
            products[one, another] *= scales[one] * scales[another]
            products[another, one] = products[one, another]
    return products


def _smooth(likeness: np.ndarray, scores: np.ndarray, weight: float) -> np.ndarray:
    if len(scores) > NEAREST:
        likeness *= likeness >= np.partition(likeness, -NEAREST, axis=1)[:, -NEAREST, None]
    return (scores + weight * np.einsum("dn,n->d", likeness, scores)) / (1 + weight * likeness.sum(axis=1, dtype=float))
