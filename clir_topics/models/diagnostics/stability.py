"""Whether two runs found the same topics."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from clir_topics.models.divergences import pairwise


class Matching(NamedTuple):
    """Topic `first[i]` of one run matches `second[i]` of the other, closest pair first.

    `distances` holds the symmetric KL, in bits, of every topic of the one from every topic of the other.
    """

    first: np.ndarray
    second: np.ndarray
    distances: np.ndarray

    @property
    def matched(self) -> np.ndarray:
        return self.distances[self.first, self.second]

    def ordered(self) -> np.ndarray:
        """`distances` with the matches on the diagonal, and the unmatched topics of the larger run last."""
        rows, columns = (
            np.append(order, np.setdiff1d(np.arange(size), order))
            for order, size in zip((self.first, self.second), self.distances.shape, strict=True)
        )
        return self.distances[np.ix_(rows, columns)]


def match_topics(languages: Iterable[tuple[np.ndarray, np.ndarray]]) -> Matching:
    """The one-to-one matching of least total distance, averaged over the languages.

    Each language gives both runs' φ, words by topics, over the same words. These are normalised afresh.
    """
    distances = np.mean([pairwise(_as_rows(one), _as_rows(other), "symmetric-kl") for one, other in languages], axis=0)
    first, second = linear_sum_assignment(distances)
    order = np.argsort(distances[first, second], kind="stable")
    return Matching(first[order], second[order], distances)


def _as_rows(phi: np.ndarray) -> np.ndarray:
    return (phi / phi.sum(axis=0)).T
