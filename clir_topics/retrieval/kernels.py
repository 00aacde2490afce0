"""The loops over postings. A matrix is given by its three arrays, with words or topics as rows."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True)
def add_rows(
    indptr: np.ndarray,
    documents: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    positions: np.ndarray | None = None,
    bonuses: np.ndarray | None = None,
) -> None:
    """totals[d] += Σ_row weight · (value + bonuses[position])."""
    for i in range(len(rows)):
        start, end, weight = indptr[rows[i]], indptr[rows[i] + 1], np.float32(weights[i])
        for entry in range(np.uint64(start), np.uint64(end)):
            value = np.float32(values[entry])
            if positions is not None and bonuses is not None:
                value += bonuses[positions[entry]]
            totals[np.uint32(documents[entry])] += weight * value


@njit(cache=True, nogil=True)
def add_entries(documents: np.ndarray, values: np.ndarray, weight: float, totals: np.ndarray) -> None:
    """totals[documents] += weight · values."""
    for entry in range(len(documents)):
        totals[np.uint32(documents[entry])] += np.float32(weight) * values[entry]
