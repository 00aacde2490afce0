"""The likelihood mixture, behind `fused`, `psq` and the tutorial's scorers. For query term q and document d,

    P(q|d) = (1 - background)·(λ·Σ_t P(q|t)·P(t|d) + (1 - λ)·Σ_k φ[k,q]·θ[d,k]) + background·P(q) + floor
    P(t|d) = (tf + μ·P(t|C)) / (|d| + μ)

and a document's score is Σ_q weight(q)·log P(q|d), plus a prior on its length. The sources give P(q|t), and `topical`
φ. Words or topics that do not know q give FLOOR instead.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np

from clir_topics.index.forward import MOST_TERMS, OPENING, WeightedCounts
from clir_topics.lexicon import Weights
from clir_topics.models.simd import LANES
from clir_topics.retrieval.candidates import Nomination
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.parameters import FACTORS, Parameters, Share, Tried, Weight
from clir_topics.retrieval.query import QueryTerm, Reading
from clir_topics.retrieval.scorers.base import Evidence, Scorer, Search, TermExplanation
from clir_topics.retrieval.scorers.nominator import Nominator
from clir_topics.retrieval.summed import Summed
from clir_topics.retrieval.topical import ModelTopics
from clir_topics.retrieval.weighing import Weighing

FLOOR = 1e-9
_SHOWN = 3
_OPENINGS = np.concatenate([[0], OPENING.cumsum()]).astype(np.float32)


@dataclass(frozen=True)
class Mixture(Parameters):
    lambda_: Annotated[Share, Tried(among=(0.3, 0.5, 0.7, 0.9))] = 1
    """The weight of words against topics."""
    mu: Annotated[Weight, Tried(times=(0.03, 0.1, 0.3, 3))] = 1000
    """Dirichlet smoothing."""
    background: Annotated[Share, Tried(among=(0.01, 0.1, 0.3))] = 0
    """The weight of the term's probability in the query language."""
    floor: Share = 0
    """Added to every probability, so that no rare term outweighs all the others."""
    lead: Annotated[Weight, Tried(times=FACTORS)] = 0
    """Extra occurrences granted to a document's first word, fading over the next ones."""
    length_prior: Annotated[Weight, Tried(times=FACTORS)] = 0
    """How much a longer document is favoured."""
    tolerance: Weight = 0
    """A translation this much weaker than the term's smoothing counts as the same for every document."""

    def idle(self) -> Collection[str]:
        return () if self.lambda_ else ("mu", "lead", "tolerance", "sources")


class Column(NamedTuple):
    """P(q|d) = (Σ_t words·tf + smoothing) / (|d| + μ) + topics·θ[d] + constant. `sources` add up to the words."""

    sources: Mapping[str, Weights]
    words: Weights
    smoothing: float
    topics: np.ndarray | None
    constant: float


class Likelihood(Scorer):
    parameters = (Mixture, Weighing)

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._models = [DocumentModels(pair, search) for pair in search.pairs]
        self._weighing = search.settings.part(Weighing)

    def evidence(self, query: Sequence[Reading], index: int) -> list[Evidence]:
        columns = {term: self._models[index].column(term) for term in query[index].terms}
        return [Evidence(term.word, own.sources, own.topics is not None) for term, own in columns.items()]

    def prepare(self, query: Sequence[Reading]) -> Summed:
        parts = [
            QueryLikelihood(models, self._weighing.weights(reading, models.pair))
            for models, reading in zip(self._models, query, strict=True)
        ]
        known = any(column.sources or column.topics is not None for part in parts for column in part.columns)
        return Summed.of(self.search, parts, known, parts[0].length)


class DocumentModels:
    """The language models of one index's documents."""

    def __init__(self, pair: Pair, search: Search) -> None:
        self.pair, self.index, self._settings = pair, pair.index, search.settings
        self.mixture = mixture = search.settings.part(Mixture)
        self.lead = mixture.lead * self.index.has_order
        self.topics = pair.part(ModelTopics) if mixture.lambda_ < 1 else None
        self.word_weight = (1 - mixture.background) * mixture.lambda_
        self.topic_weight = (1 - mixture.background) * (1 - mixture.lambda_)
        self.column, self.nominator = lru_cache(10_000)(self._column), Nominator(self)

    def lengths(self, words: np.ndarray) -> np.ndarray:
        """With the extra occurrences of the first words."""
        lengths = words.astype(np.float32)
        if self.lead:
            lengths += np.float32(self.lead) * _OPENINGS.take(words.astype(np.int64), mode="clip")
        return lengths

    def _column(self, term: QueryTerm) -> Column:
        mixture, settings = self.mixture, self._settings
        sources = settings.preset.sources.evidence(self.pair, term, settings.values) if self.word_weight else {}
        if term.is_translated:
            sources = {"translated": self.pair.weights([term.term])}
        words = Weights.total(sources.values()).scaled(self.word_weight)
        usual = words.values * self.index.probabilities(words.ids)
        vector = self.topics.vector(term.term) if self.topics else None
        in_language = self.pair.language.probability(term.term)
        if in_language is None:
            in_language = usual.sum() / (self.word_weight or 1)
        # Of a translation too weak to be worth looking for, P(t|C) stands in for P(t|d).
        least = mixture.tolerance * mixture.mu * usual.sum()
        if words.size > MOST_TERMS:
            least = max(least, np.partition(words.values, -MOST_TERMS - 1)[-MOST_TERMS - 1])
        strong = words.values > least
        unknown = self.word_weight * (not words.size) + self.topic_weight * (vector is None)
        constant = mixture.background * in_language + mixture.floor + FLOOR * unknown + usual @ ~strong
        topics = None if vector is None else vector * np.float32(self.topic_weight)
        smoothing = mixture.mu * (usual @ strong)
        # Unsmoothed evidence can be nought, and one term must not rule a document out.
        return Column(
            sources, words.where(strong), smoothing, topics, constant or FLOOR * (not smoothing and vector is None)
        )


class QueryLikelihood:
    """log P(query|d) on one index, with the prior."""

    def __init__(self, models: DocumentModels, weights: Mapping[QueryTerm, float]) -> None:
        self._models, self._index, self._terms = models, models.index, list(weights)
        self.columns, self.length = list(map(models.column, weights)), sum(weights.values())
        self._weights = np.array(list(weights.values()), np.float32)
        self._groups = [_Group(models, self.columns[start : start + LANES]) for start in range(0, len(weights), LANES)]

    def scores(self, rows: np.ndarray) -> np.ndarray:
        lengths = self._models.lengths(self._index.lengths[rows])
        scores = self._prior(lengths)
        logarithms = (row for group in self._groups for row in np.log(group.probabilities(rows, lengths)))
        for weight, logarithm in zip(self._weights, logarithms, strict=True):
            scores += weight * logarithm
        return scores

    def baseline(self, lengths: np.ndarray) -> np.ndarray:
        lengths = self._models.lengths(lengths)
        return self._prior(lengths) + self._models.nominator.unmatched(self._terms, self._weights, lengths)

    def nominate(self) -> list[Nomination]:
        return self._models.nominator.nominate(self._terms, self._weights)

    def explain(self, row: int) -> list[TermExplanation]:
        rows = np.array([row])
        lengths = self._models.lengths(self._index.lengths[rows])
        probabilities = [p for group in self._groups for p in group.probabilities(rows, lengths)[:, 0].tolist()]
        parts = [
            TermExplanation(term.word, p, *self._explain_term(column, rows, lengths), float(weight * np.log(p)))
            for term, column, weight, p in zip(self._terms, self.columns, self._weights, probabilities, strict=True)
        ]
        prior = [TermExplanation.named("length", self._prior(lengths)[0])] * bool(self._models.mixture.length_prior)
        return parts + prior

    def _explain_term(
        self, column: Column, rows: np.ndarray, lengths: np.ndarray
    ) -> tuple[dict[str, float], list[tuple[str, float]], list[tuple[int, list[str]]]]:
        """Each source's share, the document's words that matched, and the topics that added most."""
        models, alone = self._models, {}
        for name, terms in column.sources.items():
            terms = terms.where(np.isin(terms.ids, column.words.ids)).scaled(models.word_weight)
            smoothing = models.mixture.mu * terms.values @ self._index.probabilities(terms.ids)
            alone[name] = Column({}, terms, smoothing, None, 0)
        alone["topics"] = Column({}, Weights.of(), 0, column.topics, 0)
        parts = {name: float(_Group(models, [own]).probabilities(rows, lengths)[0, 0]) for name, own in alone.items()}
        parts["background"] = column.constant
        shares = {
            name: part / sum(parts.values()) for name, part in sorted(parts.items(), key=lambda item: -item[1]) if part
        }
        words = Weights.total(column.sources.values())
        present = words.where(np.isin(words.ids, self._index.forward.tokens(rows).ids)).top(_SHOWN)
        topics = []
        if models.topics and column.topics is not None:
            layer = models.topics.layer
            added = (layer.total(Weights.of(rows, [1])) * column.topics)[layer.last : -1]
            most = Weights.of(np.arange(len(added)), added).where(added > 0.1 * added.sum()).top(2)
            topics = [(topic, models.topics.first_words(topic)) for topic in most.ids.tolist()]
        return shares, models.pair.spelled(present), topics

    def _prior(self, lengths: np.ndarray) -> np.ndarray:
        """Relative to the average document, so that indexes stay comparable."""
        usual = self._models.lengths(np.array([self._index.mean_length]))
        return np.float32(self._models.mixture.length_prior * self.length**0.5) * np.log((lengths + 1) / (usual + 1))


class _Group:
    """As many query terms as one pass over a document serves."""

    def __init__(self, models: DocumentModels, columns: Sequence[Column]) -> None:
        self._models, self._size = models, len(columns)
        self._smoothing, self._constant = np.array([(c.smoothing, c.constant) for c in columns], np.float32).T[
            :, :, None
        ]
        self._counts = WeightedCounts(models.index.forward, [c.words for c in columns]) if models.word_weight else None
        if models.topics:
            self._vectors = np.zeros((len(models.topics.layer.usual), LANES), np.float32)
            for lane, column in enumerate(columns):
                if column.topics is not None:
                    self._vectors[:, lane] = column.topics

    def probabilities(self, rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """P(q|d): terms by rows."""
        models = self._models
        probabilities = np.broadcast_to(self._constant, (self._size, len(rows)))
        if self._counts:
            counts = self._counts.of(rows, models.lead)[0]
            probabilities = probabilities + (counts + self._smoothing) / np.maximum(lengths + models.mixture.mu, 1e-3)
        if models.topics:
            probabilities = probabilities + models.topics.layer.products(rows, self._vectors, self._size)
        return probabilities
