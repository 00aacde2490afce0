import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from clir_topics.index import on_disk


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(0, 30_000), min_size=1, max_size=4), st.sampled_from([500, 9000]), st.integers(0, 12))
def test_sorting_through_a_file_equals_numpys_and_cuts_no_group(sizes, block, low_bits):
    runs = [np.random.default_rng(size).integers(50_000, size=size).astype(np.uint64) for size in sizes]
    with tempfile.TemporaryDirectory() as scratch, patch.object(on_disk, "BLOCK_KEYS", block):
        sort = on_disk.DiskSort(Path(scratch), low_bits)
        for run in runs:
            sort.add(run.copy())
        blocks = list(sort.blocks())
    np.testing.assert_array_equal(np.concatenate(blocks), np.sort(np.concatenate(runs)))
    groups = [group for keys in blocks for group in np.unique(keys >> low_bits)]
    assert len(groups) == len(set(groups))
