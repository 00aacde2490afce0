"""Lexicons read off topics that are over pairs of words: a matching, or a translation table for each topic."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from clir_topics.lexicon.induced import TopicWords
from clir_topics.lexicon.table import Weights
from clir_topics.models.topics import Topics

# A topic's own table outweighs the general one once the word has so many tokens in that topic.
GENERAL_TOKENS = 5


class PairLexicon:
    """The pairs of `members`, from the `source` language to the `target`. Weights are over the target's vocabulary."""

    def __init__(self, members: Sequence[Topics], source: TopicWords, target: TopicWords) -> None:
        self.words, self.members, self._source = target.vocabulary.spellings, members, source
        self._target_words = np.flatnonzero(target.rows >= 0)
        self._pairs = []
        for topics in members:
            assert topics.pairs is not None and topics.pair_topic is not None
            rows, size = topics.pairs[source.side], topics.word_topic[source.side].shape[0]
            of_row = sparse.csr_array((np.ones(len(rows)), (rows, np.arange(len(rows)))), (size, len(rows)))
            self._pairs.append((of_row, self._target_words[topics.pairs[target.side]], topics.pair_topic))

    def translations(self, term: str) -> Weights:
        """Each partner's share of the word's paired tokens, as a mean over the members that pair it."""
        found = (self.counts(term, member) for member in range(len(self.members)))
        return Weights.total(
            Weights.of(words, counts.sum(axis=1) + 1e-9).normalized() for words, counts in found
        ).normalized()

    def counts(self, term: str, member: int) -> tuple[np.ndarray, np.ndarray]:
        """The term's partners, and their tokens with it as partners by topics."""
        of_row, words, pair_topic = self._pairs[member]
        pairs = Weights.row(of_row, self._source.row(term)).ids
        return words[pairs], pair_topic[pairs].toarray().astype(np.float64)

    def tables(self, term: str, member: int) -> tuple[np.ndarray, np.ndarray]:
        """The term's partners, and P(partner | term, topic) as partners by topics."""
        words, counts = self.counts(term, member)
        counts += GENERAL_TOKENS * counts.sum(axis=1, keepdims=True) / (counts.sum() or 1)
        return words, counts / np.maximum(counts.sum(axis=0), 1e-30)

    def in_context(self, term: str, context: Sequence[str]) -> Weights:
        """Σ_k P(partner | term, k)·P(k | term, context), where `context` is the other terms of its text."""
        parts, own = [], self._source.row(term)
        rows = np.array([row for row in map(self._source.row, context) if row not in (-1, own)], np.int64)
        for member, topics in enumerate(self.members if own >= 0 else ()):
            words, tables = self.tables(term, member)
            usual = topics.topic_totals[self._source.side] / topics.topic_totals[self._source.side].sum()
            # Each word of the context either shares the term's topic or has one of its own.
            others = topics.phi(self._source.side, rows)
            given = np.log1p(others / (others @ usual)[:, None]).sum(axis=0)
            posterior = topics.phi(self._source.side, np.array([own]))[0] * usual * np.exp(given - given.max())
            parts.append(Weights.of(words, tables @ posterior).normalized())
        return Weights.total(parts).normalized()
