"""Drawing an index in proportion to its weight, sixteen weights at a time.

The weights stand in a table of LANES columns. `sums` holds each column's running sums, row after row. One
uniform number picks a column by its total and a second picks a row within it, so no loop scans the weights.
"""

import numpy as np
from numba import float32, njit, uint64

from clir_topics.models.simd import LANES, load, reach, splat, store, total


@njit(cache=True, nogil=True)
def uniform_pair(state: np.uint64) -> tuple[np.uint64, np.float32, np.float32]:
    """SplitMix64's next state, and two numbers in [0, 1). Each has 24 bits, so rounding cannot make it 1."""
    state += uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    bits ^= bits >> uint64(31)
    unit = float32(2.0**-24)
    return state, float32(bits >> uint64(40)) * unit, float32(bits & uint64(2**24 - 1)) * unit


@njit(cache=True, nogil=True)
def draw_in_column(sums: np.ndarray, size: int, column: int, down: np.float32) -> int:
    """An index of `column`, found by a bisection whose branches do not depend on the draw."""
    index, rows = column, (size + LANES - 1) // LANES
    bound = down * sums[uint64(index + (rows - 1) * LANES)]
    while rows > 1:
        half = rows >> 1
        index += half * LANES * (sums[uint64(index + (half - 1) * LANES)] <= bound)
        rows -= half
    return index


@njit(cache=True, nogil=True)
def draw(weights: np.ndarray, size: int, sums: np.ndarray, across: np.float32, down: np.float32) -> int:
    """An index among the first `size` weights, which are positive and followed by zeros."""
    running = splat(float32(0))
    for i in range(0, size, LANES):
        running = running + load(weights, i)
        store(sums, i, running)
    column = min(reach(running, across * total(running)), size - 1, LANES - 1)
    return draw_in_column(sums, size, column, down)
