"""Picking the best of many scores."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_SAMPLE_STEP = 16


@contextmanager
def uncollected() -> Iterator[None]:
    """Hits hold no cycles, but making thousands sends Python's collector through all its objects again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest scores, best first. Of equal scores the later comes first."""
    if count < 1:
        return np.empty(0, np.int64)
    # The count-th best of a sample is at most the count-th best of all, and is found much sooner.
    sample = scores[::_SAMPLE_STEP] if len(scores) > 8 * _SAMPLE_STEP * count else scores
    least = np.partition(sample, -count)[-count] if len(sample) > count else -np.inf
    rivals = np.flatnonzero(scores >= least)
    if sample is not scores:
        rivals = rivals[scores[rivals] >= np.partition(scores[rivals], -count)[-count]]
    return rivals[np.argsort(scores[rivals], kind="stable")[::-1][:count]]
