"""What pLSA, variational LDA, LSA and the HDP all promise."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from clir_topics.errors import InputError
from clir_topics.models import HDP, LSA, PLSA, VariationalLDA
from tests.models.known_topics import Recorder, plant

pytestmark = pytest.mark.parametrize(
    "estimator",
    [PLSA(20, max_iter=8), VariationalLDA(20, max_iter=8), HDP(20, max_iter=8), LSA(20)],
    ids=lambda estimator: type(estimator).__name__,
)
COUNTS, _, _ = plant()


def as_bytes(fitted):
    topics = fitted.topics_
    sides = [array for side in topics.word_topic for array in (side.data, side.indices, side.indptr)]
    return [array.tobytes() for array in (*sides, topics.alpha, topics.beta, fitted.trace_)]


def test_a_fit_resumed_from_any_state_ends_with_the_same_bytes(estimator):
    recorder = Recorder()
    whole = clone(estimator).fit(COUNTS, monitor=recorder)
    assert recorder.steps == whole.trace_.tolist()
    for state in recorder.states:
        assert as_bytes(clone(estimator).fit(COUNTS, monitor=Recorder(state))) == as_bytes(whole)


def test_the_seed_decides_the_result_and_threads_do_not(estimator):
    def fit(threads, seed):
        with threadpool_limits(threads):
            return as_bytes(clone(estimator).set_params(n_jobs=threads, random_state=seed).fit(COUNTS))

    assert fit(1, seed=0) == fit(3, seed=0) != fit(1, seed=1)


def test_empty_documents_unused_words_and_more_topics_than_words_are_fitted(estimator):
    first = np.array([[2, 0, 1, 0], [0, 0, 0, 0], [0, 3, 1, 0], [0, 0, 0, 0]])
    second = np.array([[1, 0], [0, 0], [0, 0], [0, 4]])
    fitted = clone(estimator).fit([first, second])
    assert np.isfinite(fitted.trace_).all()
    assert np.isfinite(fitted.transform(first)).all()
    for side, counts in zip(fitted.topics_.word_topic, (first, second), strict=True):
        assert isinstance(side, sparse.csr_array) and side.dtype == np.float32
        assert side.shape == (counts.shape[1], fitted.topics_.num_topics)


def test_the_input_is_left_as_it_was(estimator):
    counts = sparse.csr_array(COUNTS[0], dtype=np.float32)
    clone(estimator).fit(counts)
    assert (counts != COUNTS[0]).nnz == 0


def test_impossible_settings_and_empty_corpora_are_refused(estimator):
    wrong = {"n_components": 0, "max_iter": 2.5, "random_state": None, "alpha": 0, "beta": np.nan, "gamma": -1}
    for name in wrong.keys() & estimator.get_params():
        with pytest.raises(InputError, match=name):
            clone(estimator).set_params(**{name: wrong[name]}).fit(COUNTS)
    with pytest.raises(InputError, match="no words"):
        clone(estimator).fit(np.zeros((3, 4)))
