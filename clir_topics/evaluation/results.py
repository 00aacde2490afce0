"""Runs and judgments in, an `Evaluation` out, averaged as `trec_eval -c` averages."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from clir_topics.errors import InputError
from clir_topics.evaluation.conversion import as_run
from clir_topics.evaluation.metrics import CURVE, parse_metrics
from clir_topics.evaluation.run_names import Runs, files_of, name_runs
from clir_topics.evaluation.scoring import TREC_EVAL, UNJUDGED, score_rankings
from clir_topics.evaluation.settings import EvalSettings
from clir_topics.evaluation.topic_ids import match_topic_ids, some
from clir_topics.formats import read_qrels
from clir_topics.storage.guard import StrPath

FIRST_HITS = 10

logger = logging.getLogger(__name__)

Qrels = Mapping[str, Mapping[str, int]]


class Ranking(NamedTuple):
    """What is kept of a run's hits for one topic."""

    grades: np.ndarray  # of every hit
    first: list[str]  # the docids of the first hits
    ranks: dict[str, int]  # of the hits with a positive grade, from 1


@dataclass(frozen=True)
class Evaluation:
    """The scores of named runs on the same topics."""

    topics: list[str]
    metrics: list[str]
    per_query: dict[str, dict[str, dict[str, float]]]  # run, metric, topic
    means: dict[str, dict[str, float]]  # run, metric
    curves: dict[str, list[float]]  # run: mean interpolated precision at recall 0, 0.1, ... 1
    unanswered: dict[str, list[str]]  # run: the judged topics for which it has no hits
    relevance_level: int
    inputs: list[StrPath]  # the files that were read, which no output may replace
    judgments: Qrels = field(repr=False)
    rankings: dict[str, list[Ranking]] = field(repr=False, compare=False)  # run, topic's place

    def scores(self, run: str, metric: str) -> np.ndarray:
        """One score a topic, in the order of `topics`."""
        return np.array(list(self.per_query[run][metric].values()))

    def only(self, metrics: list[str]) -> "Evaluation":
        """The same with some of its metrics."""
        per_query = {run: {metric: scores[metric] for metric in metrics} for run, scores in self.per_query.items()}
        means = {run: {metric: scores[metric] for metric in metrics} for run, scores in self.means.items()}
        return replace(self, metrics=metrics, per_query=per_query, means=means)

    def averaged(self, groups: Mapping[str, list[str]]) -> "Evaluation":
        """Each group of runs, such as one system's seeds, as one run that has their mean score on every topic."""
        scores = {
            name: {metric: np.mean([self.scores(run, metric) for run in runs], axis=0) for metric in self.metrics}
            for name, runs in groups.items()
        }
        curves = {name: np.mean([self.curves[run] for run in runs], axis=0).tolist() for name, runs in groups.items()}
        per_query, means = _per_query_and_means(scores, self.topics, self.metrics)
        return replace(self, per_query=per_query, means=means, curves=curves, unanswered={}, rankings={})

    def to_dict(self, per_query: bool = False) -> dict[str, dict[str, Any]]:
        """What `eval --json` prints."""
        return {
            run: {**means, "per_query": self.per_query[run]} if per_query else dict(means)
            for run, means in self.means.items()
        }


def evaluate(
    qrels: StrPath | Qrels,
    runs: Runs,
    metrics: str | Iterable[str] | None = None,
    relevance_level: int = 1,
    *,
    require_relevant: bool = False,
    trec_eval_version: Any = None,
    iprec_version: Any = None,
) -> Evaluation:
    """Score `runs`: files, each as `FILE` or `LABEL=FILE`, or `{label: anything that as_run takes}`.

    Every judged topic counts, and scores 0 where a run has no hits for it. `require_relevant` leaves out
    topics with no document of grade `relevance_level` or more. The figures are those of trec_eval 9, which
    Pyserini runs, unless `trec_eval_version`, also named `iprec_version`, is 10.
    """
    wanted, named = parse_metrics(metrics), name_runs(runs)
    version = EvalSettings(wanted, relevance_level, require_relevant, trec_eval_version, iprec_version).version
    if not named:
        raise InputError("there is no run to evaluate; give one or more")
    judgments = _judgments(qrels)
    topics = _topics_to_average(judgments, relevance_level, require_relevant)
    rankings = {name: _rankings(name, source, judgments, topics, version) for name, source in named.items()}
    judged = [np.fromiter(judgments[topic].values(), np.int64) for topic in topics]
    ranked = [ranking.grades for run in rankings.values() for ranking in run]
    scores = score_rankings(judged * len(named), ranked, wanted, relevance_level, version)
    by_run = {
        name: {metric: values.reshape(len(named), -1)[row] for metric, values in scores.items()}
        for row, name in enumerate(named)
    }
    per_query, means = _per_query_and_means(by_run, topics, wanted)
    return Evaluation(
        topics=topics,
        metrics=wanted,
        per_query=per_query,
        means=means,
        curves={name: [float(run[point].mean()) for point in CURVE] for name, run in by_run.items()},
        unanswered={name: _unanswered(name, topics, run) for name, run in rankings.items()},
        relevance_level=relevance_level,
        inputs=files_of(qrels, *named.values()),
        judgments=judgments,
        rankings=rankings,
    )


def _per_query_and_means(
    scores: Mapping[str, Mapping[str, np.ndarray]], topics: list[str], metrics: list[str]
) -> tuple[dict[str, dict[str, dict[str, float]]], dict[str, dict[str, float]]]:
    """From each run's arrays of one score a topic, by metric."""
    per_query = {
        run: {metric: dict(zip(topics, own[metric].tolist(), strict=True)) for metric in metrics}
        for run, own in scores.items()
    }
    return per_query, {run: {metric: float(own[metric].mean()) for metric in metrics} for run, own in scores.items()}


def _judgments(qrels: Any) -> Qrels:
    if isinstance(qrels, str | os.PathLike):
        return read_qrels(qrels)
    topics = qrels if isinstance(qrels, Mapping) else qrels.to_dict()
    if any(grade != int(grade) for grades in topics.values() for grade in grades.values()):
        raise InputError("the qrels hold a grade that is not a whole number; give whole numbers")
    return {str(topic): {str(d): int(grade) for d, grade in topics[topic].items()} for topic in topics}


def _topics_to_average(judgments: Qrels, level: int, require_relevant: bool) -> list[str]:
    barren = {t: None for t, grades in judgments.items() if max(grades.values(), default=0) < level}
    if len(barren) == len(judgments):
        raise InputError(f"the qrels hold no document of grade {level} or more; check them and the relevance level")
    if barren:
        fate = "left out" if require_relevant else "counted in the mean; --require-relevant leaves them out"
        logger.info(f"Topics with no relevant document: {len(barren)} ({some(barren)}), {fate}.")
    return [topic for topic in judgments if not (require_relevant and topic in barren)]


def _rankings(name: str, source: Any, judgments: Qrels, topics: list[str], version: int) -> list[Ranking]:
    """The run's ranking for each of `topics`. Only one run's docids are in memory at a time."""
    if not (run := as_run(source)):
        raise InputError("this run is empty; check the path, and the search that wrote it", name)
    partners = match_topic_ids(judgments, run, name)
    if respelled := [f"{theirs} as {ours}" for ours, theirs in partners.items() if ours != theirs]:
        logger.info(f"{name}: topic ids matched though spelled otherwise: {len(respelled)} ({some(respelled, 3)}).")
    if unjudged := sorted(run.keys() - partners.values()):
        logger.info(f"{name}: topics with no judgments, left out: {len(unjudged)} ({some(unjudged)}).")
    hits = {ours: run[theirs] for ours, theirs in partners.items() if run[theirs]}
    if hits and all(judgments[topic].keys().isdisjoint(found) for topic, found in hits.items()):
        topic = next(iter(hits))
        logger.warning(
            f"{name}: none of its documents is judged. For topic {topic} it has {some(hits[topic], 2)} and "
            f"the qrels have {some(judgments[topic], 2)}; check that both are of the same collection."
        )
    return [_ranking(TREC_EVAL[version].order(hits.get(topic, {})), judgments[topic]) for topic in topics]


def _ranking(docids: list[str], judgments: Mapping[str, int]) -> Ranking:
    grades = np.array([judgments.get(docid, UNJUDGED) for docid in docids], dtype=np.int32)
    ranks = {docids[place]: place + 1 for place in np.flatnonzero(grades > 0).tolist()}
    return Ranking(grades, docids[:FIRST_HITS], ranks)


def _unanswered(name: str, topics: list[str], rankings: list[Ranking]) -> list[str]:
    empty = [topic for topic, ranking in zip(topics, rankings, strict=True) if not ranking.first]
    if empty:
        logger.warning(f"{name}: judged topics with no hits, which score 0: {len(empty)} ({some(empty)}).")
    return empty
