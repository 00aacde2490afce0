"""Where each term first occurs among a document's first terms, from Lucene's positions or stored text."""

from collections.abc import Iterator

import numpy as np
from numba import njit
from scipy import sparse

from clir_topics.lucene import Analyzer, LuceneIndex, Postings, TermEncoder
from clir_topics.progress import progress_bar

HEAD = 64
LATER = 255
# Lucene's positions count stop words too. This many leave room for seven of them to each term of the head.
HORIZON = 512

_HEAD_CHARACTERS = 1500
_BATCH_DOCUMENTS = 2000


class TakenPositions:
    """The positions that hold a term, as bits. A position's rank among them ignores the stop words."""

    def __init__(self, num_documents: int) -> None:
        self._taken = np.zeros((num_documents, HORIZON // 64), np.uint64)

    def note(self, batch: Postings, rows: np.ndarray) -> np.ndarray:
        """Mark the batch's positions, and return the first of each posting, at most `HORIZON`."""
        return _mark(self._taken, rows[batch.documents], batch.frequencies, batch.positions)

    def ranks(self, postings: sparse.csr_array, first: np.ndarray) -> np.ndarray:
        """Once every batch is noted: the rank of each posting's `first` position, or `LATER`."""
        return _rank(self._taken, postings.indices, first)


class StoredHeads:
    """Each document's first terms, found by analyzing its stored text again."""

    def __init__(self, lucene: LuceneIndex, analyzer: Analyzer, rows: np.ndarray, terms: list[str]) -> None:
        numbers = np.flatnonzero(rows >= 0)
        self._heads = np.full((len(numbers), HEAD), -1, np.int32)
        self._expected = self._found = 0
        self._complete = True
        encoder = TermEncoder(analyzer)
        with progress_bar("Reading stored text", "documents", len(numbers)) as bar:
            for batch in np.array_split(numbers, len(numbers) // _BATCH_DOCUMENTS + 1):
                texts = lucene.texts(batch.tolist())
                self._complete &= None not in texts
                heads = _heads([text or "" for text in texts], encoder)
                for row, head in zip(rows[batch], heads, strict=True):
                    self._heads[row, : len(head)] = head
                    self._expected += len(set(head.tolist()))
                bar.update(len(batch))
        encoded = {term: number for number, term in enumerate(encoder.terms)}
        self._encoded_terms = np.array([encoded.get(term, -2) for term in terms], np.int32)
        self._next_term = 0

    def ranks(self, postings: sparse.csr_array) -> np.ndarray:
        """For the postings of the next terms: each one's place in its document's head, or `LATER`."""
        terms = self._encoded_terms[self._next_term :][: postings.shape[0]]
        self._next_term += len(terms)
        ranks = _find(self._heads, postings.indices, np.repeat(terms, np.diff(postings.indptr)))
        self._found += int(np.count_nonzero(ranks != LATER))
        return ranks

    @property
    def agree(self) -> bool:
        """Once all postings are ranked: whether the stored text was the text that had been indexed."""
        return self._complete and self._found >= 0.995 * self._expected


def _heads(texts: list[str], encoder: TermEncoder) -> Iterator[np.ndarray]:
    starts = encoder.encode([text[:_HEAD_CHARACTERS] for text in texts])
    for number, text in enumerate(texts):
        # The last terms of a start may come from a word that was cut.
        too_short = len(text) > _HEAD_CHARACTERS and len(starts[number]) < HEAD + 8
        yield (encoder.encode([text])[0] if too_short else starts[number])[:HEAD]


@njit(cache=True, nogil=True)
def _mark(taken: np.ndarray, rows: np.ndarray, frequencies: np.ndarray, positions: np.ndarray) -> np.ndarray:
    first = np.empty(len(rows), np.uint16)
    start = 0
    for posting in range(len(rows)):
        first[posting] = min(positions[start], HORIZON)
        if rows[posting] >= 0:
            for token in range(start, start + frequencies[posting]):
                if positions[token] >= HORIZON:
                    break
                taken[rows[posting], positions[token] >> 6] |= np.uint64(1) << np.uint64(positions[token] & 63)
        start += frequencies[posting]
    return first


@njit(cache=True, nogil=True)
def _rank(taken: np.ndarray, rows: np.ndarray, first: np.ndarray) -> np.ndarray:
    ranks = np.empty(len(rows), np.uint8)
    one = np.uint64(1)
    for posting in range(len(rows)):
        rank = HEAD
        if first[posting] < HORIZON:
            bits, word = taken[rows[posting]], first[posting] >> 6
            rank = _count_bits(bits[word] & ((one << np.uint64(first[posting] & 63)) - one))
            for earlier in range(word):
                rank += _count_bits(bits[earlier])
        ranks[posting] = rank if rank < HEAD else LATER
    return ranks


@njit(cache=True, nogil=True)
def _count_bits(word: np.uint64) -> int:
    """The compiler knows this loop, and makes it one instruction."""
    bits = 0
    while word:
        word &= word - np.uint64(1)
        bits += 1
    return bits


@njit(cache=True, nogil=True)
def _find(heads: np.ndarray, rows: np.ndarray, terms: np.ndarray) -> np.ndarray:
    ranks = np.empty(len(rows), np.uint8)
    for posting in range(len(rows)):
        rank = LATER
        for place in range(HEAD):
            rank = min(rank, place if heads[rows[posting], place] == terms[posting] else LATER)
        ranks[posting] = rank
    return ranks
