"""Which of an index's terms stand for a query term, and how strongly: P(q|t), from each of six sources."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from clir_topics.index import TopicIndex
from clir_topics.lexicon import Cognates, Dictionary, Lexicon, Weights
from clir_topics.retrieval.query import Query, QueryTerm
from clir_topics.retrieval.settings import Settings
from clir_topics.training.lexicons import induced_method, model_lexicon

SOURCES = ("shared", "aligned", "induced", "dictionary", "cognates", "compounds")

# A word that training saw this often is half known: its spelling then counts half as much.
HALF_KNOWN = 10
HALF_KNOWN_COMPOUND = 3
HALF_KNOWN_DICTIONARY = 10
LEAST_TRUST = 0.1
LEAST_TRUST_DICTIONARY = 0.1
FLATTENING = 0.85
COMPOUND_PARTS = 3


class WordEvidence:
    """The sources for queries in `language` on one index. It holds no weights, so many settings can share it."""

    def __init__(self, index: TopicIndex, language: str, dictionary: Dictionary | None = None) -> None:
        self.index, self.language, self.dictionary = index, language, dictionary
        self.is_monolingual = language == index.language
        self._own, self._other = (index.model.vocabularies[code] for code in (language, index.language))
        self._seen = np.where(index.model_terms < 0, 0, self._other.counts[index.model_terms])
        self._own_total, self._other_total = self._own.counts.sum(), self._other.counts.sum()
        self._evidence = lru_cache(200_000)(lambda name, term: getattr(self, f"_{name}")(term))

    def query(self, terms: Sequence[QueryTerm]) -> Query:
        """Count the terms, having marked those that are a dictionary entry or part of one."""
        terms = list(terms)
        plain = [term.term for term in terms]
        for stretch in self.dictionary.matches(plain) if self.dictionary else ():
            phrase = tuple(plain[stretch.start : stretch.stop])
            for place in stretch:
                terms[place] = terms[place]._replace(phrases=(*terms[place].phrases, phrase))
        return Counter(terms)

    def weights(self, term: QueryTerm, settings: Settings) -> dict[str, Weights]:
        """The weighted evidence of each source that has any."""
        found = self._blended(term, settings) if settings.blend else self._backed_off(term, settings)
        return {name: terms.scaled(getattr(settings, name)) for name, terms in found.items() if terms.size}

    def seen(self, term: QueryTerm) -> int:
        """How often training saw the term."""
        word = self._own.ids([term.term])[0]
        return 0 if word < 0 else int(self._own.counts[word])

    def in_language(self, term: QueryTerm) -> float:
        """P(q) in the query language."""
        return (self.seen(term) + 0.5) / self._own_total

    def burstiness(self, terms: Iterable[QueryTerm]) -> np.ndarray:
        """Each term's occurrences per training document that has it, drawn towards 1.2 for rare terms."""
        words = self._own.ids(term.term for term in terms)
        return np.where(
            words < 0, 1.2, (self._own.counts[words] + 3) / (self._own.document_counts[words] + 2.5)
        )

    def _backed_off(self, term: QueryTerm, settings: Settings) -> dict[str, Weights]:
        """PSQ translates if it can. The tutorial's scorers translate only words that the index lacks."""
        translated = ("aligned", "dictionary")
        for names in (
            (translated, ["shared"]) if settings.aligned else (["shared"], ["dictionary"], ["induced"])
        ):
            found = {name: self._evidence(name, term) for name in names if getattr(settings, name)}
            if found := {name: terms for name, terms in found.items() if terms.size}:
                return {name: terms.scaled(1 / len(found)) for name, terms in found.items()}
        return {}

    def _blended(self, term: QueryTerm, settings: Settings) -> dict[str, Weights]:
        if self.is_monolingual:  # the word itself is its own translation
            return (
                {"shared": self._evidence("shared", term).scaled(1 / settings.shared)}
                if settings.shared
                else {}
            )
        names = [name for name in SOURCES if getattr(settings, name)]
        found = {name: self._evidence("both_ways" if name == "aligned" else name, term) for name in names}
        seen = self.seen(term)
        for name, terms in found.items():
            if name in ("shared", "cognates"):
                own, other = _novelty(seen, HALF_KNOWN), _novelty(self._seen[terms.ids], HALF_KNOWN)
                trust = LEAST_TRUST + (own + other) / 2 if name == "shared" else np.sqrt(own * other)
                found[name] = terms.scaled(trust)
            elif name == "dictionary":
                own, other = (
                    _novelty(seen, HALF_KNOWN_DICTIONARY),
                    _novelty(self._seen[terms.ids], HALF_KNOWN_DICTIONARY),
                )
                found[name] = terms.scaled(LEAST_TRUST_DICTIONARY + (own + other) / 2)
        return found

    def _shared(self, term: QueryTerm) -> Weights:
        """The same characters, unless they are a function word of the query language, quoted in the documents."""
        ids = self._ids(term.shared)
        ids = ids[ids >= 0]
        if not self.is_monolingual and (seen := self.seen(term)) > max(self._own_total / 2000, 50):
            ids = ids[10 * self._seen[ids] / self._other_total > seen / self._own_total]
        return Weights.of(ids, np.full(len(ids), 1 / max(len(term.shared), 1)))

    def _aligned(self, term: QueryTerm) -> Weights:
        return self._learned(term).through(self.model_to_index)

    def _both_ways(self, term: QueryTerm) -> Weights:
        return self._evidence("learned_both_ways", term).through(self.model_to_index)

    def _learned(self, term: QueryTerm) -> Weights:
        """P(q|t) over the model's words."""
        return (
            Weights.of()
            if self.is_monolingual
            else Weights.row(self._likelihoods, self._own.ids([term.term])[0])
        )

    def _learned_both_ways(self, term: QueryTerm) -> Weights:
        """The mean of P(q|t) as learned, and as Bayes' rule gives it from the table for the other direction."""
        table = self.index.model.lexicons[self.language, self.index.language]
        forward = Weights.row(table, self._own.ids([term.term])[0])
        inverted = forward.scaled(
            self.in_language(term) * self._other_total / (self._other.counts[forward.ids] + 0.5)
        )
        ids, sums = Weights.total([self._learned(term), inverted])
        return Weights(ids, np.minimum(sums / 2, 1) ** FLATTENING)

    def _induced(self, term: QueryTerm) -> Weights:
        return self._induced_lexicon.translations(term.term).through(self.model_to_index)

    def _dictionary(self, term: QueryTerm) -> Weights:
        """A translation of several words is shared out among them, most to the rarest."""
        parts = []
        for phrase in term.phrases if self.dictionary else ():
            for entry, likelihood in zip(*self.dictionary.likelihoods(phrase), strict=True):
                ids = self._ids(self.dictionary.phrases[entry])
                if ids.min() >= 0:
                    parts.append(
                        Weights.of(ids, 1 / self.index.term_counts[ids]).normalized().scaled(likelihood)
                    )
        return Weights.total(parts)

    def _cognates(self, term: QueryTerm) -> Weights:
        alike = [self._spelling.alike(form) for form in {term.term, term.word}]
        best = {
            i: value for value, i in sorted((v, i) for found in alike for i, v in zip(*found, strict=True))
        }
        return Weights.of(list(best), list(best.values()))

    def _compounds(self, term: QueryTerm) -> Weights:
        """Rare terms that hold one of the likeliest translations, or the word itself."""
        learned = self._evidence("learned_both_ways", term).top(COMPOUND_PARTS)
        parts = {term.term: 0.25} | {self._other.terms[i]: weight for i, weight in zip(*learned, strict=True)}
        if self.dictionary:
            listed = self.dictionary.translations(term.term).top(COMPOUND_PARTS)
            parts = {
                "".join(self.dictionary.phrases[i]): weight for i, weight in zip(*listed, strict=True)
            } | parts
        found = Weights.total(
            self._spelling.containing(part).scaled(weight) for part, weight in parts.items() if weight > 0.05
        )
        return found.scaled(_novelty(self._seen[found.ids], HALF_KNOWN_COMPOUND))

    def _ids(self, terms: Iterable[str]) -> np.ndarray:
        """Each term's id in the index, or -1."""
        known = self.index.terms
        places = ((bisect_left(known, term), term) for term in terms)
        return np.array(
            [place if known[place : place + 1] == [term] else -1 for place, term in places], np.int64
        )

    @cached_property
    def model_to_index(self) -> sparse.csr_array:
        """The model's words by the index's terms: one for one, unless the index has another analyzer."""
        terms = np.flatnonzero(self.index.model_terms >= 0)
        shape = len(self._other), len(self.index.model_terms)
        return sparse.csr_array((np.ones(len(terms)), (self.index.model_terms[terms], terms)), shape)

    @cached_property
    def _likelihoods(self) -> sparse.csr_array:
        return self.index.model.lexicons[self.index.language, self.language].T.tocsr()

    @cached_property
    def _induced_lexicon(self) -> Lexicon:
        model = self.index.model
        return model_lexicon(model, self.language, self.index.language, induced_method(model))

    @cached_property
    def _spelling(self) -> Cognates:
        return Cognates(self.index.terms)


def _novelty(seen: int | np.ndarray, half: float) -> float | np.ndarray:
    """1 for a word that training never saw, falling towards 0."""
    return half / (half + seen)
