"""BM25 and query likelihood, exactly as Pyserini's `LuceneSearcher` ranks by them."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from clir_topics.errors import InputError
from clir_topics.limits import MAX_QUERY_CHARACTERS
from clir_topics.lucene import loops
from clir_topics.lucene.analyzer import Analyzer, well_formed
from clir_topics.lucene.fields import ID_FIELD, TEXT_FIELD
from clir_topics.lucene.jvm import java_class
from clir_topics.lucene.loops import call


def similarity(scorer: str, k1: float, b: float, mu: float) -> Any:
    if scorer == "bm25" and 0 <= k1 < math.inf and 0 <= b <= 1:
        return _search_class("similarities.BM25Similarity")(float(k1), float(b))
    if scorer == "qld" and 0 < mu < math.inf:
        return _search_class("similarities.LMDirichletSimilarity")(float(mu))
    raise InputError("Lucene scores by bm25, with k1 of 0 or more and b from 0 to 1, or by qld, with mu above 0")


def bag_of_words(text: str, analyzer: Analyzer, docids: Iterable[str] | None) -> Any:
    """A query in which nothing is syntax. With `docids`, it matches those documents and no others."""
    _search_class("IndexSearcher").setMaxClauseCount(2 * MAX_QUERY_CHARACTERS)
    generator = java_class("io.anserini.search.query.BagOfWordsQueryGenerator")()
    words = generator.buildQuery(TEXT_FIELD, analyzer.java, well_formed(text))
    if docids is None:
        return words
    ids = java_class("java.util.ArrayList")()
    for docid in docids:
        ids.add(id_term(docid).bytes())
    occur, query = _search_class("BooleanClause$Occur"), _search_class("BooleanQuery$Builder")()
    query.add(words, occur.SHOULD)
    query.add(_search_class("TermInSetQuery")(ID_FIELD, ids), occur.FILTER)
    return query.build()


def id_term(docid: str) -> Any:
    return java_class("org.apache.lucene.index.Term")(ID_FIELD, docid)


def top_hits(searcher: Any, query: Any, k: int) -> list[tuple[str, float]]:
    """The best `k` documents. Equal scores are ordered by ascending id."""
    found = searcher.search(query, k, _by_score_then_id(), False)
    docids, scores = _hit_loop().run(found)
    return list(zip(docids, _untied(scores), strict=True))


def _untied(scores: np.ndarray) -> list[float]:
    """Anserini's scores: rounded to four places, then lowered by millionths so that a run keeps the order."""
    untied: list[float] = []
    ties = 0
    for score in (np.floor(scores.astype(np.float64) * 1e4 + 0.5) / 1e4).tolist():
        ties = ties + 1 if untied and untied[-1] - score <= 1e-4 else 0
        untied.append(score - 1e-6 * ties)
    return untied


@cache
def _by_score_then_id() -> Any:
    field = _search_class("SortField")
    return _search_class("Sort")(field.FIELD_SCORE, field(ID_FIELD, _search_class("SortField$Type").STRING_VAL))


class _HitLoop:
    """Collects the two values that each hit was sorted by."""

    def __init__(self) -> None:
        self._found, self._docids, self._scores = loops.Variable(), loops.Strings(), loops.Integers()
        hits = loops.Variable()
        listed = call("static List Arrays.asList(Object[])", call("ScoreDoc[] TopDocs.scoreDocs", self._found.value))
        self._loop = loops.in_turn(
            hits.assign(call("Iterator List.iterator()", listed)), loops.for_each(hits, self._read)
        )

    def run(self, found: Any) -> tuple[list[str], np.ndarray]:
        self._found.cell.set(found)
        docids, bits = loops.collect(self._loop, self._docids, self._scores)
        return docids, bits.view("<f4")

    def _read(self, hit: loops.Expression) -> loops.Expression:
        values = call("Object[] FieldDoc.fields", hit)
        score, docid = (call("static Object Array.get(Object, int)", values, place) for place in (0, 1))
        return loops.in_turn(
            self._scores.append(call("static int Float.floatToIntBits(float)", score)), self._docids.append(docid)
        )


_hit_loop = cache(_HitLoop)


def _search_class(name: str) -> Any:
    return java_class(f"org.apache.lucene.search.{name}")
