"""Reading scattered rows of an array of gigabytes, where a kernel would otherwise mostly wait for memory."""

import numpy as np
from numba import njit, uint64

from clir_topics.models.simd import prefetch

_NEAR, _BATCH = 4, 32
_CACHE_LINE, _MOST_LINES = 64, 24


@njit(cache=True, nogil=True)
def extents(starts: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each row begins and ends, with empty ones after the last for `fetch` to look ahead to."""
    begins, ends = np.zeros(len(rows) + 2 * _BATCH, np.uint64), np.zeros(len(rows) + 2 * _BATCH, np.uint64)
    for number, row in enumerate(rows):
        begins[number], ends[number] = starts[row], starts[row + 1]
    return begins, ends


@njit(cache=True, nogil=True, inline="always")
def fetch(data: np.ndarray, begins: np.ndarray, ends: np.ndarray, number: int) -> None:
    """Call it before reading each row in turn."""
    # Most of the wait is for a page's address. Asked for together, many are found at once.
    if number % _BATCH == 0:
        for later in range(number + _BATCH * (number > 0), number + 2 * _BATCH):
            prefetch(data, begins[later])
    step, begin = uint64(_CACHE_LINE // data.itemsize), begins[number + _NEAR]
    for entry in range(begin, min(ends[number + _NEAR], begin + step * uint64(_MOST_LINES)) + step, step):
        prefetch(data, entry)


def aligned_zeros(rows: int, columns: int) -> np.ndarray:
    """Zeros of float32 that start on a cache line, so that reading a row of 16 reads one line and not two."""
    spare = np.zeros(rows * columns + _CACHE_LINE // 4, np.float32)
    return spare[-spare.ctypes.data % _CACHE_LINE // 4 :][: rows * columns].reshape(rows, columns)
