"""The topic model's evidence: P(q|d) = Σ_k φ[k,q]·θ[d,k], averaged over the model's members."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from clir_topics.index import TopicIndex
from clir_topics.lexicon import Weights
from clir_topics.retrieval.kernels import add_rows

# At `fused`'s tolerance, this visits the topics in which a word is likelier than it is on average.
TOLERANCE_SCALE = 50


class TopicEvidence:
    """φ is sparse counts plus β, and θ is sparse weights plus a prior, so the sum has three cheap parts:

    Σ_k counts[q,k]/n[k]·weights[d,k]  +  Σ_k β/n[k]·θ[d,k]  +  prior_share[d]·Σ_k counts[q,k]/n[k]·prior[k]

    The first visits only the topics of q, the second is the same for every q, and the third is a scaled vector.
    """

    def __init__(self, index: TopicIndex, language: str) -> None:
        model = index.model
        self._index, self._members, self._side = index, model.members, model.side(language)
        self._vocabulary, self._rows = model.vocabularies[language], model.topic_rows[language]
        self.is_probabilistic = model.members[0].is_probabilistic
        self._smoothing = np.zeros(len(index), np.float32)
        if self.is_probabilistic:
            self._inverse_sizes = [1 / topics.normalizers(self._side) for topics in self._members]
            self.usual = [weights.sum(axis=1) / len(index) for weights in index.topic_postings]
            for topics, mixtures, inverse in zip(self._members, index.mixtures, self._inverse_sizes, strict=True):
                unseen = (topics.beta[self._side] * inverse / len(self._members)).astype(np.float32)
                self._smoothing += mixtures.weights @ unseen + mixtures.prior_share * (mixtures.prior @ unseen)

    def row(self, term: str) -> int:
        """The term's row in the topics, or -1 if they do not know it."""
        word = self._vocabulary.ids([term])[0]
        return -1 if word < 0 else int(self._rows[word])

    def counted(self, row: int, member: int) -> Weights:
        """φ[·,q] without β."""
        counts = Weights.row(self._members[member].word_topic[self._side], row)
        return counts.scaled(self._inverse_sizes[member][counts.ids])

    def add(self, row: int, weight: float, totals: np.ndarray, tolerance: float = 0) -> None:
        """Add weight·P(q|d) to `totals`.

        Where φ[k,q] is under TOLERANCE_SCALE·`tolerance` times q's average probability, the topic's average θ stands
        in for θ[d,k].
        """
        constant = 0.0
        totals += np.float32(weight) * self._smoothing
        for member, mixtures in enumerate(self._index.mixtures):
            phi, usual = self.counted(row, member).scaled(weight / len(self._members)), self.usual[member]
            strong = phi.values >= TOLERANCE_SCALE * tolerance * (phi.values @ usual[phi.ids])
            self._add_topics(member, phi.where(strong), totals)
            constant += phi.values[~strong] @ usual[phi.ids[~strong]]
            totals += np.float32(phi.values @ mixtures.prior[phi.ids]) * mixtures.prior_share
        totals += np.float32(constant)

    def cosines(self, terms: Iterable[tuple[str, int]]) -> np.ndarray | None:
        """For LSA, each document's cosine with a query of (term, count). None if it knows no term."""
        counts: Counter[int] = Counter()
        for term, count in terms:
            if (row := self.row(term)) >= 0:
                counts[row] += count
        if not counts:
            return None
        totals = np.zeros(len(self._index), np.float32)
        for member, topics in enumerate(self._members):
            point = Weights.of(list(counts), list(counts.values())).through(topics.word_topic[self._side])
            self._add_topics(member, point.scaled(1 / (np.linalg.norm(point.values) or 1)), totals)
        return totals / np.float32(len(self._members))

    def _add_topics(self, member: int, topics: Weights, totals: np.ndarray) -> None:
        postings = self._index.topic_postings[member]
        add_rows(postings.indptr, postings.indices, postings.data, *topics, totals)
