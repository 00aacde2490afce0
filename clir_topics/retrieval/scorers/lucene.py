"""Lucene's own scorers, on the query as it is typed. They rank as Pyserini does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from msgspec import Meta

from clir_topics.errors import InputError
from clir_topics.index import TopicIndex
from clir_topics.lucene import Similarity, rm3_weights
from clir_topics.retrieval.collection import Collection
from clir_topics.retrieval.parameters import Parameters, Share, Tried, Weight
from clir_topics.retrieval.query import Query
from clir_topics.retrieval.scorers.base import Evidence, Hit, Scorer, Search, TermExplanation, unmoved


@dataclass(frozen=True)
class Saturation(Parameters):
    k1: Annotated[Weight, Tried(among=(0.6, 1.2, 2))] = 0.9
    b: Annotated[Share, Tried(among=(0.2, 0.6, 0.8))] = 0.4


@dataclass(frozen=True)
class Smoothing(Parameters):
    mu: Annotated[Weight, Tried(among=(30, 100, 300, 2000))] = 1000


@dataclass(frozen=True)
class Expansion(Parameters):
    """Pyserini's fb_docs, fb_terms and original_query_weight."""

    feedback_documents: Annotated[int, Meta(ge=1), Tried(among=(5, 20))] = 10
    feedback_words: Annotated[int, Meta(ge=1), Tried(among=(30,))] = 10
    original_weight: Annotated[Share, Tried(among=(0.3, 0.7, 0.9))] = 0.5


@dataclass(frozen=True)
class _Weighted:
    """A query of weighted terms."""

    collection: Collection
    index: TopicIndex
    similarity: Similarity
    weights: Mapping[str, float]

    def top(self, k: int, docids: Sequence[str] | None = None) -> list[Hit]:
        scorer, k1, b, mu = self.similarity
        found = self.index.lucene.search(self.weights, self.index.reader, scorer, k, k1, b, mu, docids)
        return [tuple.__new__(Hit, hit) for hit in found]

    def score(self, docids: Sequence[str]) -> list[Hit]:
        self.collection.numbers(docids)
        if self.index.vocabulary.find(self.weights).max(initial=-1) < 0:
            return unmoved(docids)
        return self.top(len(docids) or 1, docids)

    def explain(self, docid: str) -> list[TermExplanation]:
        parts = []
        for term, weight in self.weights.items():
            score = float(self.index.lucene.top({term: weight}, self.similarity, 1, [docid])[1][0])
            parts.append(TermExplanation(term, float("nan"), {}, [(term, weight)] * (score > 0), [], score))
        return parts


class BM25(Scorer):
    parameters: Sequence[type[Parameters]] = (Saturation,)

    def __init__(self, search: Search) -> None:
        super().__init__(replace(search, exact=True))
        if len(search.pairs) > 1:
            raise InputError(f"{search.settings.scorer} scores of several indexes do not compare; give one --index")
        self._index = search.pairs[0].index

    def read(self, queries: Sequence[Query]) -> list[str]:
        return list(map(str, queries))

    def evidence(self, query: str, index: int) -> list[Evidence]:
        weights = self.search.pairs[0].weights
        return [Evidence(term, {"shared": weights([term])}) for term in self._index.reader.term_counts(query)]

    def prepare(self, query: str) -> _Weighted:
        return _Weighted(self.search.collection, self._index, self._similarity(), self._weights(query))

    def _similarity(self) -> Similarity:
        return Similarity("bm25", self.search.settings.k1, self.search.settings.b)

    def _weights(self, query: str) -> Mapping[str, float]:
        return self._index.reader.term_counts(query)


class QLD(BM25):
    parameters: Sequence[type[Parameters]] = (Smoothing,)

    def _similarity(self) -> Similarity:
        return Similarity("qld", mu=self.search.settings.mu)


class RM3(BM25):
    parameters: Sequence[type[Parameters]] = (Saturation, Expansion)

    def _weights(self, query: str) -> Mapping[str, float]:
        index, settings = self._index, self.search.settings
        return rm3_weights(
            index.lucene,
            query,
            index.reader,
            lambda docid: index.counts_of(index.ids.find([docid])[0]),
            settings.feedback_words,
            settings.feedback_documents,
            settings.original_weight,
            self._similarity(),
        )


class QLDRM3(QLD, RM3):
    parameters = (Smoothing, Expansion)
