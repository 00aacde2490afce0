import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from clir_topics.errors import InputError
from clir_topics.models import BiLDA
from tests.models.known_topics import Recorder, plant, recovery_error

COUNTS, PHIS, _ = plant()


def contents(fitted):
    arrays = [fitted.trace_]
    for sample in fitted.samples_:
        arrays += [sample.alpha, sample.beta]
        arrays += [array for side in sample.word_topic for array in (side.data, side.indices, side.indptr)]
    return [array.tobytes() for array in arrays]


def test_money_and_river_are_told_apart_and_share_bank():
    # river, stream, bank, money, loan
    phi = np.array([[0, 0, 1, 1, 1], [1, 1, 1, 0, 0]]) / 3
    money = np.linspace(0, 1, 64)[:, None].round(1)
    counts = np.random.default_rng(0).multinomial(16, money * phi[0] + (1 - money) * phi[1])
    for seed in range(5):
        assert recovery_error(BiLDA(2, alpha=1, max_iter=64, random_state=seed).fit(counts).topics_, [phi]) < 0.12


def test_planted_topics_are_recovered_and_aligned_in_three_languages():
    counts, phis, _ = plant(sizes=(120, 90, 60))
    # A chain can settle with two topics merged, which its likelihood gives away.
    fits = [BiLDA(6, alpha=0.15, n_blocks=4, n_jobs=1, random_state=seed).fit(counts) for seed in range(3)]
    assert recovery_error(max(fits, key=lambda fit: fit.trace_[-1, 1]).topics_, phis) < 0.1


def test_many_blocks_reach_the_serial_likelihood():
    def plateau(blocks):
        fits = [BiLDA(6, alpha=0.15, max_iter=150, n_blocks=blocks, n_jobs=1, random_state=seed) for seed in range(3)]
        return max(fit.fit(COUNTS).trace_[-5:, 1].mean() for fit in fits)

    assert plateau(12) == pytest.approx(plateau(1), rel=0.002)


def test_the_seed_decides_the_bytes_and_the_threads_do_not():
    def fit(threads, seed=0):
        estimator = BiLDA(20, max_iter=20, n_blocks=6, learn_priors=True, n_jobs=threads, random_state=seed)
        return contents(estimator.fit(COUNTS))

    assert fit(1) == fit(2) == fit(16) != fit(1, seed=1)


def test_a_resumed_fit_ends_with_the_same_bytes():
    estimator = BiLDA(8, max_iter=24, n_blocks=3, learn_priors=True, n_samples=3, sample_spacing=4, n_jobs=1)
    whole = contents(clone(estimator).fit(COUNTS, monitor=(recorder := Recorder())))
    assert len(recorder.states) == 24
    for done, state in enumerate(recorder.states, 1):
        assert contents(clone(estimator).fit(COUNTS, monitor=(resumed := Recorder(state)))) == whole
        assert resumed.steps == recorder.steps[done:]


def test_a_checkpoint_of_another_corpus_is_refused():
    BiLDA(4, max_iter=1).fit(COUNTS, monitor=(recorder := Recorder()))
    with pytest.raises(InputError, match="another corpus"):
        BiLDA(4, max_iter=2).fit([side[:100] for side in COUNTS], monitor=Recorder(recorder.states[0]))


def test_samples_are_the_chain_at_spaced_sweeps():
    samples = BiLDA(6, max_iter=30, burn_in=5, n_samples=3, sample_spacing=7).fit(COUNTS).samples_
    for sweeps, sample in zip((16, 23, 30), samples, strict=True):
        stopped = BiLDA(6, max_iter=sweeps, burn_in=5).fit(COUNTS).topics_
        assert (stopped.word_topic[1] != sample.word_topic[1]).nnz == 0


def test_planted_priors_are_learned():
    random, alpha, betas = np.random.default_rng(0), np.array([0.1, 0.2, 0.4, 0.8]), [0.03, 0.3]
    theta = random.dirichlet(alpha, 600)
    counts = [random.multinomial(40, theta @ random.dirichlet(np.full(400, beta), 4)) for beta in betas]
    topics = BiLDA(4, alpha=0.5, learn_priors=True, max_iter=300).fit(counts).topics_
    assert np.sort(topics.alpha) == pytest.approx(alpha, rel=0.2)
    assert topics.beta == pytest.approx(betas, rel=0.3)


def test_empty_documents_unused_words_and_a_silent_language_do_no_harm():
    counts = [np.array([[0, 0, 0], [3, 0, 1], [0, 0, 2]]), np.zeros((3, 2))]
    fitted = BiLDA(5, max_iter=20, learn_priors=True, n_blocks=4).fit(counts)
    assert fitted.topics_.topic_totals.sum(axis=1).tolist() == [6, 0]
    assert np.isfinite(fitted.trace_).all()
    assert fitted.transform(counts).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n_components": 0}, "n_components is 0"),
        ({"n_components": 20_001}, "from 1 up to 20,000"),
        ({"max_iter": 2.5}, "whole number"),
        ({"random_state": None}, "random_state is None"),
        ({"alpha": 0}, "alpha is 0"),
        ({"beta": float("nan")}, "beta is nan"),
        ({"max_iter": 5, "n_samples": 3}, "room for 1 samples"),
        ({"burn_in": 200}, "room for 0 samples"),
    ],
)
def test_bad_settings_are_refused(parameters, message):
    with pytest.raises(InputError, match=message):
        BiLDA(**parameters).fit(COUNTS)


@pytest.mark.parametrize(("count", "message"), [(0.5, "fractions"), (0, "no words"), (1e15, "GB of memory")])
def test_bad_counts_are_refused(count, message):
    with pytest.raises(InputError, match=message):
        BiLDA(2).fit([[count, 0]])


def test_it_works_in_a_pipeline():
    pipeline = make_pipeline(CountVectorizer(), BiLDA(2, alpha=0.1))
    pipeline.fit(["money loan bank", "river stream bank"] * 20)
    money, river, loan = pipeline.transform(["money bank", "river bank", "loan"]).argmax(axis=1)
    assert money == loan != river


class RoundingBiLDA(BiLDA):
    """scikit-learn's checks fit on fractions, which BiLDA refuses."""

    def _fit(self, counts, monitor):
        return super()._fit([sparse.csr_array(np.ceil(side.toarray())) for side in counts], monitor)


@parametrize_with_checks(
    [RoundingBiLDA(3, max_iter=4)],
    expected_failed_checks=lambda _: {"check_transformer_preserve_dtypes": "θ is always float32"},
)
def test_scikit_learn_s_checks_pass(estimator, check):
    check(estimator)
