"""How far each source of words is believed for a query term: all of them blended, or the first that knows it."""

from functools import lru_cache

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.settings import Settings
from clir_topics.retrieval.words import WordEvidence

SOURCES = ("shared", "aligned", "induced", "dictionary", "cognates", "compounds")

# A word that training saw this often is half known, and the source then counts half as much for it.
HALF_KNOWN_SPELLING = 25
HALF_KNOWN_DICTIONARY = 10
HALF_KNOWN_COMPOUND = 3
LEAST_TRUST_SHARED = 0.2


class WordWeigher:
    """It remembers what it looks up, which no setting changes, so `tune` tries new weights cheaply."""

    def __init__(self, words: WordEvidence) -> None:
        self.words = words
        self._said = lru_cache(200_000)(lambda source, term: getattr(words, source)(term))
        self._trusted = lru_cache(200_000)(self._trust)

    def weights(self, term: QueryTerm, settings: Settings) -> dict[str, Weights]:
        """The weighted evidence of each source that has any."""
        in_use = [source for source in SOURCES if getattr(settings, source)]
        if not settings.blend:
            found = self._backed_off(term, in_use)
        elif self.words.is_monolingual:  # a word is then its own translation, beyond doubt
            return self._backed_off(term, ["shared"])
        else:
            found = {source: self._trusted(source, term) for source in in_use}
        return {source: terms.scaled(getattr(settings, source)) for source, terms in found.items() if terms.size}

    def _backed_off(self, term: QueryTerm, in_use: list[str]) -> dict[str, Weights]:
        """PSQ translates if it can. The tutorial's scorers translate only the words that the index lacks."""
        psq, tutorial = (["aligned", "dictionary"], ["shared"]), (["shared"], ["dictionary"], ["induced"])
        for level in psq if "aligned" in in_use else tutorial:
            if knowing := [source for source in level if source in in_use and self._said(source, term).size]:
                return {source: self._said(source, term).scaled(1 / len(knowing)) for source in knowing}
        return {}

    def _trust(self, source: str, term: QueryTerm) -> Weights:
        """Where training saw both words often, the aligned lexicon has had its say and a guess adds only noise."""
        if source == "aligned":
            return self.words.aligned_both_ways(term)
        terms = getattr(self.words, source)(term)
        own, other = self.words.seen(term), self.words.terms_seen[terms.ids]
        own_spelling, other_spelling = (_novelty(own, HALF_KNOWN_SPELLING), _novelty(other, HALF_KNOWN_SPELLING))
        match source:
            case "shared":
                return terms.scaled(LEAST_TRUST_SHARED + (own_spelling + other_spelling) / 2)
            case "cognates":
                return terms.scaled(np.sqrt(own_spelling * other_spelling))
            case "compounds":
                return terms.scaled(_novelty(other, HALF_KNOWN_COMPOUND))
            case "dictionary":
                wanted = terms.scaled(np.maximum(_novelty(own, HALF_KNOWN_DICTIONARY), self._foreignness(terms.ids)))
                ids, lacking = Weights.total([wanted, self._trusted("aligned", term).scaled(-1)])
                return Weights(ids, lacking).where(lacking > 0)
        return terms

    def _foreignness(self, terms: np.ndarray) -> np.ndarray:
        """Near 1 for terms that the collection uses far more than training did, as in another domain."""
        index = self.words.index
        in_collection = index.term_counts[terms] / index.lengths.sum(dtype=np.int64)
        return np.maximum(1 - self.words.terms_in_training[terms] / in_collection, 0) ** 3


def _novelty(seen: int | np.ndarray, half: float) -> float | np.ndarray:
    """1 for a word that training never saw, falling towards 0."""
    return half / (half + seen)
