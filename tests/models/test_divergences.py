import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import distance
from scipy.stats import entropy

from clir_topics.errors import InputError
from clir_topics.models.divergences import MEASURES, pairwise, similarity

REFERENCES = {
    "kl": lambda p, q: entropy(p, q, base=2),
    "symmetric-kl": lambda p, q: (entropy(p, q, base=2) + entropy(q, p, base=2)) / 2,
    "js": lambda p, q: distance.jensenshannon(p, q, base=2) ** 2,
    "hellinger": lambda p, q: np.sqrt(1 - np.sqrt(p * q).sum()),
    "cosine": lambda p, q: 1 - distance.cosine(p, q),
    "dot": np.dot,
    "euclidean": distance.euclidean,
}


@pytest.mark.parametrize("measure", MEASURES)
@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.integers(0, 1000), st.integers(1, 6), st.integers(1, 6), st.sampled_from([2, 7, 30_000]))
def test_each_measure_equals_scipys(measure, seed, rows, columns, size):
    random = np.random.default_rng(seed)
    first, second = (random.dirichlet(np.full(size, 2.0), count) for count in (rows, columns))
    expected = [[REFERENCES[measure](p, q) for q in second] for p in first]
    assert pairwise(first, second, measure) == pytest.approx(np.array(expected), abs=1e-7)


@pytest.mark.parametrize("measure", MEASURES)
def test_similarity_is_finite_and_largest_for_the_same_distribution(measure):
    rows = np.array([[1, 0, 0], [0, 0.9, 0.1], [0, 0.1, 0.9]])
    scores = similarity(rows, rows, measure)
    assert np.isfinite(scores).all()
    assert scores.argmax(axis=1).tolist() == [0, 1, 2]


def test_signed_vectors_and_unknown_measures_are_refused():
    signed = np.array([[0.6, -0.8]])
    assert pairwise(signed, -signed, "cosine") == pytest.approx(-1)
    with pytest.raises(InputError, match="signed"):
        pairwise(signed, signed, "js")
    with pytest.raises(InputError, match="hellinger"):
        pairwise(signed, signed, "manhattan")
