"""Anserini's own indexer and searcher, which Pyserini wraps: the peers of benchmarks and tests."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import orjson

from clir_topics.formats import Document
from clir_topics.lucene import Analyzer, AnalyzerSpec
from clir_topics.lucene.jvm import java_class

INDEXER = "io.anserini.index.IndexCollection"


def indexer_arguments(collection: Path, index: Path, threads: int, *flags: str) -> list[str]:
    """The command line of Anserini's indexer for a folder of JSONL files."""
    return [
        *("-collection", "JsonCollection", "-generator", "DefaultLuceneDocumentGenerator", "-quiet"),
        *("-input", str(collection), "-index", str(index), "-threads", str(threads), *flags),
    ]


def stock_index(documents: Iterable[Document], index: Path, *flags: str) -> Path:
    """Index with Anserini's flags, such as "-language", "nl", "-storeDocvectors"."""
    with tempfile.TemporaryDirectory() as collection:
        with open(Path(collection, "documents.jsonl"), "wb") as stream:
            for document in documents:
                stream.write(orjson.dumps({"id": document.id, "contents": document.text}) + b"\n")
        java_class(INDEXER).main(indexer_arguments(Path(collection), index, 1, *flags))
    return index


class StockSearcher:
    """Anserini's `SimpleSearcher` with Pyserini's defaults. Use it from one thread."""

    def __init__(self, index: Path, analyzer: AnalyzerSpec | str, scorer: str = "bm25") -> None:
        self._searcher = java_class("io.anserini.search.SimpleSearcher")(str(index), Analyzer(analyzer).java)
        if scorer == "qld":
            self._searcher.set_qld(1000.0)
        else:
            self._searcher.set_bm25(0.9, 0.4)

    def set_rm3(self, filter_terms: bool = False) -> None:
        """Anserini's RM3, which needs term vectors. Its filter would keep only terms of a-z and 0-9."""
        self._searcher.set_rm3(None, 10, 10, 0.5, False, filter_terms)

    def search(self, query: str, k: int = 1000) -> list[tuple[str, float]]:
        return [(hit.docid, hit.score) for hit in self._searcher.search(query, k)]

    def batch_search(self, queries: Mapping[str, str], k: int = 1000, threads: int = 1) -> dict[str, dict[str, float]]:
        """Pyserini's `batch_search`, with each hit's id and score read into Python: a run."""
        texts, qids = (java_class("java.util.ArrayList")() for _ in range(2))
        for qid, text in queries.items():
            qids.add(qid)
            texts.add(text)
        found = self._searcher.batch_search(texts, qids, k, threads)
        return {qid: {hit.docid: hit.score for hit in found.get(qid)} for qid in queries}


def rm3_run(
    documents: Iterable[Document], language: str, queries: Mapping[str, str], filter_terms: bool = False
) -> dict[str, dict[str, float]]:
    """The run of Anserini's BM25+RM3, on a temporary index with term vectors and the language's analyzer."""
    with tempfile.TemporaryDirectory() as index:
        _index_with_vectors(documents, Path(index), Analyzer(language))
        searcher = StockSearcher(Path(index), language)
        searcher.set_rm3(filter_terms)
        return searcher.batch_search(queries)


def _index_with_vectors(documents: Iterable[Document], index: Path, analyzer: Analyzer) -> None:
    """Anserini's indexer lacks Greek and others, so it is given the terms, as pretokenized text."""
    documents = list(documents)
    analyzed = analyzer.tokens_of([document.text for document in documents])
    texts = (" ".join(token.term for token in tokens) for tokens in analyzed)
    ids = (document.id for document in documents)
    stock_index(map(Document, ids, texts), index, "-pretokenized", "-storeDocvectors")
