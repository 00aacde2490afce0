"""Per-topic scores from graded rankings, through ranx, equal to trec_eval's."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from clir_topics.evaluation.metrics import CURVE, RECALL_LEVELS, split_metric
from clir_topics.evaluation.ranx_process import ask_ranx
from clir_topics.formats import trec_order

UNJUDGED = -1  # as in trec_eval, where any negative grade means that nobody judged the document


class TrecEval(NamedTuple):
    """What sets a version of trec_eval apart. ranx has no rule for ties, and knows only version 9's rounding."""

    order: Callable[[Mapping[str, float]], list[str]]
    rounding: float  # added to (recall level x number of relevant documents) before the fraction is dropped


def _double_precision_order(scores: Mapping[str, float]) -> list[str]:
    return [docid for _, docid in sorted(zip(scores.values(), scores, strict=True), reverse=True)]


TREC_EVAL = {9: TrecEval(trec_order, 0.9), 10: TrecEval(_double_precision_order, 0.5)}


def score_rankings(
    judged: Sequence[np.ndarray], ranked: Sequence[np.ndarray], metrics: Sequence[str], level: int, version: int
) -> dict[str, np.ndarray]:
    """Each metric and each point of the curve, for every pair of a topic's grades and a ranking's."""
    parts = {metric: split_metric(metric) for metric in metrics}
    binary = {metric: part for metric, part in parts.items() if part[0] not in ("ndcg", "judged", "iprec")}
    graded = {metric: part for metric, part in parts.items() if part[0] == "ndcg"}
    relevant, hits = ([grades >= level for grades in side] for side in (judged, ranked))
    jobs = [_job(relevant, hits, binary)] if binary else []
    if graded:  # trec_eval's nDCG gains from every positive grade, whatever the relevance level
        jobs.append(_job(judged, ranked, graded))
    scores = ask_ranx("score", jobs=jobs) if jobs else {}

    curves = [
        interpolated_precision(found, int(flags.sum()), version) for found, flags in zip(hits, relevant, strict=True)
    ]
    scores.update(zip(CURVE, np.transpose(curves), strict=True))
    for metric, (family, cutoff) in parts.items():
        if family == "judged":
            scores[metric] = [np.mean(grades[: int(cutoff)] > UNJUDGED) if len(grades) else 0.0 for grades in ranked]
    return {metric: np.asarray(values, dtype=np.float64) for metric, values in scores.items()}


def interpolated_precision(hits: np.ndarray, relevant: int, version: int) -> np.ndarray:
    """The best precision at or beyond each of the 11 recall levels."""
    ranks = np.flatnonzero(hits) + 1
    precisions = np.zeros(relevant + 1)
    precisions[1 : len(ranks) + 1] = np.arange(1, len(ranks) + 1) / ranks
    best_from = np.maximum.accumulate(precisions[::-1])[::-1]
    return best_from[(np.array(RECALL_LEVELS) * relevant + TREC_EVAL[version].rounding).astype(int)]


def _job(judged: Sequence[np.ndarray], ranked: Sequence[np.ndarray], metrics: dict[str, Any]) -> dict[str, Any]:
    """A request to ranx. Hits below the last one with a gain change no metric, and are not sent."""
    return {
        "ideal": [-np.sort(-gains[gains > 0].astype(np.int64)) for gains in judged],
        "ranked": [np.trim_zeros(np.maximum(gains, 0, dtype=np.int64), "b") for gains in ranked],
        "metrics": metrics,
    }
