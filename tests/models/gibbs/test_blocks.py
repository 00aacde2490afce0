import numpy as np
import pytest
from scipy import sparse

from clir_topics.models.gibbs.blocks import Blocks
from clir_topics.tokens import Tokens


def test_a_sweep_visits_every_block_once_and_no_step_repeats_a_group():
    steps = Blocks.cut([sparse.csr_array(np.ones((9, 9), int))], 5).steps
    assert all(sorted(line) == list(range(5)) for line in [*steps, *steps.T])


def test_a_large_zipfian_corpus_has_eight_times_more_work_than_critical_path():
    random, zipf = np.random.default_rng(0), 1 / np.arange(3, 20_003)
    offsets = np.cumsum([0, *random.lognormal(4.5, 1, 11_000).astype(int)])
    counts = Tokens(random.choice(len(zipf), offsets[-1], p=zipf / zipf.sum()), offsets).counts(len(zipf))
    assert Blocks.cut([counts]).parallelism >= 8


def test_parallelism_counts_the_largest_block_of_each_step():
    blocks = Blocks.cut([sparse.csr_array([[5, 2], [3, 1]])], 2)
    assert blocks.parallelism == pytest.approx(11 / (5 + 3))
