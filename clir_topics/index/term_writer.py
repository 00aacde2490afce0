"""Turns a Lucene index's postings into a term index, in an order that is independent of Lucene's."""

import logging
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

import numpy as np
from numba import njit

from clir_topics.errors import InputError
from clir_topics.index import forward
from clir_topics.index.champions import ChampionWriter
from clir_topics.index.on_disk import DiskSort, appending
from clir_topics.index.overlap import one_ahead
from clir_topics.index.strings import Strings
from clir_topics.lucene import Analyzer, AnalyzerSpec, LuceneIndex, TermEncoder
from clir_topics.progress import progress_bar
from clir_topics.storage.bundle import save_arrays
from clir_topics.tokens import Tokens

# A token is sorted as one number: its document, its position, its term.
_TERM_BITS = 27
_MOST_TOKENS = 2**32

logger = logging.getLogger(__name__)


class TermWriter:
    """Reads all postings, and keeps in memory what is small: ids, terms and their totals."""

    def __init__(self, lucene: LuceneIndex, folder: Path) -> None:
        self._lucene, self._folder = lucene, folder
        self.docids, self._rows = lucene.documents()
        self.terms: list[str] = []
        self.lengths = np.zeros(len(self.docids), np.int32)
        self._row_shift = 63 - len(self.docids).bit_length()
        self._sort = DiskSort(folder, self._row_shift)
        totals = list(self._read())
        if not self.terms:
            raise InputError("every document that held a word has been deleted; check the path", lucene.path)
        self.term_counts, self.document_counts = np.concatenate(totals, axis=1)
        if len(self.terms) >> _TERM_BITS or self.term_counts.sum() >= _MOST_TOKENS:
            raise InputError("the collection is too large for one index; split it, and search the parts together")

    def write(self, analyzer: AnalyzerSpec) -> None:
        """Write all that `TermIndex` opens."""
        by_frequency = np.argsort(-self.term_counts, kind="stable").astype(np.int32)
        codes = np.argsort(by_frequency).astype(np.int32)
        terms = Strings.arrays("terms", self.terms)
        save_arrays(self._folder, Strings.arrays("docids", self.docids) | terms)
        save_arrays(self._folder, {name: getattr(self, name) for name in ("lengths", "term_counts", "document_counts")})

        has_order = self._lucene.has_positions
        stored = None
        if not has_order and self._lucene.text(self.docids[0]) is not None:
            stored = _StoredOrder(self._lucene, analyzer, self._rows, Strings(terms, "terms"))
        champions, sizes = ChampionWriter.of_terms(self._folder, "term_champions", len(codes)), [np.zeros(1, np.int64)]
        with (
            appending(self._folder / "forward.units.npy") as append,
            progress_bar("Ordering", "documents", len(self.docids)) as bar,
        ):
            for tokens in one_ahead(self._documents()):
                if stored:
                    stored.restore(tokens)
                units, own_sizes = forward.encode(codes[tokens.ids], tokens.offsets)
                append(units)
                sizes.append(own_sizes)
                champions.add_terms(tokens, self.lengths.mean())
                bar.update(len(tokens))
        champions.write()
        if not (has_order := has_order or bool(stored and stored.agrees)):
            logger.warning(
                "This index stores neither positions nor the indexed text, so `fused` lacks one source of "
                "evidence: the order of each document's words. To have it, index with Pyserini's "
                "--storePositions, or here with --input."
            )
        small = {"codes": codes, "by_frequency": by_frequency, "has_order": np.array([has_order])}
        save_arrays(self._folder, small | {"forward.starts": np.concatenate(sizes).cumsum()})

    def _read(self) -> Iterator[np.ndarray]:
        """Send each token to the sort, and yield the terms' counts of tokens and of documents."""
        with progress_bar("Counting", "postings", self._lucene.num_postings) as bar:
            for batch in one_ahead(self._lucene.postings(with_positions=self._lucene.has_positions)):
                postings = batch.offsets, self._rows[batch.documents], batch.frequencies, batch.positions
                keys, totals = _token_keys(*postings, len(self.terms), self._row_shift, self.lengths)
                self._sort.add(keys)
                self.terms += compress(batch.terms, totals[0].tolist())
                bar.update(len(batch.documents))
                yield totals[:, totals[0] > 0]

    def _documents(self) -> Iterator[Tokens]:
        """Every document's terms, a block at a time."""
        done, left = 0, int(self.term_counts.sum())
        for keys in filter(len, self._sort.blocks()):
            left -= len(keys)
            stop = (int(keys[-1]) >> self._row_shift) + 1 if left else len(self.docids)
            offsets = np.concatenate([[0], self.lengths[done:stop].cumsum(dtype=np.int64)])
            yield Tokens(keys.astype(np.int32) & np.int32(2**_TERM_BITS - 1), offsets)
            done = stop


class _StoredOrder:
    """The order of documents' terms, found by analyzing their stored text again."""

    def __init__(self, lucene: LuceneIndex, analyzer: AnalyzerSpec, rows: np.ndarray, terms: Strings) -> None:
        self._lucene, self._terms = lucene, terms
        self._encoder, self._ids = TermEncoder(Analyzer(analyzer, terms.__contains__)), np.empty(0, np.int64)
        self._numbers = np.argsort(rows)[np.count_nonzero(rows < 0) :]
        self._done = self._restored = 0

    def restore(self, bags: Tokens) -> None:
        """Put the next documents' sorted terms in order, where the stored text has just those terms."""
        texts = self._lucene.texts(self._numbers[self._done :][: len(bags)].tolist())
        tokens = self._encoder.encode([text or "" for text in texts])
        self._ids = np.concatenate([self._ids, self._terms.find(self._encoder.terms[len(self._ids) :])])
        for document in range(len(bags)):
            if np.array_equal(np.sort(ordered := self._ids[tokens[document]]), bags[document]):
                bags[document][:] = ordered
                self._restored += 1
        self._done += len(bags)

    @property
    def agrees(self) -> bool:
        """Whether the stored text was the text that had been indexed."""
        return self._restored >= 0.95 * self._done


@njit(cache=True, nogil=True)
def _token_keys(
    offsets: np.ndarray,
    rows: np.ndarray,
    frequencies: np.ndarray,
    positions: np.ndarray,
    term: int,
    row_shift: int,
    lengths: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The keys of live documents' tokens, and each term's totals. Terms that have any are numbered from `term`."""
    keys, totals = np.empty(frequencies.sum(), np.uint64), np.zeros((2, len(offsets) - 1), np.int64)
    size, token, last_position = 0, 0, (1 << row_shift - _TERM_BITS) - 1
    for number in range(len(offsets) - 1):
        for posting in range(offsets[number], offsets[number + 1]):
            row, frequency = np.int64(rows[posting]), frequencies[posting]
            if row >= 0:
                for occurrence in range(token, token + frequency):
                    position = min(positions[occurrence], last_position) if len(positions) else 0
                    keys[size] = row << row_shift | position << _TERM_BITS | term
                    size += 1
                lengths[row] += frequency
                totals[0, number] += frequency
                totals[1, number] += 1
            token += frequency
        term += totals[0, number] > 0
    return keys[:size], totals
