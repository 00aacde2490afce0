"""One commit of a Lucene index, open for reading."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property, lru_cache, wraps
from itertools import pairwise, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast
from uuid import UUID, uuid4

import numpy as np
import orjson

from clir_topics.errors import InputError
from clir_topics.lucene import ranking
from clir_topics.lucene.analyzer import Analyzer
from clir_topics.lucene.delegate import delegate, is_delegating
from clir_topics.lucene.fields import RAW_FIELD, TEXT_FIELD
from clir_topics.lucene.jvm import is_lost, java_calls, java_cast, java_class, java_path
from clir_topics.lucene.languages import AnalyzerSpec
from clir_topics.lucene.postings import Postings, read_ids, read_postings
from clir_topics.lucene.provenance import analysis_of
from clir_topics.storage.guard import StrPath

if TYPE_CHECKING:
    from scipy import sparse

Method = TypeVar("Method", bound=Callable[..., Any])


def is_lucene_index(path: StrPath) -> bool:
    """Whether the folder holds a commit. This starts no JVM."""
    return any(file.name[len("segments_") :].isalnum() for file in Path(path).glob("segments_*"))


def _where_java_is(method: Method) -> Method:
    """Where Java runs in a second process, that opens the same commit and runs `method`."""

    @wraps(method)
    def forward(self: "LuceneIndex", *arguments: Any) -> Any:
        if is_delegating():
            return delegate(_call_twin, self._folder, self._key, self.fingerprint, method.__name__, arguments)
        return method(self, *arguments)

    return cast(Method, forward)


def _call_twin(folder: Path, key: UUID, fingerprint: str, method: str, arguments: tuple[Any, ...]) -> Any:
    twin = _twin(folder, key)
    if fingerprint not in ("", twin.fingerprint):
        raise InputError("this index has changed since it was opened; open it again", folder)
    return getattr(twin, method)(*arguments)


@lru_cache(64)
def _twin(folder: Path, key: UUID) -> "LuceneIndex":
    return LuceneIndex(folder)


class LuceneIndex:
    """A Pyserini index. It goes on showing the commit that it opened, even if the folder is replaced.

    `fingerprint` is the id that Lucene gives each commit. An index that will be read through once is better
    not `mapped` into memory. Threads may share it, and their searches run at the same time.
    """

    def __init__(self, path: StrPath, mapped: bool = True) -> None:
        self.path = Path(path)
        if not is_lucene_index(path):
            raise InputError("there is no Lucene index here; check the path, or build one with --input", path)
        self._folder, self._key, self._mapped, self.fingerprint = self.path.resolve(), uuid4(), mapped, ""
        self._closing: Callable[[], object] = lambda: None
        self._is_closed = False
        self.fingerprint, self._size = self._identify()

    def close(self) -> None:
        self._is_closed = True
        self._closing()

    def __len__(self) -> int:
        return self._size

    @_where_java_is
    def analysis(self, said: AnalyzerSpec, /) -> AnalyzerSpec:
        """The analyzer that made this index's terms, if `said` names the options that it was built with."""
        with self._reading():
            return analysis_of(self._commit(), self._field(), said)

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
        listed = None if docids is None else list(docids)
        return self._top(dict(weights), similarity, min(int(k), len(self) + 1), listed)

    @_where_java_is
    def document_frequency(self, term: str, /) -> int:
        with self._reading():
            return self._reader.docFreq(ranking.text_term(term))

    def text(self, docid: str) -> str | None:
        """The document's stored text. None if there is no such document, or the index stores no text."""
        fields = self.stored_fields([docid])[0]
        return _stored_text(fields.get(TEXT_FIELD), fields.get(RAW_FIELD))

    def texts(self, numbers: Iterable[int]) -> list[str | None]:
        """The stored text of the documents with these Lucene numbers."""
        return list(starmap(_stored_text, self._texts_and_records(list(numbers))))

    @_where_java_is
    def stored_fields(self, docids: Sequence[str], /) -> list[dict[str, str]]:
        """The fields that Lucene stores of each document: none, if there is no such document."""
        with self._reading():
            searcher = java_class("org.apache.lucene.search.IndexSearcher")(self._reader)
            query, stored = java_class("org.apache.lucene.search.TermQuery"), self._reader.storedFields()
            found = (searcher.search(query(ranking.id_term(docid)), 1).scoreDocs for docid in docids)
            documents = (stored.document(hits[0].doc).getFields() if hits else () for hits in found)
            return [{field.name(): field.stringValue() for field in fields} for fields in documents]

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

    def counts(self) -> tuple[list[str], list[str], "sparse.csr_array"]:
        """Sorted ids, sorted terms, and the documents-by-terms frequencies, all in memory."""
        from scipy import sparse

        docids, rows = self.documents()
        terms, blocks = [], []
        for batch in self.postings():
            live_terms, block = batch.by_row(rows, batch.frequencies, len(docids))
            terms += live_terms
            blocks.append(block)
        return docids, terms, sparse.vstack(blocks, format="csr").T.tocsr()

    @cached_property
    def _reader(self) -> Any:
        store = java_class(f"org.apache.lucene.store.{'MMap' if self._mapped else 'NIOFS'}Directory")
        reader = java_class("org.apache.lucene.index.DirectoryReader").open(store(java_path(self._folder)))
        reader = java_cast("org.apache.lucene.index.IndexReader", reader)
        self._closing = closing = weakref.finalize(self, _close, reader)
        closing.atexit = False
        return reader

    @_where_java_is
    def _identify(self) -> tuple[str, int]:
        with self._reading():
            return self._commit().getId().tostring().hex(), self._reader.numDocs()

    @_where_java_is
    def _top(
        self, weights: Mapping[str, float], similarity: ranking.Similarity, k: int, docids: list[str] | None
    ) -> tuple[list[str], np.ndarray]:
        with self._reading():
            return ranking.top_hits(self._reader, weights, similarity, k, docids)

    @_where_java_is
    def _texts_and_records(self, numbers: list[int]) -> list[tuple[str | None, str | None]]:
        with self._reading():
            stored = self._reader.storedFields()
            documents = (stored.document(number) for number in numbers)
            return [(document.get(TEXT_FIELD), document.get(RAW_FIELD)) for document in documents]

    def _commit(self) -> Any:
        return java_cast("org.apache.lucene.index.StandardDirectoryReader", self._reader).getSegmentInfos()

    def _field(self) -> Any:
        field = java_class("org.apache.lucene.index.MultiTerms").getTerms(self._reader, TEXT_FIELD)
        if field is None:
            raise InputError("no document holds a word; check the collection's format and language", self.path)
        return field

    def _segments(self) -> list[Any]:
        return [leaf.reader() for leaf in self._reader.leaves().toArray()]

    def _reading(self) -> AbstractContextManager[None]:
        if self._is_closed:
            raise InputError("this index has been closed; open it again", self.path)
        remedy = "copy or build it again; or install Pyserini 2 if Lucene 10 wrote it, and Pyserini 1.6 if Lucene 8 did"
        return java_calls(lambda cause: InputError(f"Lucene cannot read this index ({cause}); {remedy}", self.path))


def _close(reader: Any) -> None:
    if not is_lost():
        with java_calls():
            reader.close()


def _stored_text(text: str | None, raw: str | None) -> str | None:
    """The stored text, or the text within a stored JSON record. Any other record is returned whole."""
    if text is not None:
        return text
    with suppress(orjson.JSONDecodeError):
        if isinstance(record := orjson.loads(raw or ""), dict):
            names = ["contents"] if "contents" in record else ["title", "text"]
            return "\n".join(str(record[name]) for name in names if record.get(name)) or raw
    return raw
