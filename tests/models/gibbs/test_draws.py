import numpy as np
import pytest

from clir_topics.models.gibbs.draws import draw, uniform_pair
from clir_topics.models.simd import padded

LARGEST = np.float32(1 - 2**-24)


@pytest.mark.parametrize("size", [1, 2, 3, 15, 16, 17, 33, 100, 1000])
def test_draws_at_the_edges_of_the_range_stay_among_the_weights(size):
    random, weights = np.random.default_rng(size), np.zeros(padded(size), np.float32)
    for _ in range(200):
        weights[:size] = 10 ** random.uniform(-random.uniform(0, 20), 0, size)
        assert draw(weights, size, weights.copy(), np.float32(0), np.float32(0)) == 0
        for across in (np.float32(0), LARGEST):
            assert draw(weights, size, weights.copy(), across, LARGEST) in range(size)


def test_each_index_takes_its_weight_s_share_of_the_unit_square():
    weights = np.zeros(96, np.float32)
    weights[:83] = np.random.default_rng(0).uniform(0.1, 1, 83)
    grid, sums = (np.arange(300, dtype=np.float32) + 0.5) / 300, weights.copy()
    drawn = [draw(weights, 83, sums, across, down) for across in grid for down in grid]
    assert np.bincount(drawn, minlength=96) / len(drawn) == pytest.approx(weights / weights.sum(), rel=0.1)


def test_the_generator_gives_splitmix64_s_published_sequence():
    state = 1234567
    for bits in (6457827717110365317, 3203168211198807973, 9817491932198370423):
        state, across, down = uniform_pair(np.uint64(state))
        assert (across, down) == ((bits >> 40) / 2**24, bits % 2**24 / 2**24)
