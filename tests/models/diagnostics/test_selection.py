from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.special import poch

from clir_topics.errors import InputError
from clir_topics.models import BiLDA, Topics
from clir_topics.models.diagnostics.selection import assess
from clir_topics.models.variational import evidence_bound
from tests.models.known_topics import plant


def test_both_likelihoods_peak_at_the_planted_number():
    counts, _, _ = plant(8, sizes=(300, 250), documents=500)
    curve = [assess(BiLDA(size, learn_priors=True, n_jobs=1), counts) for size in (2, 4, 8, 16, 32)]
    assert max(curve, key=lambda candidate: candidate.held_out).num_topics == 8
    assert max(curve, key=lambda candidate: candidate.marginal).num_topics == 8


@pytest.mark.parametrize("alpha, gap", [([0.7], 1e-5), ([0.9, 2.0], 0.3)])
def test_the_bound_is_exact_for_one_topic_and_under_the_enumerated_likelihood_for_two(alpha, gap):
    alpha, betas = np.array(alpha), np.array([0.8, 1.5])
    counts = np.array([[[2, 0], [0, 1]], [[1, 0], [1, 2]]])  # language, document, word
    tokens = [place for place in np.ndindex(counts.shape) for _ in range(counts[place])]
    exact = 0
    for assignments in product(range(len(alpha)), repeat=len(tokens)):
        cells = np.zeros((*counts.shape, len(alpha)))
        for token, topic in zip(tokens, assignments, strict=True):
            cells[(*token, topic)] += 1
        documents, words = cells.sum(axis=(0, 2)), cells.sum(axis=1)
        joint = poch(alpha, documents).prod() / poch(alpha.sum(), documents.sum(axis=1)).prod()
        joint *= poch(betas[:, None, None], words).prod() / poch(2 * betas[:, None], words.sum(axis=1)).prod()
        exact += joint
    topics = Topics("gibbs", [sparse.csr_array(side, dtype=np.float32) for side in words], alpha, betas)
    shortfall = np.log(exact) / len(tokens) - evidence_bound(topics, list(map(sparse.csr_array, counts)))
    assert -1e-5 < shortfall < gap


def test_a_corpus_with_nothing_to_hold_out_is_refused():
    with pytest.raises(InputError, match="too small"):
        assess(BiLDA(2, max_iter=2), [sparse.csr_array([[3, 1]])])
