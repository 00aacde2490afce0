"""PCLSA (Zhang, Mei and Zhai, 2010): pLSA with a regulariser that keeps a dictionary's pairs in the same topics.

With w the dictionary's weights, each over the root of its two words' totals, EM maximises

    log-likelihood + λ · Σ_k Σ_(e,f) w[e, f] · √(φ[k, e] · φ[k, f])

The sum over pairs is at most 1, which it reaches when φ over a word's total weight is the same at both ends of every
pair. Since √x ≥ √x₀ · (1 + log(x / x₀) / 2), the regulariser acts in the M-step as so many more tokens of each word.
"""

from functools import partial

import numpy as np
from scipy import sparse

from clir_topics.models.entries import DictionaryEstimator, balanced
from clir_topics.models.expectation import Alternation, ExpectedCounts, MStep, Weights
from clir_topics.models.parameters import Count, NumTopics, Prior, Whole
from clir_topics.models.plsa import PLSA


class PCLSA(DictionaryEstimator, PLSA):
    """A document may have text in one language or in both. λ is `strength` times the tokens of an average topic."""

    _method = "pclsa"

    def __init__(
        self,
        n_components: NumTopics = 100,
        *,
        strength: Prior = 1.0,
        beta: Prior = 0.01,
        max_iter: Count = 30,
        random_state: Whole = 0,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(n_components, beta=beta, max_iter=max_iter, random_state=random_state, n_jobs=n_jobs)
        self.strength = strength

    def _m_step(self, corpus: Alternation) -> MStep:
        weight = self.strength * corpus.tokens / self.n_components
        return super()._m_step(corpus)._replace(pull=partial(_pull, self._graph() * np.float32(weight / 2)))

    def _start(self, corpus: Alternation) -> ExpectedCounts:
        """From documents that also hold their words' translations, lest each topic begin in one language."""
        return corpus.spectral_start(
            self.random_state, corpus.by_document + corpus.by_document @ self._graph().power(2)
        )

    def _graph(self) -> sparse.csr_array:
        """w, over the two vocabularies laid end to end."""
        weights = balanced(self.dictionary_).astype(np.float32)
        return sparse.block_array([[None, weights], [weights.T, None]], format="csr")


def _pull(graph: sparse.csr_array, phi: np.ndarray) -> Weights:
    """The tokens that the regulariser adds to each word and topic. Their sum is its value."""
    roots = np.sqrt(phi)
    roots *= graph @ roots
    return Weights(roots, roots.sum(dtype=np.float64))
