"""The document language model: P(t|d) = (tf + μ·P(t|C)) / (|d| + μ), from exact counts."""

import numpy as np

from clir_topics.index import TopicIndex
from clir_topics.index.positions import HEAD
from clir_topics.lexicon import Weights
from clir_topics.retrieval.kernels import add_rows

LEAD_WORDS = 10


class DocumentModels:
    """A term that first occurs i words into a document counts `lead`·exp(-i / LEAD_WORDS) more times."""

    def __init__(self, index: TopicIndex, mu: float, lead: float) -> None:
        self._postings, self._positions = index.postings, index.first_positions if lead else None
        self._bonuses = np.zeros(256, np.float32)
        if self._positions is not None:
            self._bonuses[:HEAD] = lead * np.exp(-np.arange(HEAD) / LEAD_WORDS)
        granted = np.concatenate([[0], np.cumsum(self._bonuses)])
        self.lengths = (index.lengths + granted[np.minimum(index.lengths, 256)]).astype(np.float32)
        self.collection = index.term_counts / max(index.term_counts.sum(), 1)
        self.mu = mu
        self._inverse_lengths = 1 / np.maximum(self.lengths + np.float32(self.mu), np.float32(1e-3))

    def in_collection(self, terms: Weights) -> float:
        """Σ_t weight·P(t|C)."""
        return float(terms.values @ self.collection[terms.ids])

    def probabilities(self, terms: Weights, tolerance: float = 0, constant: float = 0) -> np.ndarray:
        """constant + Σ_t weight·P(t|d) for every document.

        Where one occurrence would add less than `tolerance` of the smoothing, P(t|C) stands in for P(t|d).
        """
        strong = terms.values >= tolerance * self.mu * self.in_collection(terms)
        terms, weak = terms.where(strong), terms.where(~strong)
        totals = np.full(len(self.lengths), self.mu * self.in_collection(terms), np.float32)
        postings = self._postings
        add_rows(postings.indptr, postings.indices, postings.data, *terms, totals, self._positions, self._bonuses)
        totals *= self._inverse_lengths
        totals += np.float32(constant + self.in_collection(weak))
        return totals
