import numpy as np
from scipy import sparse

from clir_topics.applications.features import Vectors
from clir_topics.applications.products import products


def test_products_equal_numpys_on_any_number_of_threads():
    random = np.random.default_rng(0)
    dense, rest = random.random((2, 600, 40), np.float32)
    rest *= random.random((600, 40)) < np.linspace(0, 0.3, 40)
    one, three = (products(Vectors(dense, sparse.csr_array(rest)), threads) for threads in (1, 3))
    assert np.array_equal(one, three)
    np.testing.assert_allclose(one, dense @ dense.T + rest @ rest.T, rtol=1e-5)
