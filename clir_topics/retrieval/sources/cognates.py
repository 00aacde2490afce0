"""Words that the two languages spell nearly alike."""

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import Source, novelty


class Cognates(Source):
    name = "cognates"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        """Terms spelled like the query word or like its stem, whichever is nearer."""
        places, values = self.pair.spellings.alike(*{term.term, term.word})
        return Weights(self.index.common_terms[0][places], values)

    def trusted(self, term: QueryTerm) -> Weights:
        """Squared, since a faint likeness is mostly chance, above all after romanisation."""
        terms = self.said(term)
        return terms.scaled(
            terms.values * np.sqrt(novelty(self.language.seen(term.term)) * novelty(self.pair.seen(terms.ids)))
        )
