"""The cosine of query and document in LSA's space, which is what `muptm` means for a model without probabilities."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.models.simd import LANES
from clir_topics.retrieval.candidates import Nomination
from clir_topics.retrieval.query import Reading
from clir_topics.retrieval.scorers.base import Evidence, Scorer, TermExplanation
from clir_topics.retrieval.summed import Part, Summed
from clir_topics.retrieval.topical import ModelTopics


class Cosine(Scorer):
    """Coordinates have signs, so no list can nominate documents, and all are scored."""

    def evidence(self, query: Sequence[Reading], index: int) -> list[Evidence]:
        topics = self.search.pairs[index].part(ModelTopics)
        return [Evidence(term.word, {}, topics.row(term.term) >= 0) for term in dict.fromkeys(query[index].terms)]

    def prepare(self, query: Sequence[Reading]) -> Summed:
        parts = [_Point(pair.part(ModelTopics), own) for pair, own in zip(self.search.pairs, query, strict=True)]
        return Summed.of(self.search, parts, any(part.vectors.any() for part in parts), 1)


class _Point(Part):
    """The query at unit length under each member."""

    def __init__(self, topics: ModelTopics, reading: Reading) -> None:
        self._layer = layer = topics.layer
        counts = Counter(topics.row(term.term) for term in reading.terms)
        self.vectors = np.zeros((len(layer.usual), LANES), np.float32)
        for member, first in enumerate(layer.firsts[:-1]):
            ids, values = Weights.total(topics.loadings(row, member).scaled(count) for row, count in counts.items())
            self.vectors[first + ids, 0] = values / (np.linalg.norm(values) or 1) / len(layer.members)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return self._layer.products(rows, self.vectors, 1)[0]

    def nominate(self) -> list[Nomination]:
        return []

    def explain(self, row: int) -> list[TermExplanation]:
        return [TermExplanation.named("cosine", self.scores(np.array([row]))[0])]
