"""Two-sided paired tests between runs, with Holm's correction for testing several pairs."""

import warnings
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from clir_topics.errors import InputError
from clir_topics.evaluation.metrics import is_tested
from clir_topics.evaluation.results import Evaluation
from clir_topics.evaluation.settings import EvalSettings

TESTS = {"t": "paired t-test", "randomization": "paired randomization test"}
PERMUTATIONS = 100_000
_ROUNDING = 1e-12  # two scores closer than this differ only by floating-point error


class PairedTest(NamedTuple):
    metric: str
    run: str
    other: str
    difference: float  # the mean of run minus the mean of other
    wins: int
    ties: int
    losses: int
    p: float
    p_holm: float


@dataclass(frozen=True)
class Comparison:
    """An evaluation with the tests between its runs. The pairs of one metric are one family for Holm."""

    evaluation: Evaluation
    tests: list[PairedTest]
    test: str
    alpha: float
    baseline: str | None

    def beaten_by(self, run: str, metric: str) -> list[str]:
        """The runs that are significantly worse than `run`."""
        outcomes = {
            (test.run, test.other) if test.difference > 0 else (test.other, test.run)
            for test in self.tests
            if test.metric == metric and test.p_holm < self.alpha
        }
        return [other for other in self.evaluation.means if (run, other) in outcomes]


def compare(
    evaluation: Evaluation, *, test: Any = "t", alpha: float = 0.05, baseline: str | None = None, seed: int = 0
) -> Comparison:
    """Test every pair of runs, or each run against the one named `baseline`."""
    runs = list(evaluation.means)
    EvalSettings(test=test, alpha=alpha, baseline=baseline, seed=seed)  # refuses a wrong value
    if baseline is not None and baseline not in runs:
        raise InputError(f"the baseline {baseline!r} is not among the runs; choose from {', '.join(runs)}")
    pairs = [(later, earlier) for earlier, later in combinations(runs, 2)]
    if baseline is not None:
        pairs = [(run, baseline) for run in runs if run != baseline]

    tests: list[PairedTest] = []
    for metric in filter(is_tested, evaluation.metrics if pairs else []):
        gaps = np.array([evaluation.scores(run, metric) - evaluation.scores(to, metric) for run, to in pairs])
        gaps[np.abs(gaps) < _ROUNDING] = 0
        p = t_test(gaps) if test == "t" else randomization_test(gaps, seed)
        for (run, other), gap, raw, corrected in zip(pairs, gaps, p.tolist(), holm(p).tolist(), strict=True):
            wins, ties, losses = (int(np.sum(np.sign(gap) == sign)) for sign in (1, 0, -1))
            tests.append(PairedTest(metric, run, other, float(gap.mean()), wins, ties, losses, raw, corrected))
    return Comparison(evaluation, tests, test, alpha, baseline)


def t_test(differences: np.ndarray) -> np.ndarray:
    """The p-value of each row of per-topic differences; 1 for equal runs, or for a single topic."""
    from scipy import stats  # slow to import, and not needed for a single run

    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # about differences that never vary
        return np.nan_to_num(stats.ttest_1samp(differences, 0, axis=1).pvalue, nan=1)


def randomization_test(differences: np.ndarray, seed: int = 0) -> np.ndarray:
    """For each row, the share of sign flips whose mean is as far from 0 as the observed one.

    Exact for up to 16 topics. Beyond that the flips are drawn from `seed`, the same for every row, and the
    observed signs count as one more draw. One matrix product then serves all rows, where scipy's
    `permutation_test` would flip the differences of each row anew.
    """
    topics = differences.shape[1]
    observed = np.abs(differences.sum(axis=1)) - topics * _ROUNDING

    def as_extreme(flips: np.ndarray) -> np.ndarray:
        return (np.abs((1.0 - 2.0 * flips) @ differences.T) >= observed).sum(axis=0)

    if 2**topics <= PERMUTATIONS:
        return as_extreme((np.arange(2**topics)[:, None] >> np.arange(topics)) & 1) / 2**topics
    generator, batch = np.random.default_rng(seed), 500
    draws = (generator.integers(2, size=(batch, topics), dtype=bool) for _ in range(PERMUTATIONS // batch))
    return (1 + np.sum([as_extreme(flips) for flips in draws], axis=0)) / (1 + PERMUTATIONS)


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's step-down correction: the i-th smallest of m p-values is multiplied by m - i + 1."""
    order = np.argsort(p, kind="stable")
    corrected = np.empty_like(p)
    corrected[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return corrected
