"""What every estimator yields: topics over each language's words, and documents as mixtures of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

# The prior must not drown the words of a short document: by default there are so many for each unit of Σα.
TOKENS_PER_PRIOR = 3


@dataclass(frozen=True)
class Topics:
    """One fitted set of topics.

    `word_topic[l]` is language l's words by topics, float32: sampled counts, expected counts or, for LSA,
    signed loadings. φ[k, w] = (word_topic[w, k] + β) / (Σ_w word_topic[w, k] + V·β).

    Where training mixed long and short documents, a new one's α is scaled to suit its length, but by no less
    than `least_alpha_scale`. Topics over pairs of words also keep those: pair c joins the rows `pairs[0, c]` and
    `pairs[1, c]` of the two languages, and has `pair_topic[c, k]` tokens in topic k.
    """

    method: str
    word_topic: Sequence[sparse.csr_array]
    alpha: np.ndarray
    beta: np.ndarray
    least_alpha_scale: float = 1.0
    pairs: np.ndarray | None = None
    pair_topic: sparse.csr_array | None = None

    @property
    def num_topics(self) -> int:
        return len(self.alpha)

    @property
    def is_probabilistic(self) -> bool:
        return self.method != "lsa"

    @cached_property
    def topic_totals(self) -> np.ndarray:
        """Tokens in each topic: languages by topics."""
        return np.array([np.bincount(side.indices, side.data, self.num_topics) for side in self.word_topic])

    def normalizers(self, language: int) -> np.ndarray:
        """The denominator of φ for each topic."""
        return self.topic_totals[language] + self.word_topic[language].shape[0] * self.beta[language]

    def phi(self, language: int, words: np.ndarray | slice = slice(None)) -> np.ndarray:
        """P(word | topic), dense: `words` by topics."""
        return (self.word_topic[language][words].toarray() + self.beta[language]) / self.normalizers(language)


@dataclass(frozen=True)
class Mixtures:
    """θ[d] = weights[d] + prior_share[d] · prior, which sums to 1 without being stored densely.

    For LSA the weights are the document's coordinates at unit length, and `prior_share` is 0.
    """

    weights: sparse.csr_array
    prior_share: np.ndarray
    prior: np.ndarray

    def __len__(self) -> int:
        return self.weights.shape[0]

    def dense(self, documents: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.weights[documents].toarray() + np.outer(self.prior_share[documents], self.prior)
