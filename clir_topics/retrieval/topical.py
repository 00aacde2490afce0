"""What topics say of a query term: φ[k,q], so that P(q|d) = Σ_k φ[k,q]·θ[d,k], averaged over the model's members."""

from functools import lru_cache

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.retrieval.pair import Pair

_SHOWN_WORDS = 4


class ModelTopics:
    def __init__(self, pair: Pair) -> None:
        self.layer = pair.index.require_topics("this scorer")
        assert pair.index.model
        model, self._language = pair.index.model, pair.language
        self._side, self._rows = model.side(self._language.code), model.topic_rows[self._language.code]
        self.vector = lru_cache(10_000)(self._vector)

    def row(self, term: str) -> int:
        """The term's row in the topics, or -1 if they do not know it."""
        word = self._language.word(term)
        return -1 if word < 0 else int(self._rows[word])

    def loadings(self, row: int, member: int) -> Weights:
        """The row's counts in one member's topics."""
        return Weights.row(self.layer.members[member].word_topic[self._side], row)

    def first_words(self, topic: int) -> list[str]:
        """Of a topic of the last member, in the query language."""
        assert self._language.vocabulary
        words = np.flatnonzero(self._rows >= 0)
        counts = self.layer.members[-1].word_topic[self._side][:, [topic]].toarray()[self._rows[words], 0]
        return [self._language.vocabulary.spellings[word] for word in Weights.of(words, counts).top(_SHOWN_WORDS).ids]

    def _vector(self, term: str) -> np.ndarray | None:
        """What each column of the layer is multiplied by."""
        if (row := self.row(term)) < 0:
            return None
        layer = self.layer
        vector = np.empty(len(layer.usual))
        for member, topics in enumerate(layer.members):
            own = slice(layer.firsts[member], layer.firsts[member + 1] - 1)
            counts = np.bincount(*self.loadings(row, member), topics.num_topics)
            vector[own] = (counts + topics.beta[self._side]) / topics.normalizers(self._side)
            vector[own.stop] = vector[own] @ layer.priors[own]
        return (vector / len(layer.members)).astype(np.float32)
