"""The likelihood mixture, behind `fused`, `psq` and the tutorial's scorers. For query term q and document d,

    P(q|d) = (1 - background)·(λ·Σ_t P(q|t)·P(t|d) + (1 - λ)·Σ_k φ[k,q]·θ[d,k]) + background·P(q) + floor
    P(t|d) = (tf + μ·P(t|C)) / (|d| + μ)
    score(d) = Σ_q weight(q)·((1 - passage)·log P(q|d) + passage·log P(q|best passage of d)) + a prior on d's length

The sources give P(q|t), `topical` φ and `weighing` the weights. Words or topics that do not know q give FLOOR instead.
A passage's words are smoothed with P(q|d)'s mean over the collection. Where `fused` ranks several languages,
both probabilities are divided by that mean, since trusted translations are on another scale than the word itself.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from clir_topics.index.forward import MOST_TERMS, OPENING, STRIDE, WeightedCounts
from clir_topics.lexicon import Weights
from clir_topics.models.simd import LANES
from clir_topics.retrieval.candidates import Nomination
from clir_topics.retrieval.fitted import FITTED
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.parameters import FACTORS, Parameters, Share, Tried, Weight
from clir_topics.retrieval.query import QueryTerm, Reading
from clir_topics.retrieval.scorers.base import Evidence, Scorer, Search, TermExplanation
from clir_topics.retrieval.scorers.nominator import Nominator
from clir_topics.retrieval.summed import Part, Summed
from clir_topics.retrieval.topical import CollectionTopics, ModelTopics
from clir_topics.retrieval.weighing import Weighing, burstiness

FLOOR = 1e-9
_SHOWN = 3
_OPENINGS = np.concatenate([[0], OPENING.cumsum()]).astype(np.float32)


@dataclass(frozen=True)
class Mixture(Parameters):
    lambda_: Annotated[Share, Tried(among=(0.3, 0.5, 0.7, 0.9))] = 1
    """The weight of words against topics."""
    collection_topics: bool = False
    """Whether the topics are the collection's own, or the model's."""
    mu: Annotated[Weight, Tried(times=(0.03, 0.1, 0.3, 3))] = 1000
    """Dirichlet smoothing."""
    background: Annotated[Share, Tried(among=(0.01, 0.1, 0.3))] = 0
    """The weight of the term's probability in the query language."""
    floor: Share = 0
    """Added to every probability, so that no rare term outweighs all the others."""
    lead: Annotated[Weight, Tried(times=FACTORS)] = 0
    """Extra occurrences granted to a document's first word, fading over the next ones."""
    passage: Annotated[Share, Tried(among=(0, 0.25, 0.75))] = 0
    """The weight of a document's best passage against the whole of it."""
    passage_mu: Annotated[float, Meta(ge=1, le=10**9)] = FITTED["passage_mu"]
    """A passage is smoothed as if by so many more words."""
    length_prior: Annotated[Weight, Tried(among=(0, 0.2, 0.5))] = 0
    """How much a longer document is favoured."""
    tolerance: Weight = 0
    """A translation this much weaker than the term's smoothing counts as the same for every document."""

    def idle(self) -> Collection[str]:
        words = ["mu", "lead", "passage", "passage_mu", "tolerance", *["sources"] * (not self.collection_topics)]
        return () if self.lambda_ else words


class Column(NamedTuple):
    """P(q|d) = (Σ_t words·tf + smoothing) / (|d| + μ) + topics·θ[d] + constant, which on average is `usual`.

    `sources` add up to the words.
    """

    sources: Mapping[str, Weights]
    words: Weights
    smoothing: float
    topics: np.ndarray | None
    constant: float
    usual: float = 1
    burstiness: float = 1


class Likelihood(Scorer):
    parameters = (Mixture, Weighing)

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._models = [DocumentModels(pair, search) for pair in search.pairs]

    def evidence(self, query: Sequence[Reading], index: int) -> list[Evidence]:
        columns = {term: self._models[index].column(term) for term in query[index].terms}
        return [Evidence(term.word, own.sources, own.topics is not None) for term, own in columns.items()]

    def prepare(self, query: Sequence[Reading]) -> Summed:
        parts = [QueryLikelihood(models, reading) for models, reading in zip(self._models, query, strict=True)]
        known = any(column.sources or column.topics is not None for part in parts for column in part.columns)
        return Summed.of(self.search, parts, known, parts[0].main_length)


class DocumentModels:
    """The language models of one index's documents."""

    def __init__(self, pair: Pair, search: Search) -> None:
        self.pair, self.index, self._settings = pair, pair.index, search.settings
        self.sources = search.settings.preset.sources
        self.mixture = mixture = search.settings.part(Mixture)
        self.weighing, ordered = search.settings.part(Weighing), self.index.has_order and mixture.lambda_ > 0
        self.lead, self.passage = mixture.lead * ordered, mixture.passage * ordered
        self.topics: ModelTopics | CollectionTopics | None = None
        if mixture.lambda_ < 1:
            self.topics = pair.part(CollectionTopics) if mixture.collection_topics else pair.part(ModelTopics)
        self.word_weight = (1 - mixture.background) * mixture.lambda_
        self.topic_weight = (1 - mixture.background) * (1 - mixture.lambda_)
        is_trusted = self.sources.adds_up and "sources" not in mixture.idle()
        self.is_relative = is_trusted and len({index.language for index in search.collection.indexes}) > 1
        self.usual_length = self.lengths(np.array([self.index.mean_length])) + 1
        self.column, self.nominator = lru_cache(10_000)(self._column), Nominator(self)

    def lengths(self, words: np.ndarray) -> np.ndarray:
        """With the extra occurrences of the first words."""
        lengths = words.astype(np.float32)
        if self.lead:
            lengths += np.float32(self.lead) * _OPENINGS.take(words.astype(np.int64), mode="clip")
        return lengths

    def _column(self, term: QueryTerm) -> Column:
        mixture = self.mixture
        sources: Mapping[str, Weights] = {}
        if term.is_translated:
            sources = {"translated": own} if (own := self.pair.weights([term.term])).size else {}
        elif self.word_weight or mixture.collection_topics:
            sources = self.sources.evidence(self.pair, term, self._settings.values)
        translations = self.sources.total(sources)
        words = translations.scaled(self.word_weight)
        usual = words.values * self.index.probabilities(words.ids)
        vector = self.topics.vector(term, translations) if self.topics else None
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
        constant = constant or FLOOR * (not smoothing and vector is None)
        mean = (
            constant + usual @ strong + (topics @ self.topics.layer.usual if self.topics and topics is not None else 0)
        )
        bursts = burstiness(self.index, translations) if self.weighing.burstiness else 1
        return Column(sources, words.where(strong), smoothing, topics, constant, mean, bursts)


class QueryLikelihood(Part):
    """log P(query|d) on one index, with the prior."""

    def __init__(self, models: DocumentModels, reading: Reading) -> None:
        weights = models.weighing.weights(
            reading, models.pair.language.code, lambda term: models.column(term).burstiness
        )
        self._models, self._index, self._terms = models, models.index, list(weights)
        self.columns, self.length = list(map(models.column, weights)), sum(weights.values())
        # Feedback and the prior go by the words that count in full: a description does not make a title a long query.
        fields = [field for field in reading.fields if field]
        is_led = len(fields) > 1 and models.weighing.description < 1
        self.main_length = min(self.length, len(set(fields[0]))) if is_led else self.length
        self._weights = np.array(list(weights.values()), np.float32)
        # A passage shows that words stand together, which one word cannot. This counts the words by their weight.
        words = self.length**2 / (self._weights @ self._weights or 1)
        self._passage = passage = float(models.passage * max(1 - 1 / words, 0)) if len(weights) > 1 else 0
        groups = (slice(start, start + LANES) for start in range(0, len(weights), LANES))
        self._groups = [_Group(models, self.columns[own], self._weights[own], passage) for own in groups]

    def scores(self, rows: np.ndarray) -> np.ndarray:
        lengths = self._models.lengths(self._index.lengths[rows])
        return sum((part for group in self._groups for part in group.scores(rows, lengths)), self._prior(lengths))

    def baseline(self, lengths: np.ndarray) -> np.ndarray:
        lengths = self._models.lengths(lengths)
        unmatched = self._models.nominator.unmatched(self._terms, self._weights, lengths)
        return self._prior(lengths) + (1 - self._passage) * unmatched

    def nominate(self) -> list[Nomination]:
        return self._models.nominator.nominate(self._terms, self._weights, self._passage)

    def explain(self, row: int) -> list[TermExplanation]:
        rows = np.array([row])
        lengths = self._models.lengths(self._index.lengths[rows])
        probabilities = [p for group in self._groups for p in group.probabilities(rows, lengths)[0][:, 0].tolist()]
        scores = [score for group in self._groups for score in group.scores(rows, lengths)[:, 0].tolist()]
        parts = [
            TermExplanation(term.word, p, *self._explain_term(column, rows, lengths), score)
            for term, column, p, score in zip(self._terms, self.columns, probabilities, scores, strict=True)
        ]
        prior = [TermExplanation.named("length", self._prior(lengths)[0])] * bool(self._models.mixture.length_prior)
        return parts + prior

    def _explain_term(
        self, column: Column, rows: np.ndarray, lengths: np.ndarray
    ) -> tuple[dict[str, float], list[tuple[str, float]], list[tuple[int, list[str]]]]:
        """Each source's share, the document's words that matched, and the topics that added most."""
        models, alone = self._models, {}
        sums = Weights.total(column.sources.values())
        for name, terms in column.sources.items():
            terms = terms.where(np.isin(terms.ids, column.words.ids))
            whole = column.words.values[column.words.ids.searchsorted(terms.ids)]
            terms = terms.scaled(whole / sums.values[sums.ids.searchsorted(terms.ids)])
            smoothing = models.mixture.mu * terms.values @ self._index.probabilities(terms.ids)
            alone[name] = Column({}, terms, smoothing, None, 0)
        alone["topics"] = Column({}, Weights.of(), 0, column.topics, 0)
        group = _Group(models, list(alone.values()), np.ones(len(alone), np.float32), 0)
        parts = dict(zip(alone, group.probabilities(rows, lengths)[0][:, 0].tolist(), strict=True))
        parts["background"] = column.constant
        shares = {
            name: part / sum(parts.values()) for name, part in sorted(parts.items(), key=lambda item: -item[1]) if part
        }
        topics = []
        if models.topics and column.topics is not None:
            layer = models.topics.layer
            added = (layer.total(Weights.of(rows, [1])) * column.topics)[layer.last : -1]
            most = Weights.of(np.arange(len(added)), added).where(added > 0.1 * added.sum()).top(2)
            topics = [(topic, models.topics.first_words(topic)) for topic in most.ids.tolist()]
        return shares, models.pair.held(models.sources.total(column.sources), rows[0], _SHOWN), topics

    def _prior(self, lengths: np.ndarray) -> np.ndarray:
        """Relative to the average document, so that indexes stay comparable."""
        weight = self._models.mixture.length_prior * self.main_length**0.5
        return np.float32(weight) * np.log((lengths + 1) / self._models.usual_length)


class _Group:
    """As many query terms as one pass over a document serves. They share their best passage."""

    def __init__(self, models: DocumentModels, columns: Sequence[Column], weights: np.ndarray, passage: float) -> None:
        self._models, self._weights, self._passage = models, weights[:, None], passage
        constants = np.array([(column.smoothing, column.constant, column.usual) for column in columns], float)
        self._offsets = (weights * np.log(constants[:, 2]) * models.is_relative).astype(np.float32)[:, None]
        constants[:, 2] *= models.mixture.passage_mu
        self._smoothing, self._constant, self._passage_smoothing = constants.T[:, :, None].astype(np.float32)
        self._worth = np.array([weights, 1 / constants[:, 2]])
        self._counts = WeightedCounts(models.index.forward, [c.words for c in columns]) if models.word_weight else None
        if models.topics:
            self._vectors = np.zeros((len(models.topics.layer.usual), LANES), np.float32)
            for lane, column in enumerate(columns):
                if column.topics is not None:
                    self._vectors[:, lane] = column.topics

    def scores(self, rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Terms by rows."""
        whole, best = self.probabilities(rows, lengths)
        logs, passage = np.log(whole), self._passage
        return self._weights * ((1 - passage) * logs + passage * np.log(best) if passage else logs) - self._offsets

    def probabilities(self, rows: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """P(q|d) and, if it is used, P(q|best passage): terms by rows."""
        models = self._models
        whole = best = np.broadcast_to(self._constant, (len(self._weights), len(rows)))
        if self._counts:
            counts, in_passage = self._counts.of(rows, models.lead, self._worth if self._passage else None)
            whole = whole + (counts + self._smoothing) / np.maximum(lengths + models.mixture.mu, 1e-3)
            if self._passage:
                best = (in_passage + self._passage_smoothing) / (2 * STRIDE + models.mixture.passage_mu)
        if models.topics:
            whole = whole + models.topics.layer.products(rows, self._vectors, len(self._weights))
        return whole, best
