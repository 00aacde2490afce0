"""Sparse matrices in a fit's saved state, which holds plain arrays only."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

_PARTS = ("data", "indices", "indptr", "shape")


def pack(name: str, matrix: sparse.csr_array) -> dict[str, np.ndarray]:
    return {f"{name}.{part}": np.asarray(getattr(matrix, part)) for part in _PARTS}


def unpack(name: str, state: Mapping[str, np.ndarray]) -> sparse.csr_array:
    *arrays, shape = (np.array(state[f"{name}.{part}"]) for part in _PARTS)
    return sparse.csr_array(tuple(arrays), tuple(shape))
