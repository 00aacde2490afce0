"""Words that the two languages spell nearly alike."""

from clir_topics.lexicon import Weights
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import Source


class Cognates(Source):
    name = "cognates"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        """Terms spelled like the query word or like its stem, whichever is nearer."""
        places, values = self.pair.spellings.near(*dict.fromkeys([term.term, term.word]))
        return Weights(self.index.common_terms[0][places], values)
