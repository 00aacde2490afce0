import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import njit

from clir_topics.models.simd import LANES, find, gather, load, matches, reach, splat, store, total


@njit
def compute(floats, integers, indices, value, out):
    store(out, 0, (load(floats, 3) + load(integers, 1)) * splat(np.float32(2)) - gather(floats, indices, 2))
    store(out, LANES, matches(indices, 2, value))
    return find(indices, 2, value), total(load(integers, 1))


@njit
def lanes_reached(weights, bounds):
    return [reach(load(weights, 0), bound) for bound in bounds]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 2**32))
def test_vector_operations_equal_numpy(seed):
    random = np.random.default_rng(seed)
    floats, integers = random.random(40, np.float32), random.integers(1000, size=20, dtype=np.int32)
    indices, out = random.integers(40, size=20, dtype=np.uint16), np.zeros(2 * LANES, np.float32)
    lane, summed = compute(floats, integers, indices, 7, out)
    expected = (floats[3:19] + integers[1:17].astype(np.float32)) * 2 - floats[indices[2:18]]
    assert out.tolist() == [*expected, *(indices[2:18] == 7)]
    assert (lane, summed) == ([*indices[2:18], 7].index(7), integers[1:17].sum())


def test_reach_is_a_search_of_the_cumulative_sum():
    weights, bounds = np.arange(LANES, dtype=np.float32) % 3, np.arange(17, dtype=np.float32)
    assert lanes_reached(weights, bounds) == np.searchsorted(weights.cumsum(), bounds, "right").tolist()


def test_rounding_never_lets_reach_pick_a_lane_of_zero():
    random = np.random.default_rng(0)
    for _ in range(300):
        weights = random.random(LANES, np.float32) * (random.random(LANES) < 0.5)
        edges = weights.cumsum().view(np.int32)[:, None] + np.arange(-3, 4, dtype=np.int32)
        lanes = lanes_reached(weights, edges[edges >= 0].view(np.float32))
        assert all(lane == LANES or weights[lane] > 0 for lane in lanes)
