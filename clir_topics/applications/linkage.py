"""Agglomerative clustering by the nearest-neighbour chain.

scipy's does the same, but first copies the distances twice, and takes five times as long.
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
    active, sizes = np.arange(len(apart), dtype=np.uint32), np.ones(len(apart))
    _chain(apart, LINKAGES.index(linkage), active, sizes, np.empty_like(active), np.zeros(len(apart)), pairs, heights)
    return pairs[heights.argsort(kind="stable")]


@njit(cache=True, nogil=True, error_model="numpy")
def _chain(
    apart: np.ndarray,
    linkage: int,
    active: np.ndarray,
    sizes: np.ndarray,
    chain: np.ndarray,
    formed_at: np.ndarray,
    pairs: np.ndarray,
    heights: np.ndarray,
) -> None:
    """Go from a cluster to its nearest until two are each other's, merge those, and carry on from the one before."""
    length = 0
    for merge in range(len(pairs)):
        clusters = active[: len(active) - merge]
        if length == 0:
            chain[0], length = clusters[0], 1
        while True:
            tip = chain[length - 1]
            nearest = chain[length - 2] if length > 1 else clusters[int(tip == clusters[0])]
            distances, least = apart[tip], apart[tip, nearest]
            for other in clusters:
                if distances[other] < least and other != tip:
                    nearest, least = other, distances[other]
            if length > 1 and nearest == chain[length - 2]:
                break
            chain[length], length = nearest, length + 1
        gone, kept, length = min(tip, nearest), max(tip, nearest), length - 2

        remaining = 0
        for other in clusters:
            if other != gone and other != kept:
                own_sizes = sizes[gone], sizes[kept], sizes[other]
                distance = _updated(linkage, apart[gone, other], apart[kept, other], least, *own_sizes)
                apart[kept, other] = apart[other, kept] = distance
            clusters[remaining] = other
            remaining += other != gone
        sizes[kept] += sizes[gone]
        # Rounding must not put a merge before those that formed its halves.
        heights[merge] = formed_at[kept] = max(least, formed_at[gone], formed_at[kept])
        pairs[merge, 0], pairs[merge, 1] = gone, kept


@njit(cache=True, nogil=True, error_model="numpy")
def _updated(linkage: int, to_a: float, to_b: float, between: float, a: float, b: float, own: float) -> float:
    """Lance and Williams's distance from a cluster of size `own` to the union of two of sizes `a` and `b`."""
    if linkage == _WARD:
        return np.sqrt(((own + a) * to_a * to_a + (own + b) * to_b * to_b - own * between * between) / (own + a + b))
    if linkage == _AVERAGE:
        return (a * to_a + b * to_b) / (a + b)
    return max(to_a, to_b) if linkage == _COMPLETE else min(to_a, to_b)
