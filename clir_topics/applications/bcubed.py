"""B-cubed: how well clusters agree with labels, averaged over documents."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np


class BCubed(NamedTuple):
    precision: float
    recall: float
    f1: float


def b_cubed(clusters: Sequence[Any] | np.ndarray, labels: Sequence[Any] | np.ndarray) -> BCubed:
    """Means of |C ∩ G| / |C| and |C ∩ G| / |G| for each document's cluster C and class G, and their F1."""
    cluster, in_cluster = _groups(clusters)
    label, in_class = _groups(labels)
    _, in_both = _groups(cluster * len(label) + label)
    precision, recall = float(np.mean(in_both / in_cluster)), float(np.mean(in_both / in_class))
    return BCubed(precision, recall, 2 * precision * recall / (precision + recall))


def _groups(values: Sequence[Any] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each item's group, and that group's size."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return groups, sizes[groups]
