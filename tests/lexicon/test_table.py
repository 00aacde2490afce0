import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from clir_topics.lexicon import Weights


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 6), st.floats(0, 9))), st.integers(0, 99))
def test_sparse_products_equal_dense_ones(entries, seed):
    matrix = sparse.csr_array(np.random.default_rng(seed).poisson(0.5, (7, 5)))
    vector = Weights.of([i for i, _ in entries], [value for _, value in entries])
    expected = np.bincount(*vector, 7) @ matrix.toarray()
    np.testing.assert_allclose(np.bincount(*vector.through(matrix), 5), expected)


def test_top_is_largest_first_and_steady_on_ties():
    assert Weights.of([7, 8, 9, 3], [1, 5, 1, 1]).top(3).ids.tolist() == [8, 7, 9]
