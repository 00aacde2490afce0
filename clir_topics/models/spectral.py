"""The leading directions of a count matrix: all of LSA, and a good start for EM."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import ThreadpoolController

_ROTATION_ROUNDS = 10
_NOISE_SHARE = 0.2
# BLAS rounds differently on each number of threads, and results must not depend on that.
_one_thread = ThreadpoolController().wrap(limits=1, user_api="blas")


@_one_thread
def truncated_svd(
    matrix: sparse.csr_array, rank: int, seed: int, refinements: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """U, D and V of `matrix` ≈ U·D·Vᵀ, in `rank` dimensions or as many as it has."""
    left, strengths, right = randomized_svd(matrix, min(rank, *matrix.shape), n_iter=refinements, random_state=seed)
    real = strengths > 1e-4 * strengths[0]
    return left[:, real], strengths[real], right[real].T


def starting_mixtures(counts: sparse.csr_array, num_topics: int, seed: int) -> np.ndarray:
    """A first θ, from which EM reaches better optima than from noise, and in a fraction of the rounds.

    Roots even out the counts' variances, and long documents weigh more, as they do in the likelihood.
    """
    entries = counts.tocoo()
    idf = np.log((counts.shape[0] + 1) / np.bincount(entries.col)[entries.col])
    lengths = counts.sum(axis=1)[entries.row]
    entries.data = np.sqrt(entries.data * idf / np.sqrt(np.maximum(lengths, 1))).astype(np.float32)
    axes = _varimax(truncated_svd(entries.tocsr(), num_topics, seed, refinements=2)[0])
    # A weight of 0 could never grow.
    theta = np.random.default_rng(seed).standard_exponential((len(axes), num_topics), np.float32)
    theta *= _NOISE_SHARE / num_topics
    theta[:, : axes.shape[1]] += normalize(np.maximum(axes, 0) ** 2, "l1")
    return normalize(theta, "l1")


@_one_thread
def _varimax(axes: np.ndarray) -> np.ndarray:
    """Orthonormal `axes`, turned so that each row lies along few of them, mostly on the positive side."""
    turned = axes
    for _ in range(_ROTATION_ROUNDS):
        squares = turned * turned
        left, _, right = np.linalg.svd(axes.T @ (turned * (squares - squares.mean(axis=0))))
        turned = axes @ (left @ right)
    return np.where((turned * np.abs(turned)).sum(axis=0) < 0, -turned, turned)
