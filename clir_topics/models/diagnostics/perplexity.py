"""Perplexity by document completion: half of a document's tokens give θ, which must predict the rest."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from clir_topics.models.inference import infer
from clir_topics.models.topics import Topics

_BATCH_DOCUMENTS = 256


class Completion(NamedTuple):
    """Σ log Σ_k φ[k,w]·θ[d,k] over the hidden `tokens`."""

    log_likelihood: float
    tokens: int

    @property
    def perplexity(self) -> float:
        return float(np.exp(-self.log_likelihood / self.tokens)) if self.tokens else np.nan


def split_tokens(counts: sparse.csr_array, seed: int = 0) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The shown and the hidden half of each document, by the toss of a coin for each token."""
    shown = counts.astype(np.int64)
    shown.data = np.random.default_rng(seed).binomial(shown.data, 0.5)
    shown.eliminate_zeros()
    return shown, counts - shown


def complete_documents(
    topics: Topics, counts: sparse.csr_array, language: int = 0, *, seed: int = 0, threads: int | None = None
) -> Completion:
    """How well `topics` predict the hidden half of each row of `counts`."""
    shown, hidden = split_tokens(counts, seed)
    mixtures = infer(topics, shown, language, threads=threads)
    log_likelihood = 0.0
    for start in range(0, len(mixtures), _BATCH_DOCUMENTS):
        documents = slice(start, start + _BATCH_DOCUMENTS)
        batch = hidden[documents].tocoo()
        words, columns = np.unique(batch.col, return_inverse=True)
        probabilities = mixtures.dense(documents) @ topics.phi(language, words).T
        log_likelihood += batch.data @ np.log(probabilities[batch.row, columns])
    return Completion(float(log_likelihood), int(hidden.sum()))
