"""Every two documents' dot product, on which both clustering and classification rest."""

import numpy as np
from numba import njit
from scipy import sparse

from clir_topics.applications.features import Vectors
from clir_topics.resources import map_threads

# A column with entries in more than this share of the rows is quicker to multiply when dense.
_WELL_FILLED = 0.1
_ROWS = 256


def products(vectors: Vectors, threads: int | None) -> np.ndarray:
    """Documents by documents, in single precision."""
    words, size = vectors.rest, len(vectors.dense)
    filled = np.bincount(words.indices, minlength=words.shape[1]) > _WELL_FILLED * size
    dense = np.hstack([vectors.dense, words[:, filled].toarray()])
    result = dense @ dense.T
    add_products(words[:, ~filled], result, threads)
    return result


def add_products(rows: sparse.csr_array, result: np.ndarray, threads: int | None) -> None:
    """Add rows·rowsᵀ to the dense `result`, which scipy would first build as a sparse matrix."""
    columns = rows.T.tocsr()
    arrays = [(each.indptr.astype(np.uint64), each.indices.astype(np.uint32), each.data) for each in (rows, columns)]
    map_threads(
        lambda start: _add_products(start, arrays[0], arrays[1], result[start : start + _ROWS]),
        range(0, len(result), _ROWS),
        threads,
    )


@njit(cache=True, nogil=True)
def _add_products(
    first: int, rows: tuple[np.ndarray, ...], columns: tuple[np.ndarray, ...], result: np.ndarray
) -> None:
    (row_starts, row_columns, row_values), (starts, others, values) = rows, columns
    for row in range(len(result)):
        sums = result[row]
        for i in range(row_starts[first + row], row_starts[first + row + 1]):
            value = row_values[i]
            for j in range(starts[row_columns[i]], starts[row_columns[i] + np.uint32(1)]):
                sums[others[j]] += value * values[j]
