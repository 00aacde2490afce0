from itertools import product

import numpy as np
import pytest
from scipy import optimize, sparse
from scipy.special import gammaln, softmax

from clir_topics.errors import InputError
from clir_topics.models import Topics
from clir_topics.models.inference import infer
from tests.models.known_topics import plant


def topics_of(phis, alpha, method="gibbs", beta=0.01):
    sides = [sparse.csr_array(np.round(phi.T * 5000).astype(np.float32)) for phi in phis]
    return Topics(method, sides, np.full(len(phis[0]), alpha, float), np.full(len(phis), beta))


COUNTS, PHIS, _ = plant(num_topics=400, sizes=(2000, 1500), documents=600, length=150, alpha=0.01)
TOPICS = topics_of(PHIS, 0.01)


def test_theta_is_close_to_the_enumerated_posterior_mean():
    phi = np.array([[0.6, 0.3, 0.1, 0], [0.1, 0.3, 0.3, 0.3], [0.2, 0, 0.2, 0.6]])
    topics, words = topics_of([phi], [0.3, 0.5, 0.8]), [0, 0, 1, 2, 2, 3]
    states = np.array(list(product(range(3), repeat=len(words))))
    counts = np.eye(3)[states].sum(axis=1) + topics.alpha
    posterior = softmax(np.log(topics.phi(0)[words, states]).sum(axis=1) + gammaln(counts).sum(axis=1))
    theta = infer(topics, sparse.csr_array([np.bincount(words)])).dense()[0]
    assert theta == pytest.approx(posterior @ counts / counts[0].sum(), abs=0.04)


def test_a_one_word_document_gets_its_exact_posterior_mean():
    topics = topics_of([PHIS[0][:5]], [0.1, 0.2, 0.3, 0.4, 0.5], beta=2)
    chances = topics.phi(0) * topics.alpha
    expected = (chances / chances.sum(axis=1, keepdims=True) + topics.alpha) / 2.5
    assert infer(topics, sparse.eye_array(2000, format="csr")).dense() == pytest.approx(expected, abs=2e-3)


def test_plsa_folds_in_to_the_maximum_likelihood():
    counts, phis, _ = plant(num_topics=3, documents=5)
    topics = topics_of(phis, 0, "plsa")
    for row, theta in zip(counts[0].toarray(), infer(topics, counts[0]).dense(), strict=True):
        best = optimize.minimize(lambda x, row=row: -row @ np.log(topics.phi(0) @ softmax(x)), np.zeros(3))
        assert theta == pytest.approx(softmax(best.x), abs=0.005)


def test_lsa_projects_to_unit_length():
    loadings = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)
    topics = Topics("lsa", [sparse.csr_array(loadings)], np.zeros(3), np.zeros(1))
    theta = infer(topics, sparse.csr_array([[1, 0, 2, 5], [0, 0, 0, 0]])).dense()
    coordinates = [1, 0, 2, 5] @ loadings
    assert theta == pytest.approx(np.array([coordinates / np.linalg.norm(coordinates), [0, 0, 0]]), abs=1e-6)


@pytest.mark.parametrize("language", [0, 1])
def test_theta_is_sparse_and_near_the_fixed_point_over_all_topics(language):
    mixtures = infer(TOPICS, COUNTS[language], language)
    distances = []
    for document, theta in enumerate(mixtures.dense(slice(20))):
        row = COUNTS[language][[document]]
        gamma = np.zeros_like(phi := TOPICS.phi(language, row.indices))
        for _ in range(100):
            gamma = phi * (row.data @ gamma - gamma + 0.01)
            gamma /= gamma.sum(axis=1, keepdims=True)
        distances.append(np.abs(theta - (row.data @ gamma + 0.01) / 154).sum() / 2)
    assert np.mean(distances) < 0.1
    assert mixtures.dense().sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert mixtures.weights.nnz / len(mixtures) < 40
    assert mixtures.weights.has_canonical_format and mixtures.weights.dtype == np.float32


def test_theta_does_not_depend_on_batch_position_or_threads():
    whole = infer(TOPICS, COUNTS[0], threads=1).dense()
    order = np.random.default_rng(0).permutation(600)
    assert np.array_equal(infer(TOPICS, COUNTS[0][order], threads=16).dense(), whole[order])
    assert np.array_equal(infer(TOPICS, COUNTS[0][[431]]).dense(), whole[[431]])


def test_the_order_in_which_a_row_lists_its_words_does_not_matter():
    row = COUNTS[0][[0]]
    reversed_row = sparse.csr_array((row.data[::-1], row.indices[::-1], row.indptr), row.shape)
    assert np.array_equal(infer(TOPICS, reversed_row).dense(), infer(TOPICS, row).dense())


@pytest.mark.parametrize(("method", "alpha", "prior"), [("gibbs", [1, 3], [0.25, 0.75]), ("plsa", 0, [0.5, 0.5])])
def test_an_empty_document_or_one_of_impossible_words_gets_the_prior(method, alpha, prior):
    topics = topics_of([np.array([[1, 0, 0], [0, 1, 0]])], alpha, method, beta=0)
    mixtures = infer(topics, sparse.csr_array([[0, 0, 0], [0, 0, 1000]]))
    assert mixtures.weights.nnz == 0
    assert mixtures.dense() == pytest.approx(np.array([prior, prior]))


def test_no_documents_give_no_mixtures():
    assert infer(TOPICS, COUNTS[0][:0]).dense().shape == (0, 400)


@pytest.mark.parametrize(
    ("counts", "message"), [(COUNTS[1], "1500 columns"), (-COUNTS[0], "negative"), (COUNTS[0] * np.nan, "finite")]
)
def test_bad_counts_are_refused(counts, message):
    with pytest.raises(InputError, match=message):
        infer(TOPICS, counts)
