"""How far apart, or how alike, distributions are. Divergences are in bits."""

from collections.abc import Callable

import numpy as np

from clir_topics.errors import InputError

# A zero counts as this inside a logarithm, so that KL stays finite and can be ranked and averaged.
_FLOOR = 1e-12
_CACHED_CELLS = 2**16


def pairwise(first: np.ndarray, second: np.ndarray, measure: str) -> np.ndarray:
    """`measure` between each row p of `first` and each row q of `second`: len(first) by len(second).

    kl            D(p ‖ q) = Σ p·log₂(p/q)
    symmetric-kl  ½·[D(p ‖ q) + D(q ‖ p)]
    js            ½·[D(p ‖ m) + D(q ‖ m)], where m = (p + q)/2
    hellinger     √(1 - Σ √(p·q))
    cosine, dot   similarities; these two and `euclidean` also suit signed vectors
    """
    if measure not in _MEASURES:
        raise InputError(f"there is no measure {measure!r}; choose from {', '.join(MEASURES)}")
    first, second = (np.atleast_2d(np.asarray(rows, np.float64)) for rows in (first, second))
    if measure not in VECTOR_MEASURES and min(first.min(initial=0), second.min(initial=0)) < 0:
        raise InputError(
            f"{measure} compares distributions and these vectors are signed, as LSA's are; "
            f"choose from {', '.join(VECTOR_MEASURES)}"
        )
    return _MEASURES[measure](first, second)


def similarity(first: np.ndarray, second: np.ndarray, measure: str) -> np.ndarray:
    """`pairwise`, with distances negated so that larger always means more alike."""
    values = pairwise(first, second, measure)
    return values if measure in ("cosine", "dot") else 0.0 - values


def _log(rows: np.ndarray) -> np.ndarray:
    return np.log2(np.maximum(rows, _FLOOR))


def _entropy(rows: np.ndarray) -> np.ndarray:
    return -np.einsum("ik,ik->i", rows, _log(rows))


def _kl(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.maximum(-(first @ _log(second).T) - _entropy(first)[:, None], 0)


def _symmetric_kl(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (_kl(first, second) + _kl(second, first).T) / 2


def _js(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """H(m) - (H(p) + H(q))/2. No matrix product gives H(m), so it is taken in blocks that fit the cache."""
    if len(first) > len(second):
        return _js(second, first).T
    mixed = np.empty((len(first), len(second)))
    rows = max(1, _CACHED_CELLS // second.shape[1])
    for start in range(0, len(second), rows):
        halves = second[start : start + rows] / 2
        for row, p in enumerate(first):
            mixed[row, start : start + rows] = _entropy(halves + p / 2)
    return np.maximum(mixed - np.add.outer(_entropy(first), _entropy(second)) / 2, 0)


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first @ second.T


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ik,ik->i", rows, rows)


def _cosine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.outer(_squares(first), _squares(second)))
    return _dot(first, second) / np.where(lengths > 0, lengths, 1)


def _euclidean(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(np.add.outer(_squares(first), _squares(second)) - 2 * _dot(first, second), 0))


def _hellinger(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return _euclidean(np.sqrt(first), np.sqrt(second)) / np.sqrt(2)


_MEASURES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "kl": _kl,
    "symmetric-kl": _symmetric_kl,
    "js": _js,
    "hellinger": _hellinger,
    "cosine": _cosine,
    "dot": _dot,
    "euclidean": _euclidean,
}
MEASURES = tuple(_MEASURES)
VECTOR_MEASURES = ("cosine", "dot", "euclidean")
