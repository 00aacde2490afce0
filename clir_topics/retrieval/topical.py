"""What topics say of a query term: φ[k,q], so that P(q|d) = Σ_k φ[k,q]·θ[d,k], averaged over the members."""

from functools import lru_cache

import numpy as np

from clir_topics.errors import InputError
from clir_topics.index.topic_layer import TopicLayer
from clir_topics.lexicon import Weights
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm
from clir_topics.tokens import spans

_SHOWN_WORDS = 4


class ModelTopics:
    """The topics of a bilingual model, which has its own φ for the query language."""

    def __init__(self, pair: Pair) -> None:
        self.layer = pair.index.require_topics("this scorer")
        assert pair.index.model
        model, self._language = pair.index.model, pair.language
        self._side, self._rows = model.side(self._language.code), model.topic_rows[self._language.code]
        self._vector = lru_cache(10_000)(lambda row: _vector(self.layer, self._side, Weights.of([row], [1])))

    def vector(self, term: QueryTerm, translations: Weights) -> np.ndarray | None:
        """What each column of the layer is multiplied by, or None if the topics do not know the term."""
        row = -1 if term.is_translated else self.row(term.term)
        return None if row < 0 else self._vector(row)

    def row(self, term: str) -> int:
        """The term's row in the topics, or -1."""
        word = self._language.word(term)
        return -1 if word < 0 else int(self._rows[word])

    def loadings(self, row: int, member: int) -> Weights:
        """The row's counts in one member's topics."""
        return Weights.row(self.layer.members[member].word_topic[self._side], row)

    def first_words(self, topic: int) -> list[str]:
        """Of a topic of the last member, in the query language."""
        assert self._language.vocabulary
        spellings = self._language.vocabulary.spellings
        return [spellings[word] for word in _first_words(self.layer, self._side, self._rows, topic).ids]


class CollectionTopics:
    """The collection's own topics, reached through the sources: φ[k,q] = Σ_t P(q|t)·φ[k,t]."""

    def __init__(self, pair: Pair) -> None:
        if pair.index.own_topics is None:
            remedy = "run `index` again with --collection-topics"
            raise InputError(f"this index has no topics of its collection; {remedy}", pair.index.path)
        self._pair, self.layer = pair, pair.index.own_topics

    def vector(self, term: QueryTerm, translations: Weights) -> np.ndarray | None:
        words = Weights.of(self.layer.words[translations.ids], translations.values)
        words = words.where(words.ids >= 0)
        return _vector(self.layer, 0, words) if words.size else None

    def first_words(self, topic: int) -> list[str]:
        """In the documents' language."""
        return [word for word, _ in self._pair.spelled(_first_words(self.layer, 0, self.layer.words, topic))]


def _vector(layer: TopicLayer, side: int, words: Weights) -> np.ndarray:
    """Σ_w weight·φ[k,w] for each member's topics and for its prior, shared out among the members."""
    vector = np.empty(len(layer.usual))
    for member, topics in enumerate(layer.members):
        own, table = slice(layer.firsts[member], layer.firsts[member + 1] - 1), topics.word_topic[side]
        entries, sizes = spans(table.indptr, words.ids)
        counts = np.bincount(
            table.indices[entries], table.data[entries] * words.values.repeat(sizes), topics.num_topics
        )
        vector[own] = (counts + topics.beta[side] * words.values.sum()) / topics.normalizers(side)
        vector[own.stop] = vector[own] @ layer.priors[own]
    return (vector / len(layer.members)).astype(np.float32)


def _first_words(layer: TopicLayer, side: int, rows: np.ndarray, topic: int) -> Weights:
    """Among the words or terms that have `rows` in the last member."""
    known = np.flatnonzero(rows >= 0)
    counts = layer.members[-1].word_topic[side][:, [topic]].toarray()[rows[known], 0]
    return Weights.of(known, counts).top(_SHOWN_WORDS)
