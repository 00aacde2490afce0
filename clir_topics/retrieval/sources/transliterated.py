"""Names and loans, spelled in the documents' language as the user's dictionaries and model spell others."""

from functools import cached_property

from clir_topics.lexicon import Weights
from clir_topics.lexicon.name_pairs import name_pairs
from clir_topics.lexicon.transliteration import Transliterator
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import Source


class Transliterated(Source):
    name = "transliterated"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        """The spellings of the word or else of its stem. One of several terms is shared out, most to the rarest."""
        spell, common = self._transliterator.spellings, self.index.common_terms[0]
        if term.run:
            spellings = spell(self._transliterator.name_around(term.word, term.run))
        else:
            spellings = spell(term.word, term.has_capital) or spell(term.term, term.has_capital)
        chains = ((common[places], probability) for places, probability in spellings)
        return Weights.total(Weights(ids, 1 / self.index.term_counts[ids]).normalized().scaled(p) for ids, p in chains)

    def clues(self, term: QueryTerm) -> Weights:
        return self.said(term) if self.pair.is_new(term) else Weights.of()

    @cached_property
    def _transliterator(self) -> Transliterator:
        pair, unspaced = self.pair, self.pair.unspaced.letters
        pairs = name_pairs(pair.dictionaries, pair.model, (self.language.code, self.index.language), unspaced)
        return Transliterator(pairs, self.index.common_terms[1], unspaced)
