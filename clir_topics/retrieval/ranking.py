"""Picking the best of many scores."""

import numpy as np

_SAMPLE_STEP = 16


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
