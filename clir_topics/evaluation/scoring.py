"""Per-topic scores from graded rankings, through ranx.

ranx runs in a child process with numba's compiler off. Compiling it takes over a minute, and importing it
changes numba's threading for the whole process.
"""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import orjson

from clir_topics.errors import InputError
from clir_topics.evaluation.metrics import CURVE, RECALL_LEVELS, split_metric
from clir_topics.formats import trec_order

UNJUDGED = -1  # as in trec_eval, where any negative grade means that nobody judged the document

# What trec_eval adds to (recall level x number of relevant documents) before it drops the fraction.
RECALL_ROUNDING = {9: 0.9, 10: 0.5}


def check_scoring(relevance_level: int, iprec_version: int) -> None:
    if relevance_level < 1:
        raise InputError(f"the relevance level is {relevance_level}; give 1 or more")
    if iprec_version not in RECALL_ROUNDING:
        raise InputError(f"iprec_version is {iprec_version!r}; give 9 or 10")


def ranked_grades(hits: Mapping[str, float], judgments: Mapping[str, int]) -> np.ndarray:
    """The grade of each hit, in trec_eval's order. ranx itself would break ties at random."""
    return np.array([judgments.get(docid, UNJUDGED) for docid in trec_order(hits)], dtype=np.int64)


def score_rankings(
    judged: Sequence[np.ndarray],
    ranked: Sequence[np.ndarray],
    metrics: Sequence[str],
    relevance_level: int,
    iprec_version: int,
) -> dict[str, np.ndarray]:
    """Each metric and each point of the curve, for every pair of a topic's grades and a ranking's."""
    families = {metric: split_metric(metric)[0] for metric in metrics}
    binary = [metric for metric in metrics if families[metric] not in ("ndcg", "judged", "iprec")]
    graded = [metric for metric in metrics if families[metric] == "ndcg"]
    relevant = [grades >= relevance_level for grades in judged]
    jobs = [_job(relevant, [grades >= relevance_level for grades in ranked], [*binary, "hit_lists"])]
    if graded:  # trec_eval's nDCG gains from every positive grade, whatever the relevance level
        jobs.append(_job(judged, ranked, graded))
    scores = {metric: values for reply in _ask_ranx(jobs) for metric, values in reply.items()}

    curves = [
        interpolated_precision(np.array(hits), int(flags.sum()), iprec_version)
        for hits, flags in zip(scores.pop("hit_lists"), relevant, strict=True)
    ]
    scores.update(zip(CURVE, np.transpose(curves), strict=True))
    for metric in metrics:
        if families[metric] == "judged":
            tops = [grades[: int(split_metric(metric)[1])] for grades in ranked]
            scores[metric] = [np.mean(top > UNJUDGED) if len(top) else 0.0 for top in tops]
    return {metric: np.asarray(values, dtype=np.float64) for metric, values in scores.items()}


def interpolated_precision(hits: np.ndarray, relevant: int, version: int) -> np.ndarray:
    """The best precision at or beyond each of the 11 recall levels.

    ranx's own function knows only the rounding that trec_eval gave up in version 10.
    """
    ranks = np.flatnonzero(hits) + 1
    precisions = np.zeros(relevant + 1)
    precisions[1 : len(ranks) + 1] = np.arange(1, len(ranks) + 1) / ranks
    best_from = np.maximum.accumulate(precisions[::-1])[::-1]
    return best_from[(np.array(RECALL_LEVELS) * relevant + RECALL_ROUNDING[version]).astype(int)]


def _job(judged: Sequence[np.ndarray], ranked: Sequence[np.ndarray], metrics: list[str]) -> dict[str, Any]:
    """A request to ranx. Hits below the last one with a gain change no metric, and are not sent."""
    return {
        "ideal": [-np.sort(-gains[gains > 0].astype(np.int64)) for gains in judged],
        "ranked": [np.trim_zeros(np.maximum(gains, 0, dtype=np.int64), "b") for gains in ranked],
        "metrics": metrics,
    }


def _ask_ranx(jobs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    # ranx imports ir_datasets, which would otherwise fill the user's home with empty folders.
    with TemporaryDirectory() as scratch:
        worker = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("ranx_worker.py")],
            input=orjson.dumps(jobs, option=orjson.OPT_SERIALIZE_NUMPY),
            capture_output=True,
            env=os.environ | {"NUMBA_DISABLE_JIT": "1", "IR_DATASETS_HOME": scratch},
        )
    if worker.returncode:
        raise RuntimeError(f"ranx ended with status {worker.returncode}:\n{worker.stderr.decode()}")
    return orjson.loads(worker.stdout.rpartition(b"\n")[2])
