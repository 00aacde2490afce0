"""The one formula behind every scorer but Lucene's. For query term q and document d,

    P(q|d) = (1 - background)·(λ·Σ_t P(q|t)·P(t|d) + (1 - λ)·Σ_k φ[k,q]·θ[d,k]) + background·P(q) + floor

and a document's score is Σ_q weight(q)·log P(q|d), plus a prior on its length. `words` and `weighing` give P(q|t),
`documents` P(t|d) and `topical` the sum over topics. Words or topics that do not know q give FLOOR instead.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.retrieval.documents import DocumentModels
from clir_topics.retrieval.query import Query, QueryTerm
from clir_topics.retrieval.settings import Settings
from clir_topics.retrieval.topical import TopicEvidence
from clir_topics.retrieval.weighing import WordWeigher

FLOOR = 1e-9


class Evidence(NamedTuple):
    """All that is known of one query term: each source's terms, their sum, and its row in the topics or -1."""

    sources: dict[str, Weights]
    words: Weights
    topic_row: int

    @property
    def is_empty(self) -> bool:
        return not self.sources and self.topic_row < 0


class Mixture:
    """Scores every document of one index."""

    def __init__(self, weigher: WordWeigher, topics: TopicEvidence, settings: Settings) -> None:
        self._weigher, self.topics, self.settings = weigher, topics, settings
        self.words, self.index = weigher.words, weigher.words.index
        self.documents = DocumentModels(self.index, settings.mu, settings.lead)
        # LSA gives no probabilities to mix, so it either scores alone or not at all.
        self.lambda_ = settings.lambda_ if topics.is_probabilistic else float(settings.lambda_ > 0)
        self.word_weight = (1 - settings.background) * self.lambda_
        self.topic_weight = (1 - settings.background) * (1 - self.lambda_)
        self.evidence = lru_cache(100_000)(self._evidence)

    def scores(self, query: Query) -> np.ndarray:
        """log P(query|d), with the prior. For LSA without words, the cosine."""
        if not (self.lambda_ or self.topics.is_probabilistic):
            cosines = self.topics.cosines((term.term, count) for term, count in query.items())
            return np.zeros(len(self.index), np.float32) if cosines is None else cosines
        scores = np.float32(self.settings.length_prior * np.sqrt(query.total())) * self._log_lengths
        for term, weight in zip(query, self._weighted(query), strict=True):
            logarithms = np.log(probabilities := self.probabilities(term), out=probabilities)
            logarithms *= weight
            scores += logarithms
        return scores

    def probabilities(self, term: QueryTerm) -> np.ndarray:
        """P(q|d)."""
        _, words, topic_row = self.evidence(term)
        tolerance = self.settings.tolerance
        totals = self.documents.probabilities(words.scaled(self.word_weight), tolerance, self.constant(term))
        if topic_row >= 0:
            self.topics.add(topic_row, self.topic_weight, totals, tolerance)
        # Unsmoothed evidence can be nought, and one term must not rule a document out.
        return totals if self.documents.mu or self.settings.background else np.maximum(totals, np.float32(FLOOR))

    def constant(self, term: QueryTerm) -> float:
        """The part of P(q|d) that no document changes: the background and the floors."""
        _, words, topic_row = self.evidence(term)
        unknown = self.word_weight * (not words.size) + self.topic_weight * (topic_row < 0)
        return self.settings.background * self.words.in_language(term) + self.settings.floor + FLOOR * unknown

    def _evidence(self, term: QueryTerm) -> Evidence:
        sources = self._weigher.weights(term, self.settings) if self.word_weight else {}
        topic_row = self.topics.row(term.term) if self.topic_weight else -1
        return Evidence(sources, Weights.total(sources.values()), topic_row)

    def _weighted(self, query: Query) -> np.ndarray:
        """Each term's count, shifted towards terms that recur within a document: those say what it is about."""
        counts = np.array(list(query.values()), np.float32)
        if not (self.settings.burstiness and query):
            return counts
        weights = counts * self.words.burstiness(query) ** self.settings.burstiness
        return (weights * counts.sum() / weights.sum()).astype(np.float32)

    @cached_property
    def inverse_lengths(self) -> np.ndarray:
        return 1 / np.maximum(self.index.lengths, 1).astype(np.float32)

    @cached_property
    def _log_lengths(self) -> np.ndarray:
        """Relative to the average document, so that indexes stay comparable."""
        lengths = self.documents.lengths + 1
        return np.log(lengths / lengths.mean())
