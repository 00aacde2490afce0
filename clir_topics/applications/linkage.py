"""Agglomerative clustering by the nearest-neighbour chain.

scipy's does the same, but first copies the distances twice, and takes several times as long.
"""

import numpy as np
from numba import njit

LINKAGES = ("ward", "complete", "average", "single")
_WARD, _COMPLETE, _AVERAGE, _ = range(len(LINKAGES))


def merges(apart: np.ndarray, linkage: str) -> np.ndarray:
    """Rows of (a cluster, the one that it joins), closest first. A cluster goes by the last of its documents.

    `apart` holds the distances, which must be exactly symmetric, and is used up.
    """
    pairs, heights = np.empty((len(apart) - 1, 2), np.int64), np.empty(len(apart) - 1)
    _chain(apart, apart.view(f"i{apart.itemsize}"), LINKAGES.index(linkage), pairs, heights)
    return pairs[heights.argsort(kind="stable")]


@njit(cache=True, nogil=True, error_model="numpy")
def _chain(apart: np.ndarray, bits: np.ndarray, linkage: int, pairs: np.ndarray, heights: np.ndarray) -> None:
    """Go from a cluster to its nearest until two are each other's, merge those, and carry on from the one before.

    A merge rewrites one row. Its column would miss the cache in every row, so a row catches up only when it is read.
    """
    size = len(apart)
    chain, length, sizes, barred = np.zeros(size, np.int64), 0, np.ones(size), np.zeros(size, np.bool_)
    formed_by, formed_at, merges_seen = np.full(size, -1), np.zeros(size), np.zeros(size, np.int64)
    unions = np.empty(0, np.int64)  # the clusters of several documents, newest first

    def row(cluster: int, merge: int, unions: np.ndarray) -> np.ndarray:
        for other in unions:
            if formed_by[other] < merges_seen[cluster]:
                break
            apart[cluster, other] = apart[other, cluster]
        merges_seen[cluster] = merge
        return apart[cluster]

    for merge in range(size - 1):
        if length == 0:
            chain[0], length = barred.argmin(), 1
        while True:
            tip, before = chain[length - 1], chain[max(length - 2, 0)]
            distances, barred[tip] = row(tip, merge, unions), True
            nearest, barred[tip] = _lowest(bits[tip], barred), False
            if length > 1 and not distances[nearest] < distances[before]:
                break
            chain[length], length = nearest, length + 1
        gone, kept, between, length = min(tip, before), max(tip, before), distances[before], length - 2

        _update(linkage, row(gone, merge, unions), row(kept, merge, unions), between, sizes[gone], sizes[kept], sizes)
        sizes[kept] += sizes[gone]
        barred[gone], formed_by[kept], pairs[merge, 0], pairs[merge, 1] = True, merge, gone, kept
        unions = np.append(kept, unions[(unions != gone) & (unions != kept)])
        # Rounding must not put a merge before those that formed its halves.
        heights[merge] = formed_at[kept] = max(between, formed_at[gone], formed_at[kept])


@njit(cache=True, nogil=True)
def _lowest(bits: np.ndarray, barred: np.ndarray) -> int:
    """The place of the least float that is not `barred`. They order as their bits do, and those loops vectorise."""
    least = most = np.iinfo(bits.dtype).max
    for i in range(len(bits)):
        least = min(least, most if barred[i] else bits[i])
    place = len(bits)
    for i in range(len(bits)):
        place = min(place, i if (bits[i] == least) & ~barred[i] else len(bits))
    return place


@njit(cache=True, nogil=True, error_model="numpy")
def _update(
    linkage: int, to_a: np.ndarray, to_b: np.ndarray, between: float, a: float, b: float, sizes: np.ndarray
) -> None:
    """Make `to_b` the distances to the union of two clusters of sizes `a` and `b`, by Lance and Williams's formula."""
    if linkage == _WARD:
        for i in range(len(sizes)):
            squares = (sizes[i] + a) * to_a[i] * to_a[i] + (sizes[i] + b) * to_b[i] * to_b[i]
            to_b[i] = np.sqrt((squares - sizes[i] * between * between) / (sizes[i] + a + b))
    elif linkage == _AVERAGE:
        for i in range(len(sizes)):
            to_b[i] = (a * to_a[i] + b * to_b[i]) / (a + b)
    else:
        for i in range(len(sizes)):
            to_b[i] = max(to_a[i], to_b[i]) if linkage == _COMPLETE else min(to_a[i], to_b[i])
