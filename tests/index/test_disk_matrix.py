import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

from clir_topics.index import disk_matrix
from clir_topics.index.disk_matrix import DiskMatrix
from clir_topics.storage.bundle import open_bundle, seal

MATRICES = arrays(np.uint16, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.integers(0, 2))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(MATRICES, st.integers(0, 6), st.integers(1, 12))
def test_transposing_in_blocks_equals_numpys(dense, cut, entries):
    with tempfile.TemporaryDirectory() as scratch, patch.object(disk_matrix, "BLOCK_ENTRIES", entries):
        folder = Path(scratch)
        DiskMatrix(folder, "a").write(map(sparse.csr_array, (dense[:cut], dense[cut:]))).transpose("b")
        seal(folder, "test", {})
        turned = open_bundle(folder, "test").matrix("b")
        np.testing.assert_array_equal(turned.toarray(), dense.T, strict=True)
        assert turned.has_sorted_indices and turned.indices.dtype == np.int32
