"""Which of an index's terms stand for a query term: what each source says of P(q|t), before it is weighed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from clir_topics.index import TopicIndex
from clir_topics.index.vocabulary import find_terms
from clir_topics.lexicon import Cognates, Dictionary, Lexicon, Weights
from clir_topics.retrieval.query import Query, QueryTerm
from clir_topics.training.lexicons import induced_method, model_lexicon

# A power under 1 lifts the lesser translations, which EM underrates.
FLATTENING = 0.85
COMPOUND_PARTS = 3


class WordEvidence:
    """The sources for queries in `language` on one index. Each method gives weights over the index's terms."""

    def __init__(self, index: TopicIndex, language: str, dictionary: Dictionary | None = None) -> None:
        self.index, self.language, self._dictionary = index, language, dictionary
        self.is_monolingual = language == index.language
        self._own, self._other = (index.model.vocabularies[code] for code in (language, index.language))
        self._own_total, self._other_total = self._own.counts.sum(), self._other.counts.sum()
        self.terms_seen = np.where(index.model_terms < 0, 0, self._other.counts[index.model_terms])
        self.terms_in_training = self.terms_seen / self._other_total

    def query(self, terms: Sequence[QueryTerm]) -> Query:
        """Count the terms, having marked those that are a dictionary entry or part of one."""
        terms = list(terms)
        plain = [term.term for term in terms]
        for stretch in self._dictionary.matches(plain) if self._dictionary else ():
            phrase = tuple(plain[stretch.start : stretch.stop])
            for place in stretch:
                terms[place] = terms[place]._replace(phrases=(*terms[place].phrases, phrase))
        return Counter(terms)

    def seen(self, term: QueryTerm) -> int:
        """How often training saw the term."""
        word = self._word(term)
        return 0 if word < 0 else int(self._own.counts[word])

    def in_language(self, term: QueryTerm) -> float:
        """P(q) in the query language."""
        return (self.seen(term) + 0.5) / self._own_total

    def burstiness(self, terms: Iterable[QueryTerm]) -> np.ndarray:
        """Each term's occurrences per training document that has it, drawn towards 1.2 for rare terms."""
        words = self._own.ids(term.term for term in terms)
        known = words >= 0
        return (known * self._own.counts[words] + 3) / (known * self._own.document_counts[words] + 2.5)

    def shared(self, term: QueryTerm) -> Weights:
        """The same characters, unless they are a function word of the query language that documents quote."""
        ids = find_terms(self.index.terms, term.shared)
        ids = ids[ids >= 0]
        if not self.is_monolingual and self.seen(term) > max(self._own_total / 2000, 50):
            ids = ids[10 * self.terms_in_training[ids] > self.in_language(term)]
        return Weights.of(ids, np.full(len(ids), 1 / max(len(term.shared), 1)))

    def aligned(self, term: QueryTerm) -> Weights:
        return self._learned(term).through(self.model_to_index)

    def aligned_both_ways(self, term: QueryTerm) -> Weights:
        return self._learned_both_ways(term).through(self.model_to_index)

    def induced(self, term: QueryTerm) -> Weights:
        return self._induced_lexicon.translations(term.term).through(self.model_to_index)

    def dictionary(self, term: QueryTerm) -> Weights:
        """A translation of several words is shared out among them, most to the rarest."""
        if self._dictionary is None:
            return Weights.of()
        parts = []
        for entry, likelihood in zip(*Weights.total(map(self._dictionary.likelihoods, term.phrases)), strict=True):
            ids = find_terms(self.index.terms, self._dictionary.phrases[entry])
            if ids.min() >= 0:
                parts.append(Weights.of(ids, 1 / self.index.term_counts[ids]).normalized().scaled(likelihood))
        return Weights.total(parts)

    def cognates(self, term: QueryTerm) -> Weights:
        """Terms spelled like the query word or like its stem, whichever is nearer."""
        alike = [self._spelling.alike(form) for form in {term.term, term.word}]
        rising = sorted((value, i) for found in alike for i, value in zip(*found, strict=True))
        nearest = {i: value for value, i in rising}
        return Weights.of(list(nearest), list(nearest.values()))

    def compounds(self, term: QueryTerm) -> Weights:
        """Terms that hold one of the likeliest translations, or the word itself."""
        parts = {term.term: 0.25}
        if self._dictionary:
            listed = self._dictionary.translations(term.term).top(COMPOUND_PARTS)
            parts |= {"".join(self._dictionary.phrases[i]): weight for i, weight in zip(*listed, strict=True)}
        learned = self._learned_both_ways(term).top(COMPOUND_PARTS)
        parts |= {self._other.terms[i]: weight for i, weight in zip(*learned, strict=True)}
        return Weights.total(
            self._spelling.containing(part).scaled(weight) for part, weight in parts.items() if weight > 0.05
        )

    @cached_property
    def model_to_index(self) -> sparse.csr_array:
        """The model's words by the index's terms: one for one, unless the index has another analyzer."""
        terms = np.flatnonzero(self.index.model_terms >= 0)
        shape = len(self._other), len(self.index.model_terms)
        return sparse.csr_array((np.ones(len(terms)), (self.index.model_terms[terms], terms)), shape)

    def _learned(self, term: QueryTerm) -> Weights:
        """P(q|t) over the model's words."""
        return Weights.of() if self.is_monolingual else Weights.row(self._likelihoods, self._word(term))

    def _learned_both_ways(self, term: QueryTerm) -> Weights:
        """The mean of P(q|t) as learned, and as Bayes' rule gives it from the other direction's table."""
        forward = Weights.row(self.index.model.lexicons[self.language, self.index.language], self._word(term))
        inverted = forward.scaled(self.in_language(term) * self._other_total / (self._other.counts[forward.ids] + 0.5))
        ids, sums = Weights.total([self._learned(term), inverted])
        return Weights(ids, np.minimum(sums / 2, 1) ** FLATTENING)

    def _word(self, term: QueryTerm) -> int:
        return self._own.ids([term.term])[0]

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
