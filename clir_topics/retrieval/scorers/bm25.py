"""BM25 over weighted translations: Darwish and Oard's (2003) probabilistic structured queries.

    tf(q, d) = Σ_t P(t|q)·tf(t, d)        df(q) = Σ_t P(t|q)·df(t)
    score = Σ_q log(1 + (N - df + ½) / (df + ½)) · tf / (tf + k1·(1 - b + b·|d| / mean |d|))

The sources give P(q|t), which Bayes' rule turns round with the collection's P(t|C).
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

import numpy as np

from clir_topics.index import champions
from clir_topics.index.forward import MOST_TERMS, WeightedCounts
from clir_topics.lexicon import Weights
from clir_topics.models.simd import LANES
from clir_topics.retrieval.candidates import NOMINATING_TERMS, SATURATION, Nomination
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm, Reading
from clir_topics.retrieval.scorers.base import Evidence, Scorer, Search, TermExplanation
from clir_topics.retrieval.scorers.lucene import Saturation
from clir_topics.retrieval.summed import Part, Summed


class TranslatedBM25(Scorer):
    parameters = (Saturation,)

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._sources = [lru_cache(10_000)(partial(self._turned_round, pair)) for pair in search.pairs]

    def evidence(self, query: Sequence[Reading], index: int) -> list[Evidence]:
        return [Evidence(term.word, self._sources[index](term)) for term in dict.fromkeys(query[index].terms)]

    def prepare(self, query: Sequence[Reading]) -> Summed:
        parts, search = [], self.search
        for number, (pair, reading) in enumerate(zip(search.pairs, query, strict=True)):
            counts = list(Counter(reading.terms).values())
            parts.append(_Saturated(pair, self.evidence(query, number), counts, search.settings.part(Saturation)))
        known = any(own.sources for part in parts for own in part.evidence)
        return Summed.of(search, parts, known, len(query[0].terms))

    def _turned_round(self, pair: Pair, term: QueryTerm) -> Mapping[str, Weights]:
        settings = self.search.settings
        said = settings.preset.sources.evidence(pair, term, settings.values)
        joint = {name: terms.scaled(pair.index.probabilities(terms.ids)) for name, terms in said.items()}
        return {
            name: terms.scaled(1 / sum(own.values.sum() for own in joint.values())) for name, terms in joint.items()
        }


class _Saturated(Part):
    def __init__(self, pair: Pair, evidence: list[Evidence], counts: list[int], saturation: Saturation) -> None:
        self._pair, self._index, self.evidence, self._saturation = pair, pair.index, evidence, saturation
        self._words = [Weights.total(own.sources.values()).top(MOST_TERMS) for own in evidence]
        df = np.array([values @ self._index.document_counts[ids] for ids, values in self._words])
        self._weights = (counts * np.log(1 + (len(self._index) - df + 0.5) / (df + 0.5))).astype(np.float32)
        starts = range(0, len(evidence), LANES)
        self._groups = [WeightedCounts(self._index.forward, self._words[start : start + LANES]) for start in starts]

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return sum(self._by_term(rows), np.zeros(len(rows), np.float32))

    def nominate(self) -> list[Nomination]:
        if not self._words:
            return []
        strongest = [Weights(ids[:NOMINATING_TERMS], values[:NOMINATING_TERMS]) for ids, values in self._words]
        lifts = np.tile(champions.COUNT / self._half(champions.LENGTH), (len(strongest), 1))
        return [Nomination.of(self._index.champions, strongest, self._weights, lifts, SATURATION)]

    def explain(self, row: int) -> list[TermExplanation]:
        parts = []
        for own, words, score in zip(self.evidence, self._words, self._by_term(np.array([row])), strict=True):
            present = self._pair.held(words, row, 3)
            shares = {name: float(terms.values.sum()) for name, terms in own.sources.items()}
            parts.append(TermExplanation(own.word, float("nan"), shares, present, [], float(score[0])))
        return parts

    def _by_term(self, rows: np.ndarray) -> list[np.ndarray]:
        half = self._half(self._index.lengths[rows] / self._index.mean_length)
        counts = (tf for group in self._groups for tf in group.of(rows)[0])
        return [weight * tf / (tf + half) for weight, tf in zip(self._weights, counts, strict=True)]

    def _half(self, relative_lengths: np.ndarray) -> np.ndarray:
        """The count that earns half of a term's weight."""
        k1, b = self._saturation.k1, self._saturation.b
        return np.maximum(k1 * (1 - b + b * relative_lengths), 1e-9).astype(np.float32)
