"""Every two documents' dot product, on which both clustering and classification rest."""

import numpy as np
from numba import njit
from scipy import sparse
from scipy.linalg.blas import ssyrk

from clir_topics.applications.features import Vectors
from clir_topics.resources import map_threads

# A column with entries in more than this share of the rows is quicker to multiply when dense.
_WELL_FILLED = 0.15
_ROWS = 256


def products(vectors: Vectors, threads: int | None) -> np.ndarray:
    """Documents by documents, in single precision and exactly symmetric."""
    words, size = vectors.rest, len(vectors.dense)
    filled = np.bincount(words.indices, minlength=words.shape[1]) > _WELL_FILLED * size
    dense = np.hstack([vectors.dense, words[:, filled].toarray()], dtype=np.float32)
    # BLAS counts in columns, so its upper half is our lower one.
    result = ssyrk(1, dense.T, trans=True).T if dense.size else np.zeros((size, size), np.float32)
    _add_lower_products(words[:, ~filled], result, threads)
    return mirrored(result, threads)


def sparse_products(rows: sparse.csr_array, threads: int | None) -> np.ndarray:
    """rows·rowsᵀ as a dense array, which scipy would first build as a sparse one."""
    result = np.zeros((rows.shape[0], rows.shape[0]), np.float32)
    _add_lower_products(rows, result, threads)
    return mirrored(result, threads)


def mirrored(square: np.ndarray, threads: int | None) -> np.ndarray:
    """`square`, with its lower half copied over the upper, in tiles that stay in the cache."""

    def mirror(start: int) -> None:
        rows = slice(start, start + _ROWS)
        square[rows, rows] = np.tril(square[rows, rows]) + np.tril(square[rows, rows], -1).T
        for first in range(start + _ROWS, len(square), _ROWS):
            square[rows, first : first + _ROWS] = square[first : first + _ROWS, rows].T

    map_threads(mirror, range(0, len(square), _ROWS), threads)
    return square


def _add_lower_products(rows: sparse.csr_array, result: np.ndarray, threads: int | None) -> None:
    columns = rows.T.tocsr()
    arrays = [(each.indptr.astype(np.uint64), each.indices.astype(np.uint32), each.data) for each in (rows, columns)]
    map_threads(
        lambda start: _add_to_rows(start, arrays[0], arrays[1], result[start : start + _ROWS]),
        range(0, len(result), _ROWS)[::-1],
        threads,
    )


@njit(cache=True, nogil=True)
def _add_to_rows(first: int, rows: tuple[np.ndarray, ...], columns: tuple[np.ndarray, ...], result: np.ndarray) -> None:
    """Add the products of the rows from `first` on with those up to themselves. A column lists its rows in order."""
    (row_starts, row_columns, row_values), (starts, others, values) = rows, columns
    for row in range(len(result)):
        sums = result[row]
        for i in range(row_starts[first + row], row_starts[first + row + 1]):
            value = row_values[i]
            for j in range(starts[row_columns[i]], starts[row_columns[i] + np.uint32(1)]):
                if others[j] > first + row:
                    break
                sums[others[j]] += value * values[j]
