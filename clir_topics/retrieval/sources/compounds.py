"""Long words that hold a translation, as "paginanummer" holds "pagina"."""

from clir_topics.lexicon import Weights
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.aligned import Aligned
from clir_topics.retrieval.sources.base import Source, novelty

PARTS = 3
HALF_KNOWN = 3


class Compounds(Source):
    name = "compounds"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        """Terms that hold one of the likeliest translations, or the word itself."""
        pair, parts = self.pair, {term.term: 0.25}
        for dictionary in pair.dictionaries:
            listed = dictionary.translations(term.term).top(PARTS)
            parts |= {dictionary.phrases[i].replace(" ", ""): weight for i, weight in zip(*listed, strict=True)}
        if pair.words:
            learned = pair.part(Aligned).both_ways(term.term).top(PARTS)
            parts |= {pair.words.terms[i]: weight for i, weight in zip(*learned, strict=True)}
        found = (pair.spellings.containing(part).scaled(weight) for part, weight in parts.items() if weight > 0.05)
        places, values = Weights.total(found)
        return Weights(self.index.common_terms[0][places], values)

    def trusted(self, term: QueryTerm) -> Weights:
        terms = self.said(term)
        return terms.scaled(novelty(self.pair.seen(terms.ids), HALF_KNOWN))
