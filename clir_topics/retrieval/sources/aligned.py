"""The table that training learned from aligned text."""

from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from clir_topics.lexicon import Weights
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import REMEMBERED_TERMS, Source

# A power under 1 lifts the lesser translations, which EM underrates.
FLATTENING = 0.85


class Aligned(Source):
    name = "aligned"
    serves_one_language = False

    def __init__(self, pair: Pair) -> None:
        super().__init__(pair)
        self._tables = pair.model.lexicons if pair.model else {}
        self._way = self.language.code, self.index.language
        self.both_ways = lru_cache(REMEMBERED_TERMS)(self._both_ways)

    def translations(self, term: QueryTerm) -> Weights:
        return self._in_index(self._learned(term.term))

    def trusted(self, term: QueryTerm) -> Weights:
        return self._in_index(self.both_ways(term.term))

    def _learned(self, term: str) -> Weights:
        """P(q|t) over the model's words."""
        return Weights.row(self._likelihoods, self.language.word(term)) if self._way in self._tables else Weights.of()

    def _both_ways(self, term: str) -> Weights:
        """The mean of P(q|t) as learned, and as Bayes' rule gives it from the other direction's table."""
        words, word = self.pair.words, self.language.word(term)
        if words is None or word < 0 or self._way not in self._tables:
            return Weights.of()
        forward, usual = Weights.row(self._tables[self._way], word), self.language.probability(term) or 0
        inverted = forward.scaled(usual * self.pair.size / (words.counts[forward.ids] + 0.5))
        ids, sums = Weights.total([self._learned(term), inverted])
        return Weights(ids, np.minimum(sums / 2, 1) ** FLATTENING)

    def _in_index(self, words: Weights) -> Weights:
        return words.through(self.pair.model_to_index) if words.size else words

    @cached_property
    def _likelihoods(self) -> sparse.csr_array:
        return self._tables[self._way[::-1]].T.tocsr()
