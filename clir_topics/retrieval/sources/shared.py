"""Words that both languages spell alike: names, numbers, loans."""

from clir_topics.lexicon import Weights
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import Source


class Shared(Source):
    name = "shared"

    def translations(self, term: QueryTerm) -> Weights:
        """The same characters, unless they are a function word of the query language that documents quote."""
        pair, seen = self.pair, self.language.seen(term.term)
        terms = self.clues(term)
        if not pair.is_monolingual and seen > max(self.language.size / 2000, 50):
            return terms.where(10 * pair.seen(terms.ids) / pair.size > seen / self.language.size)
        return terms

    def clues(self, term: QueryTerm) -> Weights:
        return self.pair.weights(term.shared, 1 / max(len(term.shared), 1))
