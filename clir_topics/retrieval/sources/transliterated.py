"""Names and loans, spelled in the documents' language as the user's dictionaries and model spell others."""

from functools import cached_property

from clir_topics.lexicon import Weights
from clir_topics.lexicon.name_pairs import name_pairs
from clir_topics.lexicon.transliteration import Transliterator
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import Source, novelty


class Transliterated(Source):
    name = "transliterated"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        """The spellings of the word or else of its stem. One of several terms is shared out, most to the rarest."""
        spell, common = self._transliterator.spellings, self.index.common_terms[0]
        spellings = spell(term.word) or (spell(term.term) if term.term != term.word else [])
        chains = ((common[places], probability) for places, probability in spellings)
        return Weights.total(Weights(ids, 1 / self.index.term_counts[ids]).normalized().scaled(p) for ids, p in chains)

    def trusted(self, term: QueryTerm) -> Weights:
        """Only for words that no dictionary lists and that training saw seldom."""
        trust = novelty(self.language.seen(term.term))
        return Weights.of() if term.phrases or trust < 0.5 else self.said(term).scaled(trust)

    @cached_property
    def _transliterator(self) -> Transliterator:
        pair, unspaced = self.pair, self.pair.unspaced.letters
        pairs = name_pairs(pair.dictionaries, pair.model, (self.language.code, self.index.language), unspaced)
        return Transliterator(pairs, self.index.common_terms[1], unspaced)
