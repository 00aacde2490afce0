"""The table that training learned from aligned text."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from clir_topics.lexicon import Weights
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import REMEMBERED_TERMS, Source


class Aligned(Source):
    name = "aligned"
    serves_one_language = False

    def __init__(self, pair: Pair) -> None:
        super().__init__(pair)
        self._tables = pair.model.lexicons if pair.model else {}
        self._way = self.language.code, self.index.language
        self.both_ways = lru_cache(REMEMBERED_TERMS)(lambda term: self._both_ways({term: 1}))

    def translations(self, term: QueryTerm) -> Weights:
        if self._way not in self._tables:
            return Weights.of()
        return self._in_index(Weights.row(self._likelihoods, self.language.word(term.term)))

    def clues(self, term: QueryTerm) -> Weights:
        return self._in_index(self.both_ways(term.term))

    def of_words(self, terms: Mapping[str, float]) -> Weights:
        """The weighted sum of the clues to these terms of the query language."""
        return self._in_index(self._both_ways(terms))

    def _both_ways(self, terms: Mapping[str, float]) -> Weights:
        """Over the model's words: the mean of P(q|t) as learned, and as Bayes' rule gives it from P(t|q)."""
        source, target = self.language.vocabulary, self.pair.words
        if source is None or target is None or self._way not in self._tables:
            return Weights.of()
        words = Weights.of(ids := source.ids(terms), list(terms.values())).where(ids >= 0)
        joint = words.scaled((source.counts[words.ids] + 0.5) / self.language.size).through(self._tables[self._way])
        inverted = joint.scaled(self.pair.size / (target.counts[joint.ids] + 0.5))
        ids, sums = Weights.total([words.through(self._likelihoods), inverted])
        return Weights(ids, np.minimum(sums / 2, 1))

    def _in_index(self, words: Weights) -> Weights:
        return words.through(self.pair.model_to_index) if words.size else words

    @cached_property
    def _likelihoods(self) -> sparse.csr_array:
        return self._tables[self._way[::-1]].T.tocsr()
