"""A relevance model over words and topics, estimated from the best documents of a first ranking.

    P(x|R) = Σ_d P(x|d)·P(d|query)        x is a word or a topic

Only the x that most set R apart from the collection are kept, weighted by P(x|R)·log(P(x|R) / P(x|C)). A document
gains Σ_x weight·log(1 + P(x|d) / (smoothing·P(x|C))), which is -KL(R ‖ d) over those x, up to a constant.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from clir_topics.index import champions
from clir_topics.index.forward import MOST_TERMS, Lifts
from clir_topics.index.topic_layer import TopicLayer
from clir_topics.lexicon import Weights
from clir_topics.retrieval.candidates import Nomination
from clir_topics.retrieval.neighbours import Smoothed
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.parameters import FACTORS, Count, Parameters, Tried, Weight
from clir_topics.retrieval.query import Query
from clir_topics.retrieval.scorers.base import Evidence, Scorer, TermExplanation
from clir_topics.retrieval.summed import Part, Summed

TOPICS = 25


@dataclass(frozen=True)
class Relevance(Parameters):
    feedback: Annotated[Weight, Tried(times=FACTORS)] = 0
    """The weight of the relevance model against the query."""
    feedback_documents: Annotated[Count, Tried(among=(5, 20))] = 10
    feedback_words: Count = 30
    feedback_topics: Annotated[Weight, Tried(times=FACTORS)] = 0.35
    """The weight of the relevance model's topics against its words."""
    feedback_smoothing: Annotated[float, Meta(gt=0, le=10**9)] = 4
    """A word or topic gains little until a document has so many times its usual share."""
    feedback_sharpness: Weight = 2
    """How much more the likelier of the first hits count."""
    neighbours: Annotated[Weight, Tried(times=FACTORS)] = 0
    """How much each of the first hits then borrows from the scores of those that resemble it."""
    feedback_keeps: Annotated[Count, Tried(among=(0, 1, 5))] = 0
    """So many of the first hits keep their ranks through feedback."""

    def idle(self) -> Collection[str]:
        return () if self.feedback else [field.name for field in fields(self)[1:]]


class Feedback(Scorer):
    """Wraps a scorer whose prepared queries are `Summed`."""

    parameters = (Relevance,)

    def __init__(self, first: Scorer) -> None:
        super().__init__(first.search)
        self.first, self._relevance = first, first.search.settings.part(Relevance)

    def read(self, queries: Sequence[Query]) -> list[Any]:
        return self.first.read(queries)

    def evidence(self, query: Any, index: int) -> list[Evidence]:
        return self.first.evidence(query, index)

    def prepare(self, query: Any) -> Summed | Smoothed:
        first = self.first.prepare(query)
        assert isinstance(first, Summed)
        return self.after(first)

    def after(self, first: Summed) -> Summed | Smoothed:
        relevance, pairs = self._relevance, self.search.pairs
        if not (first.is_known and relevance.feedback_documents):
            return first
        top, scores = first.best(max(relevance.feedback_documents, relevance.feedback_keeps))
        # Likelihoods grow apart with the query's length, and untempered would leave only the first document.
        posterior = np.exp((scores - scores[0]) * relevance.feedback_sharpness / first.length**0.5, dtype=np.float64)
        posterior[relevance.feedback_documents :] = 0
        documents = [Weights(rows, posterior[own] / posterior.sum()) for own, rows in first.collection.split(top)]
        # The documents that hold one word are about many things, and their clusters say nothing of relevance.
        clustering = max(1 - 1 / first.length, 0)
        gains = [self._gains(pair, documents, relevance.feedback * first.length, clustering) for pair in pairs]
        if relevance.feedback_keeps:
            # A known item is most often among the first hits, and others that resemble it must not pass it.
            most = max(own.scores(rows).max(initial=0) for own, (rows, _) in zip(gains, documents, strict=True))
            for own, (_, rows) in zip(gains, first.collection.split(top[: relevance.feedback_keeps]), strict=True):
                own.kept, own.most = rows, most
        second = first.plus(gains)
        borrowing = relevance.neighbours * clustering
        return Smoothed(second, borrowing, relevance.feedback_keeps) if borrowing > 0 else second

    def _gains(self, target: Pair, documents: Sequence[Weights], weight: float, clustering: float) -> "Gains":
        relevance, index, sources = self._relevance, target.index, list(zip(self.search.pairs, documents, strict=True))
        words = Weights.total(_words(source, own, target) for source, own in sources)
        words = _distinctive(words, index.probabilities(words.ids), min(relevance.feedback_words, MOST_TERMS))
        topics, layer = Weights.of(), self._layer(target)
        if layer:
            # The last member has the most topics, and the others would add little for their cost.
            last = np.arange(layer.last, len(layer.usual) - 1)
            layers = ((self._layer(source), own) for source, own in sources)
            shares = [other.total(own) for other, own in layers if other and (other is layer or layer is index.theta)]
            topics = _distinctive(Weights(last, np.sum(shares, axis=0)[last]), layer.usual[last], TOPICS)
        topics = topics.scaled(weight * relevance.feedback_topics * (clustering if layer is index.own_topics else 1))
        return Gains(target, words.scaled(weight), topics, layer, relevance.feedback_smoothing)

    def _layer(self, pair: Pair) -> TopicLayer | None:
        """The collection's own topics if all indexes have some, and otherwise the model's if the scorer uses those."""
        if not self._relevance.feedback_topics:
            return None
        if all(other.index.own_topics for other in self.search.pairs):
            return pair.index.own_topics
        return pair.index.theta if self.search.settings.needs_topics else None


class Gains(Part):
    """What the documents of one index gain. None gains more than `most`, and the `kept` rows gain just that."""

    def __init__(self, pair: Pair, words: Weights, topics: Weights, layer: TopicLayer | None, smoothing: float) -> None:
        self._pair, self._index, self._words, self._topics = pair, pair.index, words, topics
        self._word_scales = 1 / (smoothing * pair.index.probabilities(words.ids))
        self._lifts = Lifts(pair.index.forward, words, self._word_scales)
        self._layer = layer if topics.size else None
        self._topic_scales = 1 / (smoothing * self._layer.usual[topics.ids]) if self._layer else np.empty(0)
        self.kept, self.most = np.empty(0, np.int64), np.float32(np.inf)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        gains = self._lifts.of(rows)
        if self._layer:
            gains += self._layer.lifts(rows, self._topics, self._topic_scales)
        np.minimum(gains, self.most, out=gains)
        for row in self.kept:
            gains[rows == row] = self.most
        return gains

    def nominate(self) -> list[Nomination]:
        shares = champions.COUNT / (champions.LENGTH * self._index.mean_length)
        nominations = [Nomination.each(self._index.champions, self._words, self._word_scales, shares)]
        if self._layer:
            topics = Weights(self._topics.ids - self._layer.last, self._topics.values)
            nominations.append(Nomination.each(self._layer.champions, topics, self._topic_scales, champions.SHARE))
        return nominations

    def explain(self, row: int) -> list[TermExplanation]:
        gain = self.scores(np.array([row]))[0]
        return [TermExplanation.named("feedback", gain, self._pair.held(self._words, row, 5))]


def _words(source: Pair, documents: Weights, target: Pair) -> Weights:
    """Σ_d weight·P(t|d) over documents of `source`, in the terms of `target`."""
    index = source.index
    tokens = index.forward.tokens(documents.ids)
    shares = (documents.values / np.maximum(tokens.lengths, 1)).repeat(tokens.lengths)
    words = Weights.total([Weights.of(tokens.ids, shares)])
    if source is target:
        return words
    way = index.language, target.index.language
    if target.model and way in target.model.lexicons:
        known = Weights.of(index.model_terms[words.ids], words.values).where(index.model_terms[words.ids] >= 0)
        return known.through(target.model.lexicons[way]).through(target.model_to_index)
    ids = target.index.vocabulary.find(index.vocabulary.take(words.ids))
    return Weights(ids, words.values).where(ids >= 0)


def _distinctive(relevant: Weights, usual: np.ndarray, count: int) -> Weights:
    above = (relevant.values > usual) & (usual > 0)
    relevant = relevant.where(above)
    return relevant.scaled(np.log(relevant.values / usual[above])).top(count).normalized()
