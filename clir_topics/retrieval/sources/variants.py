"""Other forms of a translation, which the documents' stemmer left apart: "définitoire" beside "définition"."""

from functools import cached_property

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.lexicon.relatives import Relatives
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.aligned import Aligned
from clir_topics.retrieval.sources.base import MAIN, MOST_GUESSES, Source
from clir_topics.retrieval.sources.listed import Listed


class Variants(Source):
    name = "variants"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        """Terms that begin like one of the main translations."""
        index, known = self.index, Weights.total(self.pair.part(kind).clues(term) for kind in (Aligned, Listed))
        main = known.where(Weights.ranked(known.values * np.sqrt(index.term_counts[known.ids]), MAIN))
        spellings = dict(zip(index.vocabulary.take(main.ids), np.minimum(main.values, 1).tolist(), strict=True))
        places, values = Weights.total([self._terms.alike(spellings)])
        return Weights(index.common_terms[0][places], values).top(MOST_GUESSES)

    @cached_property
    def _terms(self) -> Relatives:
        return Relatives(self.index.common_terms[1])
