"""A measure between two sets of documents, averaged over a model's members."""

from collections.abc import Sequence

import numpy as np

from clir_topics.models.divergences import pairwise
from clir_topics.models.topics import Mixtures
from clir_topics.resources import map_threads

_CHUNK_CELLS = 2**19


def compare(
    first: Sequence[Mixtures], second: Sequence[Mixtures], measure: str, threads: int | None = None
) -> np.ndarray:
    """Documents of `first` by those of `second`. θ is dense for only a chunk of documents at a time.

    Topics of different members do not correspond, so it is the measure that is averaged and never θ.
    """
    total = np.zeros((len(first[0]), len(second[0])))
    size = max(1, _CHUNK_CELLS // max(len(member.prior) for member in first))

    def add_columns(columns: slice) -> None:
        for ours, theirs in zip(first, second, strict=True):
            dense = theirs.dense(columns)
            for rows in _chunks(len(ours), size):
                total[rows, columns] += pairwise(ours.dense(rows), dense, measure) / len(first)

    map_threads(add_columns, _chunks(len(second[0]), size), threads)
    return total


def _chunks(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]
