"""One of a model's sets of topics, seen through its vocabularies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from clir_topics.corpus import AlignedCorpus
from clir_topics.errors import InputError
from clir_topics.models.diagnostics.stability import Matching, match_topics
from clir_topics.models.diagnostics.words import intrusion_questions, top_words
from clir_topics.models.topics import Topics
from clir_topics.resources import require_memory
from clir_topics.training import Model

# No word among a topic's first so many may be its intruder.
_TYPICAL_WORDS = 20


@dataclass(frozen=True)
class Member:
    """`model.members[number]`. A row is a word's place in the topics, an id its place in the vocabulary."""

    model: Model
    number: int

    def __post_init__(self) -> None:
        if not 0 <= self.number < len(self.model.members):
            raise InputError(f"{self.model} has no member {self.number}; give 0 to {len(self.model.members) - 1}")

    @property
    def topics(self) -> Topics:
        return self.model.members[self.number]

    def require_probabilities(self, purpose: str) -> None:
        if not self.topics.is_probabilistic:
            raise InputError(f"{purpose} needs word probabilities, and LSA has none; use another --method")

    def counts(self, corpus: AlignedCorpus, language: str) -> sparse.csr_array:
        """The corpus's documents by rows."""
        return self.model.topic_counts(corpus.counts(language), corpus.vocabularies[language].terms, language)

    def rows(self, terms: Sequence[str], language: str) -> np.ndarray:
        """Each term's row, or -1 if the topics lack it."""
        ids = self.model.vocabularies[language].ids(terms)
        return np.where(ids < 0, -1, self.model.topic_rows[language][ids])

    def top_rows(self, language: str, count: int) -> list[np.ndarray]:
        """Each topic's top words among this language's own, which matters once languages are concatenated."""
        rows = np.fromiter(self._spellings(language), np.int64)
        return [rows[top] for top in top_words(self._word_topic(language)[rows], count)]

    def top_words(self, language: str, count: int) -> list[list[dict[str, Any]]]:
        """Each topic's top words as they are commonly spelled, with their probabilities or LSA's loadings."""
        spellings, tops = self._spellings(language), self.top_rows(language, count)
        rows, side = np.unique(np.concatenate(tops)), self.model.side(language)
        probabilistic = self.topics.is_probabilistic
        weights = self.topics.phi(side, rows) if probabilistic else self._word_topic(language)[rows].toarray()
        return [
            [
                {"word": spellings[row], "weight": float(weight)}
                for row, weight in zip(top.tolist(), weights[np.searchsorted(rows, top), topic], strict=True)
            ]
            for topic, top in enumerate(tops)
        ]

    def questions(self, seed: int) -> Iterator[list[str | int]]:
        """Word-intrusion questions: language, topic, six words, and which of them intrudes."""
        random = np.random.default_rng(seed)
        for language in self.model.languages:
            spellings, tops = self._spellings(language), self.top_rows(language, _TYPICAL_WORDS)
            for topic, rows, intruder in intrusion_questions(self._word_topic(language), tops, random):
                yield [language, topic, *(spellings[row] for row in rows), spellings[intruder]]

    def match(self, other: "Member") -> Matching:
        """These topics matched with another run's, over the languages and words that both know."""
        for member in (self, other):
            member.require_probabilities("stability")
        shared = {}
        for language in (code for code in self.model.languages if code in other.model.languages):
            terms = self.model.vocabularies[language].terms
            rows = np.array([self.rows(terms, language), other.rows(terms, language)])
            if (known := (rows >= 0).all(axis=0)).any():
                shared[language] = rows[:, known]
        if not shared:
            raise InputError("the two models share no language or no word; compare runs on the same corpus")
        cells = max(rows.shape[1] for rows in shared.values()) * (self.topics.num_topics + other.topics.num_topics)
        require_memory(32 * cells, "matching these topics", "compare members with fewer topics")
        return match_topics(
            (self._phi(language, own), other._phi(language, theirs)) for language, (own, theirs) in shared.items()
        )

    def _phi(self, language: str, rows: np.ndarray) -> np.ndarray:
        return self.topics.phi(self.model.side(language), rows)

    def _word_topic(self, language: str) -> sparse.csr_array:
        return self.topics.word_topic[self.model.side(language)]

    def _spellings(self, language: str) -> dict[int, str]:
        """By row, without the words that unaligned training lent to this language as another one spells them."""
        own = self.model.vocabularies[language]
        others = [each for each in self.model.vocabularies.values() if each is not own and not own.counts.all()]
        foreign = {each.spellings[word] for each in others for word in np.flatnonzero(each.counts)}
        words = zip(self.model.topic_rows[language].tolist(), own.spellings, own.counts.tolist(), strict=True)
        return {row: spelling for row, spelling, count in words if row >= 0 and (count or spelling not in foreign)}
