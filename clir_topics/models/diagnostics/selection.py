"""How many topics a corpus supports."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.models.diagnostics.perplexity import complete_documents

if TYPE_CHECKING:
    from clir_topics.models.estimator import TopicEstimator

_HELD_OUT_ONE_IN = 10


class Candidate(NamedTuple):
    """One K's log-likelihoods per token: of the held-out documents, and the marginal one of the rest."""

    num_topics: int
    held_out: float
    marginal: float


def assess(sampler: "TopicEstimator", counts: Sequence[sparse.csr_array], seed: int = 0) -> Candidate:
    """Fit `sampler` on nine documents in ten, and complete the others.

    The split follows from `seed` alone, so every K is judged on the same tokens. The marginal likelihood is
    bounded from below, since the harmonic mean of samples keeps rising with K, far past a planted number.
    """
    from clir_topics.models.variational import evidence_bound  # scikit-learn is slow to import

    held_out = np.random.default_rng(seed).permutation(counts[0].shape[0]) % _HELD_OUT_ONE_IN == 1
    training = [side[~held_out] for side in counts]
    sampler.fit(training)
    likelihood, tokens = np.sum(
        [
            complete_documents(sampler.topics_, side[held_out], language, seed=seed, threads=sampler.n_jobs)
            for language, side in enumerate(counts)
        ],
        axis=0,
    )
    if not tokens:
        raise InputError("the corpus is too small to hold any words out; give more documents")
    marginal = evidence_bound(sampler.topics_, training, sampler.n_jobs)
    return Candidate(sampler.topics_.num_topics, float(likelihood / tokens), marginal)
