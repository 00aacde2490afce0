"""Copies a Lucene index's exact counts into arrays, in an order that is independent of Lucene's."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.index.disk_matrix import DiskMatrix, appending, read_span
from clir_topics.index.overlap import one_ahead
from clir_topics.index.positions import StoredHeads, TakenPositions
from clir_topics.lucene import Analyzer, LuceneIndex
from clir_topics.progress import progress_bar
from clir_topics.storage.bundle import save_arrays

_MAX_FREQUENCY = np.iinfo(np.uint16).max

logger = logging.getLogger(__name__)


class Counts:
    """Reads all postings into `folder`, and keeps what is small: ids, terms and their totals."""

    def __init__(self, lucene: LuceneIndex, folder: Path) -> None:
        self._lucene, self._folder = lucene, folder
        self.docids, self._rows = lucene.documents()
        self.terms: list[str] = []
        self.lengths = np.zeros(len(self.docids), np.int32)
        self._totals: list[np.ndarray] = []
        self._taken = TakenPositions(len(self.docids)) if lucene.has_positions else None
        self._lucene_positions = folder / "lucene_positions.npy"
        with appending(self._lucene_positions) as keep_positions:
            self.postings = DiskMatrix(folder, "postings").write(self._read(keep_positions))
        if not self.terms:
            raise InputError("every document that held a word has been deleted; check the path", lucene.path)
        self.term_counts = np.concatenate(self._totals)
        save_arrays(folder, {name: getattr(self, name) for name in ("docids", "terms", "lengths", "term_counts")})

    def write_first_positions(self, analyzer: Analyzer) -> None:
        """Write them if the index has positions or its text, and otherwise say what is lost."""
        file = self._folder / "first_positions.npy"
        if self._taken is not None:
            with appending(file) as append:
                start = 0
                for block in self.postings.blocks():
                    first = read_span(self._lucene_positions, slice(start, start + block.nnz))
                    append(self._taken.ranks(block, first))
                    start += block.nnz
        elif self._lucene.text(self.docids[0]) is not None:
            heads = StoredHeads(self._lucene, analyzer, self._rows, self.terms)
            with appending(file) as append:
                for block in self.postings.blocks():
                    append(heads.ranks(block))
            if not heads.agree:
                file.unlink()
        self._lucene_positions.unlink()
        if not file.exists():
            logger.warning(
                "This index stores neither positions nor the indexed text, so `fused` lacks one source of "
                "evidence: the first words of each document. To have it, index with Pyserini's "
                "--storePositions, or here with --input."
            )

    def _read(self, keep_positions: Callable[[np.ndarray], None]) -> Iterator[sparse.csr_array]:
        capped = 0
        with progress_bar("Counting", "postings", self._lucene.num_postings) as bar:
            for batch in one_ahead(self._lucene.postings(with_positions=self._taken is not None)):
                capped += int(np.count_nonzero(batch.frequencies > _MAX_FREQUENCY))
                # A posting's frequency and first position share a word, so that they are sorted together.
                packed = np.zeros((len(batch.documents), 2), np.uint16)
                packed[:, 0] = np.minimum(batch.frequencies, _MAX_FREQUENCY)
                if self._taken is not None:
                    packed[:, 1] = self._taken.note(batch, self._rows)
                terms, block = batch.by_row(self._rows, packed.view(np.uint32).ravel(), len(self.docids))
                block.data, first = block.data.view(np.uint16).reshape(-1, 2).T.copy()
                keep_positions(first)
                self.terms += terms
                self._totals.append(np.add.reduceat(block.data, block.indptr[:-1], dtype=np.int64))
                np.add.at(self.lengths, block.indices, block.data.astype(np.int32))
                bar.update(len(packed))
                yield block
        if capped:
            logger.warning(
                "In %d cases a document holds a term over %d times; only bm25 and qld count the excess.",
                capped,
                _MAX_FREQUENCY,
            )
