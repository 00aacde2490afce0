"""Lexicons read off the topics: words that use the same topics alike are related.

    cue        P(t|s) = Σ_k P(t|k)·P(k|s)
    ti         the cosine of TF-ITF vectors, (v[k,w] / v[k])·log(K / (1 + number of topics that hold w))
    ti+cue     0.1·ti + 0.9·cue
    cosine, hellinger, js, kl      between P(k|s) and P(k|t); a divergence D scores exp(-D)

A word's best candidates, normalised, are its translations. Each measure is a sum over topics in which a topic that
either word lacks adds a known amount, so only the topics of the source word are visited.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from clir_topics.corpus import Vocabulary
from clir_topics.errors import InputError
from clir_topics.lexicon.table import Weights
from clir_topics.models.topics import Topics

INDUCED_METHODS = ("ti+cue", "cue", "ti", "cosine", "hellinger", "js", "kl")


@dataclass(frozen=True)
class TopicWords:
    """One language of a model: its vocabulary, each word's row in the topics, and its place among their sides."""

    vocabulary: Vocabulary
    rows: np.ndarray
    side: int

    def row(self, term: str) -> int:
        """The term's row, or -1 if the topics lack it."""
        word = self.vocabulary.ids([term])[0]
        return -1 if word < 0 else int(self.rows[word])


class InducedLexicon:
    """Scores are averaged over `members`. Source and target may be one language, which gives word association."""

    def __init__(
        self,
        members: Sequence[Topics],
        source: TopicWords,
        target: TopicWords,
        method: str = "ti+cue",
        candidates: int = 10,
    ) -> None:
        if method not in INDUCED_METHODS:
            raise InputError(f"{method!r} is no way to induce a lexicon; use {', '.join(INDUCED_METHODS)}")
        if not members[0].is_probabilistic and method != "cosine":
            raise InputError(f"LSA has no probabilities for {method}; use the method cosine")
        self.words = target.vocabulary.spellings
        self._source, self._target, self._method, self._candidates = source, target, method, candidates
        self._modelled = np.flatnonzero(target.rows >= 0)
        rows = target.rows[self._modelled]
        self._members = [_Measures(topics, source.side, target.side, rows) for topics in members]

    def translations(self, term: str) -> Weights:
        if (row := self._source.row(term)) < 0:
            return Weights.of()
        scores = np.mean([member.scores(row, self._method) for member in self._members], axis=0)
        if self._source.vocabulary is self._target.vocabulary:
            scores[self._target.rows[self._modelled] == row] = 0
        return Weights.of(self._modelled, scores).where(scores > 0).top(self._candidates).normalized()


class _Measures:
    """One source word against every target word, under one set of topics."""

    def __init__(self, topics: Topics, source: int, target: int, rows: np.ndarray) -> None:
        self._topics, self._source, self._target = topics, source, target
        self._counts = topics.word_topic[target][rows].astype(np.float64)
        self._by_topic = self._counts.T.tocsr()
        self._totals = np.maximum(self._counts.sum(axis=1), 1e-12)

    def scores(self, row: int, method: str) -> np.ndarray:
        word = Weights.row(self._topics.word_topic[self._source], row)
        if method == "ti+cue":
            return 0.1 * self.ti(word) + 0.9 * self.cue(word)
        return getattr(self, method)(word)

    def cue(self, word: Weights) -> np.ndarray:
        given = word.normalized().scaled(1 / self._topics.normalizers(self._target)[word.ids])
        return self._dot(given) + self._topics.beta[self._target] * given.values.sum()

    def ti(self, word: Weights) -> np.ndarray:
        # ITF is one factor for a whole vector, so all that a cosine keeps of it is its sign.
        frequencies = word.scaled(1 / self._topic_sizes[self._source, word.ids])
        dots = self._dot(frequencies.scaled(1 / self._topic_sizes[self._target, word.ids]))
        sign = np.sign(self._topics.num_topics - 1 - word.size) * self._itf_signs
        return sign * dots / (np.linalg.norm(frequencies.values) * self._frequency_norms + 1e-30)

    def cosine(self, word: Weights) -> np.ndarray:
        return self._dot(word) / (np.linalg.norm(word.values) * self._norms + 1e-30)

    def hellinger(self, word: Weights) -> np.ndarray:
        overlap = self._over_shared_topics(word, lambda p, q, _: np.sqrt(p * q))
        return 1 - np.sqrt(np.maximum(1 - overlap, 0))

    def js(self, word: Weights) -> np.ndarray:
        saved = self._over_shared_topics(word, lambda p, q, _: p * np.log1p(q / p) + q * np.log1p(p / q)) / 2
        return np.where(saved > 0, np.exp(saved) / 2, 0)

    def kl(self, word: Weights) -> np.ndarray:
        """The target's P(k|t) is smoothed by β, or one topic that it lacks would make D infinite."""
        beta, given = max(self._topics.beta[self._target], 1e-6), word.normalized().values
        gain = self._over_shared_topics(word, lambda p, _, counts: p * np.log1p(counts / beta))
        lacking = np.log(beta / (self._totals + self._topics.num_topics * beta))
        return np.where(gain > 0, np.exp(gain + lacking - given @ np.log(given)), 0)

    def _dot(self, word: Weights) -> np.ndarray:
        return word.values @ self._by_topic[word.ids]

    def _over_shared_topics(self, word: Weights, term: Callable[..., np.ndarray]) -> np.ndarray:
        """Σ_k term(P(k|s), P(k|t), v[k,t]) over the topics that both words hold, for each t."""
        shared = self._by_topic[word.ids]
        source = word.normalized().values.repeat(np.diff(shared.indptr))
        terms = term(source, shared.data / self._totals[shared.indices], shared.data)
        return np.bincount(shared.indices, terms, len(self._totals))

    @cached_property
    def _topic_sizes(self) -> np.ndarray:
        return np.maximum(self._topics.topic_totals, 1e-12)

    @cached_property
    def _itf_signs(self) -> np.ndarray:
        return np.sign(self._topics.num_topics - 1 - np.diff(self._counts.indptr))

    @cached_property
    def _norms(self) -> np.ndarray:
        return _row_norms(self._counts)

    @cached_property
    def _frequency_norms(self) -> np.ndarray:
        return _row_norms(self._counts.multiply(1 / self._topic_sizes[self._target]))


def _row_norms(matrix: sparse.sparray) -> np.ndarray:
    return np.sqrt(matrix.power(2).sum(axis=1))
