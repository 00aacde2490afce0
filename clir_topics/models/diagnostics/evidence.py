"""The likelihood of the training words, with φ integrated out."""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln, logsumexp

from clir_topics.models.topics import Topics


def word_likelihood(topics: Topics) -> float:
    """log P(w | z) = Σ_l Σ_k [log Γ(V·β) - log Γ(v[k] + V·β) + Σ_w (log Γ(v[k,w] + β) - log Γ(β))]."""
    total = 0.0
    for language, (counts, beta) in enumerate(zip(topics.word_topic, topics.beta, strict=True)):
        total += (gammaln(counts.shape[0] * beta) - gammaln(topics.normalizers(language))).sum()
        total += (gammaln(counts.data.astype(np.float64) + beta) - gammaln(beta)).sum()
    return float(total)


def marginal_likelihood(samples: Sequence[Topics]) -> float:
    """log P(w | K), as the harmonic mean of P(w | z) over Gibbs samples (Griffiths and Steyvers 2004)."""
    return float(np.log(len(samples)) - logsumexp([-word_likelihood(sample) for sample in samples]))
