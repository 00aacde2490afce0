"""BM25 and query likelihood, exactly as Pyserini's `LuceneSearcher` ranks by them."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from clir_topics.errors import InputError
from clir_topics.limits import MAX_QUERY_CHARACTERS
from clir_topics.lucene import loops
from clir_topics.lucene.fields import ID_FIELD, TEXT_FIELD
from clir_topics.lucene.jvm import java_class

_SEARCH = "org.apache.lucene.search"


class Similarity(NamedTuple):
    """Lucene's "bm25", with `k1` and `b`, or its "qld", with `mu`."""

    scorer: str = "bm25"
    k1: float = 0.9
    b: float = 0.4
    mu: float = 1000

    def java(self) -> Any:
        if self.scorer == "bm25" and 0 <= self.k1 < math.inf and 0 <= self.b <= 1:
            return _search_class("similarities.BM25Similarity")(float(self.k1), float(self.b))
        if self.scorer == "qld" and 0 < self.mu < math.inf:
            return _search_class("similarities.LMDirichletSimilarity")(float(self.mu))
        raise InputError("Lucene scores by bm25, with k1 of 0 or more and b from 0 to 1, or by qld, with mu above 0")


def id_term(docid: str) -> Any:
    return java_class("org.apache.lucene.index.Term")(ID_FIELD, docid)


def text_term(term: str) -> Any:
    return java_class("org.apache.lucene.index.Term")(TEXT_FIELD, term)


def top_hits(
    reader: Any, weights: Mapping[str, float], similarity: Similarity, k: int, docids: Iterable[str] | None
) -> tuple[list[str], np.ndarray]:
    """The ids and scores of the best `k` documents. Equal scores are ordered by ascending id.

    Nothing in the query is syntax. With `docids`, it matches those documents and no others.
    """
    query = _search_class("BooleanQuery$Builder")()
    if docids is not None:
        ids = java_class("java.util.ArrayList")()
        for docid in docids:
            ids.add(id_term(docid).bytes())
        query.add(_search_class("TermInSetQuery")(ID_FIELD, ids), _search_class("BooleanClause$Occur").FILTER)
    with loops.borrowed(_Search) as search:
        return search.run(reader, similarity, query, weights, k)


def untied(scores: np.ndarray) -> list[float]:
    """Anserini's scores: rounded to four places, then lowered by millionths so that a run keeps the order."""
    untied: list[float] = []
    ties = 0
    for score in (np.floor(scores.astype(np.float64) * 1e4 + 0.5) / 1e4).tolist():
        ties = ties + 1 if untied and untied[-1] - score <= 1e-4 else 0
        untied.append(score - 1e-6 * ties)
    return untied


class _Search:
    """Adds terms to a query, searches, and collects the two values that each hit was sorted by."""

    def __init__(self) -> None:
        _search_class("IndexSearcher").setMaxClauseCount(2 * MAX_QUERY_CHARACTERS)
        self._reader, self._k = loops.Variable("org.apache.lucene.index.IndexReader"), loops.Variable("int")
        self._similarity, self._query = loops.Variable(loops.OBJECT), loops.Variable(f"{_SEARCH}.BooleanQuery$Builder")
        self._weights = loops.Variable("java.util.Iterator")
        self._docids, self._scores = loops.Strings(), loops.Integers()

        field, searcher = _search_class("SortField"), loops.Variable(f"{_SEARCH}.IndexSearcher")
        sort = _search_class("Sort")(field.FIELD_SCORE, field(ID_FIELD, _search_class("SortField$Type").STRING_VAL))
        query = self._query.build().cast(f"{_SEARCH}.Query")
        found = searcher.search(query, self._k, loops.constant(sort, f"{_SEARCH}.Sort"))
        hits = loops.static("java.util.Arrays", "asList", found.field("scoreDocs"))
        self._loop = loops.in_turn(
            loops.for_each(self._weights, loops.STRING, self._add),
            searcher.assign(loops.new(f"{_SEARCH}.IndexSearcher", self._reader)),
            searcher.setSimilarity(self._similarity),
            loops.for_each(hits.iterator(), f"{_SEARCH}.FieldDoc", self._read),
        )

    def run(
        self, reader: Any, similarity: Similarity, query: Any, weights: Mapping[str, float], k: int
    ) -> tuple[list[str], np.ndarray]:
        self._reader.set(reader)
        self._similarity.set(similarity.java())
        self._query.set(query)
        # A list of strings crosses to Java in one call: each term, then its weight.
        self._weights.set(loops.java_iterator([s for term in weights for s in (term, str(float(weights[term])))]))
        self._k.set(k)
        docids, bits = loops.run(self._loop, self._docids, self._scores)
        return docids, bits.view("<f4")

    def _add(self, term: loops.Expression) -> loops.Expression:
        word = loops.new(f"{_SEARCH}.TermQuery", loops.new("org.apache.lucene.index.Term", TEXT_FIELD, term))
        weight = loops.static("java.lang.Float", "parseFloat", self._weights.next())
        should = loops.constant(_search_class("BooleanClause$Occur").SHOULD, loops.OBJECT)
        return self._query.add(loops.new(f"{_SEARCH}.BoostQuery", word, weight), should)

    def _read(self, hit: loops.Expression) -> loops.Expression:
        values = loops.static("java.util.Arrays", "asList", hit.field("fields"))
        bits = loops.static("java.lang.Float", "floatToIntBits", values.get(0))
        return loops.in_turn(self._scores.append(bits), self._docids.append(values.get(1)))


def _search_class(name: str) -> Any:
    return java_class(f"{_SEARCH}.{name}")
