"""The likelihood mixture in rough: what a document gains by one translation or one topic of a query term."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from clir_topics.index import champions
from clir_topics.lexicon import Weights
from clir_topics.retrieval.candidates import NOMINATING_TERMS, NOMINATING_TOPICS, Nomination
from clir_topics.retrieval.query import QueryTerm

if TYPE_CHECKING:
    from clir_topics.retrieval.scorers.likelihood import DocumentModels

# After the usual translations come the surest. Most of those are rare, so their lists cost little.
MOST_TRANSLATIONS = 100
# Where no word is looked for, more of a term's topics are.
TOPICS_ALONE = 32
# About how often a term of each kind stands in its document's best passage.
IN_PASSAGE = 0.3 * champions.COUNT**0.5


class _Sketch(NamedTuple):
    """A term's strongest translations and topics. A document without them gets smoothing / (|d| + μ) + rest.

    A passage is smoothed by `in_passage`.
    """

    words: Weights
    topics: Weights
    smoothing: float
    rest: float
    in_passage: float


class Nominator:
    def __init__(self, models: "DocumentModels") -> None:
        self._models, self._index, self._sketch = models, models.index, lru_cache(10_000)(self._sketch_of)

    def unmatched(self, terms: Sequence[QueryTerm], weights: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """The log-likelihood of documents of these lengths that match nothing."""
        smoothing, rest, _ = self._backgrounds(terms)
        return weights @ np.log(smoothing / (lengths + self._models.mixture.mu + 1) + rest)

    def nominate(self, terms: Sequence[QueryTerm], weights: np.ndarray, passage: float) -> list[Nomination]:
        """`passage` is the weight of the best passage against the whole document."""
        if not terms:
            return []
        models, (smoothing, rest, in_passage) = self._models, self._backgrounds(terms)
        words, topics, *_ = zip(*map(self._sketch, terms), strict=True)
        lengths = models.lengths(champions.LENGTH * self._index.mean_length) + models.mixture.mu
        # What one occurrence of a sure translation is, beside what a document without any gets: terms by kinds.
        lifts = (champions.COUNT + models.lead * champions.OPENS) / (smoothing + rest * lengths)
        lifts = lifts ** (1 - passage) * (IN_PASSAGE / in_passage) ** passage
        nominations = [Nomination.of(self._index.champions, words, weights, lifts)]
        if models.topics:
            lifts = champions.SHARE / (smoothing / (self._index.mean_length + models.mixture.mu) + rest)
            nominations.append(Nomination.of(models.topics.layer.champions, topics, weights, (1 - passage) * lifts))
        return nominations

    def _backgrounds(self, terms: Sequence[QueryTerm]) -> np.ndarray:
        """Each term's smoothing, rest and in_passage, as columns."""
        return np.array([self._sketch(term)[2:] for term in terms], np.float32).reshape(-1, 3).T[:, :, None]

    def _sketch_of(self, term: QueryTerm) -> _Sketch:
        column, topics = self._models.column(term), self._models.topics
        words, strongest, rest = column.words, Weights.of(), column.constant + 1e-9
        ranks = words.values.copy()
        ranks[Weights.ranked(ranks * self._index.term_counts[words.ids] ** 0.25, NOMINATING_TERMS)] = np.inf
        words = words.where(Weights.ranked(ranks, MOST_TRANSLATIONS))
        if topics and column.topics is not None:
            layer = topics.layer
            last = column.topics[layer.last : -1] * len(layer.members)
            count = NOMINATING_TOPICS if self._models.word_weight else TOPICS_ALONE
            strongest = Weights.of(np.arange(len(last)), last).top(count)
            rest += max(column.topics @ layer.usual - strongest.values @ layer.usual[layer.last + strongest.ids] / 2, 0)
        return _Sketch(words, strongest, column.smoothing, rest, self._models.mixture.passage_mu * column.usual)
