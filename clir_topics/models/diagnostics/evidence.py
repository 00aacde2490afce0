"""The likelihood of the training words, with φ integrated out."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import gammaln, logsumexp

from clir_topics.models.topics import Topics


def word_likelihood(word_topic: sparse.csr_array, beta: float) -> float:
    """One language's log P(w | z) = Σ_k log [Γ(V·β) / Γ(v[k] + V·β) · Π_w Γ(v[k,w] + β) / Γ(β)]."""
    counts, mass = word_topic.data.astype(np.float64), word_topic.shape[0] * beta
    totals = np.bincount(word_topic.indices, counts)
    return float(
        (gammaln(counts + beta) - gammaln(beta)).sum() + (gammaln(mass) - gammaln(totals + mass)).sum()
    )


def marginal_likelihood(samples: Sequence[Topics]) -> float:
    """log P(w | K), as the harmonic mean of P(w | z) over Gibbs samples (Griffiths and Steyvers 2004)."""
    likelihoods = np.array([sum(map(word_likelihood, sample.word_topic, sample.beta)) for sample in samples])
    return float(np.log(len(samples)) - logsumexp(-likelihoods))
