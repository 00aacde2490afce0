"""One commit of a Lucene index, open for reading."""

import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.lucene import ranking
from clir_topics.lucene.analyzer import Analyzer
from clir_topics.lucene.fields import RAW_FIELD, TEXT_FIELD
from clir_topics.lucene.jvm import java_calls, java_cast, java_class, java_lock, java_path
from clir_topics.lucene.postings import Postings, read_ids, read_postings
from clir_topics.storage.atomic import StrPath


def is_lucene_index(path: StrPath) -> bool:
    """Whether the folder holds a commit. This starts no JVM."""
    return any(file.name[len("segments_") :].isalnum() for file in Path(path).glob("segments_*"))


class LuceneIndex:
    """A Pyserini index. It goes on showing the commit that it opened, even if the folder is replaced.

    `fingerprint` is the id that Lucene gives each commit. An index that will be read through once is better
    not `mapped` into memory.
    """

    def __init__(self, path: StrPath, mapped: bool = True) -> None:
        self.path = Path(path)
        if not is_lucene_index(path):
            raise InputError("there is no Lucene index here; check the path, or build one with --input", path)
        with self._reading():
            store = java_class(f"org.apache.lucene.store.{'MMap' if mapped else 'NIOFS'}Directory")
            reader = java_class("org.apache.lucene.index.DirectoryReader").open(store(java_path(self.path)))
            self._reader = java_cast("org.apache.lucene.index.IndexReader", reader)
            commit = java_cast("org.apache.lucene.index.StandardDirectoryReader", reader).getSegmentInfos()
            self.fingerprint: str = commit.getId().tostring().hex()
            self._size: int = self._reader.numDocs()
        self.close = weakref.finalize(self, _close, self._reader)
        self.close.atexit = False

    def __len__(self) -> int:
        return self._size

    def search(
        self,
        query: str | Mapping[str, float],
        analyzer: Analyzer,
        scorer: str = "bm25",
        k: int = 1000,
        k1: float = 0.9,
        b: float = 0.4,
        mu: float = 1000,
        docids: Iterable[str] | None = None,
    ) -> list[tuple[str, float]]:
        """Pyserini's ranking and scores, for a text or for terms with weights.

        Given `docids` it ranks those, even ones without a query word.
        """
        weights = self.query_terms(query, analyzer) if isinstance(query, str) else query
        found, scores = self.top(weights, ranking.Similarity(scorer, k1, b, mu), k, docids)
        return list(zip(found, ranking.untied(scores), strict=True))

    def query_terms(self, text: str, analyzer: Analyzer) -> dict[str, int]:
        """The terms of `text` with their counts, whether or not this index was made of normalised text."""
        return Analyzer(analyzer.spec, self.document_frequency).term_counts(text)

    def top(
        self, weights: Mapping[str, float], similarity: ranking.Similarity, k: int, docids: Iterable[str] | None = None
    ) -> tuple[list[str], np.ndarray]:
        """As `search`, with the scores as Lucene gives them. Each is the sum of the scores of the terms alone."""
        if k < 1:
            raise InputError(f"the number of hits is {k}; give 1 or more")
        with self._reading():
            searcher = self._searcher()
            searcher.setSimilarity(similarity.java())
            return ranking.top_hits(searcher, ranking.bag_of_words(weights, docids), min(int(k), len(self) + 1))

    def document_frequency(self, term: str) -> int:
        with self._reading():
            return self._reader.docFreq(ranking.text_term(term))

    def text(self, docid: str) -> str | None:
        """The document's stored text. None if there is no such document, or the index stores no text."""
        with self._reading():
            query = java_class("org.apache.lucene.search.TermQuery")(ranking.id_term(docid))
            hits = self._searcher().search(query, 1).scoreDocs
            return self.texts([hits[0].doc])[0] if hits else None

    def texts(self, numbers: Iterable[int]) -> list[str | None]:
        """The stored text of the documents with these Lucene numbers."""
        with self._reading():
            stored = self._reader.storedFields()
            return [_stored_text(stored.document(number)) for number in numbers]

    def documents(self) -> tuple[list[str], np.ndarray]:
        """The live documents' ids, sorted, and for each of Lucene's numbers its place among them or -1."""
        with self._reading():
            ids, numbers = read_ids(self._reader)
            rows = np.full(self._reader.maxDoc(), -1, np.int32)
        if len(ids) < len(self) or not ids:
            raise InputError("this index is empty or lacks Pyserini's document ids; build it again", self.path)
        order = sorted(range(len(ids)), key=ids.__getitem__)
        docids = [ids[place] for place in order]
        if twice := next((docid for docid, following in pairwise(docids) if docid == following), None):
            raise InputError(f"the id {twice} occurs twice; index the collection with distinct ids", self.path)
        rows[numbers[order]] = np.arange(len(docids))
        return docids, rows

    @property
    def has_positions(self) -> bool:
        with self._reading():
            fields = [segment.terms(TEXT_FIELD) for segment in self._segments()]
            return all(field is None or field.hasPositions() for field in fields)

    @property
    def num_postings(self) -> int:
        with self._reading():
            return self._field().getSumDocFreq()

    def postings(self, with_positions: bool = False) -> Iterator[Postings]:
        """All postings, in batches of terms in sorted order. The files' checksums are verified first."""
        with self._reading():
            for segment in self._segments():
                segment.checkIntegrity()
            batches = read_postings(self._field(), with_positions)
        while True:
            with self._reading():
                batch = next(batches, None)
            if batch is None:
                return
            yield batch

    def counts(self) -> tuple[list[str], list[str], sparse.csr_array]:
        """Sorted ids, sorted terms, and the documents-by-terms frequencies, all in memory."""
        docids, rows = self.documents()
        terms, blocks = [], []
        for batch in self.postings():
            live_terms, block = batch.by_row(rows, batch.frequencies, len(docids))
            terms += live_terms
            blocks.append(block)
        return docids, terms, sparse.vstack(blocks, format="csr").T.tocsr()

    def _field(self) -> Any:
        field = java_class("org.apache.lucene.index.MultiTerms").getTerms(self._reader, TEXT_FIELD)
        if field is None:
            raise InputError("no document holds a word; check the collection's format and language", self.path)
        return field

    def _segments(self) -> list[Any]:
        return [leaf.reader() for leaf in self._reader.leaves().toArray()]

    def _searcher(self) -> Any:
        return java_class("org.apache.lucene.search.IndexSearcher")(self._reader)

    def _reading(self) -> AbstractContextManager[None]:
        remedy = "copy or build it again, or upgrade Pyserini if a newer one wrote it"
        return java_calls(lambda cause: InputError(f"Lucene cannot read this index ({cause}); {remedy}", self.path))


def _close(reader: Any) -> None:
    with java_lock:
        reader.close()


def _stored_text(document: Any) -> str | None:
    """The stored text, or the text within a stored JSON record. Any other record is returned whole."""
    if (text := document.get(TEXT_FIELD)) is not None:
        return text
    raw = document.get(RAW_FIELD)
    with suppress(orjson.JSONDecodeError):
        if isinstance(record := orjson.loads(raw or ""), dict):
            fields = ["contents"] if "contents" in record else ["title", "text"]
            return "\n".join(str(record[field]) for field in fields if record.get(field)) or raw
    return raw
