"""pLSA and variational LDA, against their formulas in plain numpy and against planted topics."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import digamma, gammaln, logsumexp, softmax
from scipy.stats import dirichlet
from sklearn.decomposition import NMF, LatentDirichletAllocation

from clir_topics.models import PLSA, VariationalLDA
from tests.models.known_topics import Recorder, plant, recovery_error

ALPHA, BETA = 0.3, 0.05
ESTIMATORS = [PLSA, partial(VariationalLDA, alpha=0.15)]


def two_states(estimator):
    counts, _, _ = plant(3, sizes=(12, 9), documents=20, length=15)
    recorder = Recorder()
    estimator.set_params(max_iter=3).fit(counts, monitor=recorder)
    return np.hstack([side.toarray() for side in counts]), recorder.states[1], recorder.states[2]


def by_language(function, words):
    return np.vstack([function(side.astype(float)) for side in np.split(words, [12])])


def expected_logs(posterior, axis):
    return digamma(posterior) - digamma(posterior.sum(axis, keepdims=True))


def check_round(counts, log_theta, old_log_phi, log_phi, after):
    """Compare both E-steps with the definition, and return Σ n·log Σ_k t·b."""
    for logs, axis, name in ((old_log_phi, 0, "words"), (log_phi, 1, "documents")):
        expected = counts[:, :, None] * softmax(log_theta[:, None] + logs, axis=2)
        assert after[name] == pytest.approx(expected.sum(axis), abs=1e-3)
    return (counts * logsumexp(log_theta[:, None] + log_phi, axis=2)).sum()


def test_a_round_of_plsa_follows_hofmanns_formulas():
    counts, before, after = two_states(PLSA(3))
    log_theta = np.log(before["documents"] / before["documents"].sum(1, keepdims=True))
    log_phis = [by_language(lambda v: np.log(v / v.sum(0) + 1e-30), s["words"]) for s in (before, after)]
    likelihood = check_round(counts, log_theta, *log_phis, after)
    assert after["trace"][-1, 1] == pytest.approx(likelihood / counts.sum(), abs=1e-5)


def test_a_variational_round_follows_the_updates_and_reports_the_bound():
    counts, before, after = two_states(VariationalLDA(3, alpha=ALPHA, beta=BETA))
    gammas = before["documents"].astype(float) + ALPHA
    log_phis = [by_language(lambda v: expected_logs(v + BETA, 0), s["words"]) for s in (before, after)]
    bound = check_round(counts, expected_logs(gammas, 1), *log_phis, after)
    lambdas = [row for side in np.split(after["words"].astype(float) + BETA, [12]) for row in side.T]
    for posteriors, prior in ((gammas, ALPHA), (lambdas, BETA)):
        for q in posteriors:
            bound += gammaln(len(q) * prior) - len(q) * gammaln(prior)
            bound += (prior - 1) * expected_logs(q, 0).sum() + dirichlet(q).entropy()
    assert after["trace"][-1, 1] == pytest.approx(bound / counts.sum(), abs=1e-5)


@pytest.mark.parametrize("estimator", [PLSA, VariationalLDA, partial(VariationalLDA, alpha=0.01, beta=0.001)])
@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(0, 1000), st.integers(1, 40), st.integers(1, 3), st.integers(1, 30))
def test_the_objective_never_falls(estimator, seed, num_topics, languages, documents):
    counts, _, _ = plant(sizes=(30, 20, 25)[:languages], documents=documents, length=12, seed=seed)
    trace = estimator(num_topics, max_iter=30, random_state=seed, n_jobs=1).fit(counts).trace_
    assert trace[:, 0].tolist() == list(range(1, 31))
    assert np.diff(trace[:, 1]).min() > -2e-6  # float32's rounding


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("sizes", [(120,), (120, 90), (120, 90, 100)])
@pytest.mark.parametrize("seed", range(3))
def test_planted_topics_are_recovered_and_linked_across_languages(estimator, sizes, seed):
    counts, phis, _ = plant(sizes=sizes, length=60, seed=seed)
    assert recovery_error(estimator(6, max_iter=60, n_jobs=1).fit(counts).topics_, phis) < 0.1


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_new_counterparts_fold_in_to_the_same_mixture(estimator):
    counts, _, _ = plant(length=100)
    fitted = estimator(6, max_iter=50).fit([side[:250] for side in counts])
    first, second = (fitted.transform(side[250:], language) for language, side in enumerate(counts))
    assert first.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.abs(first - second).sum(axis=1).mean() / 2 < 0.12


def test_the_optima_are_as_good_as_scikit_learns():
    [counts], _, _ = plant(sizes=(150,))
    lda = LatentDirichletAllocation(6, doc_topic_prior=ALPHA, topic_word_prior=BETA, random_state=0).fit(counts)
    bound = VariationalLDA(6, alpha=ALPHA, beta=BETA).fit(counts).trace_[-1, 1]
    assert bound >= lda.score(counts) / counts.sum() - 1e-3

    nmf = NMF(6, solver="mu", beta_loss="kullback-leibler", random_state=0)
    fitted = nmf.fit_transform(sparse.csr_array(counts, dtype=float)) @ nmf.components_ + 1e-30
    likelihood = (counts * np.log(fitted / fitted.sum(1, keepdims=True))).sum() / counts.sum()
    assert PLSA(6).fit(counts).trace_[-1, 1] >= likelihood - 1e-3
