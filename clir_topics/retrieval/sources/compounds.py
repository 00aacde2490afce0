"""Long words that hold a translation, as "paginanummer" holds "pagina"."""

from collections.abc import Iterator

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.aligned import Aligned
from clir_topics.retrieval.sources.base import MAIN, Source
from clir_topics.retrieval.sources.listed import Listed

# A letter stands in two overlapping pairs, and half the time as part of a longer word.
LETTER = 0.25


class Compounds(Source):
    name = "compounds"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        """Terms that hold one of the likeliest translations, or the word itself."""
        pair, parts = self.pair, {term.term: 1.0}
        for dictionary in pair.dictionaries:
            listed = dictionary.translations(term.term).top(MAIN)
            parts |= {dictionary.phrases[i].replace(" ", ""): weight for i, weight in zip(*listed, strict=True)}
        if pair.words:
            learned = pair.part(Aligned).both_ways(term.term).top(MAIN)
            parts |= {pair.words.terms[i]: weight for i, weight in zip(*learned, strict=True)}
        places, values = Weights.total([pair.spellings.containing(parts), *self._holding_letters(term)])
        return Weights.total([Weights(self.index.common_terms[0][places], values), self._of_letters(term)])

    def _of_letters(self, term: QueryTerm) -> Weights:
        """Nor is it a term of the query: an unlisted pair may hold two such words."""
        letters = term._replace(phrases=tuple(term.word) if term.run else (), run="")
        return self.pair.part(Listed).said(letters).scaled(LETTER)

    def _holding_letters(self, term: QueryTerm) -> Iterator[Weights]:
        """A word of one unspaced letter is no term. It shows in the two pairs that it makes with its neighbours."""
        for dictionary in self.pair.dictionaries:
            for i, weight in zip(*dictionary.likelihoods(term.term), strict=True):
                if len(letter := dictionary.phrases[i]) == 1 and letter in self.pair.unspaced.letters:
                    places = self.pair.unspaced.holding(letter)
                    yield Weights(places, np.full(len(places), weight * LETTER))
