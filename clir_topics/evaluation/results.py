"""Runs and judgments in, an `Evaluation` out, averaged as `trec_eval -c` averages."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from clir_topics.errors import InputError
from clir_topics.evaluation.conversion import as_run
from clir_topics.evaluation.metrics import CURVE, parse_metrics
from clir_topics.evaluation.scoring import check_scoring, ranked_grades, score_rankings
from clir_topics.evaluation.topic_ids import match_topic_ids, some
from clir_topics.formats import read_qrels
from clir_topics.storage.atomic import StrPath, as_list

logger = logging.getLogger(__name__)

Qrels = Mapping[str, Mapping[str, int]]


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

    def scores(self, run: str, metric: str) -> np.ndarray:
        """One score a topic, in the order of `topics`."""
        return np.array(list(self.per_query[run][metric].values()))

    def to_dict(self, per_query: bool = False) -> dict[str, dict[str, Any]]:
        """What `eval --json` prints."""
        return {
            run: {**means, "per_query": self.per_query[run]} if per_query else dict(means)
            for run, means in self.means.items()
        }


def evaluate(
    qrels: StrPath | Qrels,
    runs: StrPath | Iterable[StrPath] | Mapping[str, Any],
    metrics: str | Iterable[str] | None = None,
    relevance_level: int = 1,
    *,
    require_relevant: bool = False,
    iprec_version: int = 10,
) -> Evaluation:
    """Score `runs`: files, which are named by their file names, or `{name: anything that as_run takes}`.

    Every judged topic counts, and scores 0 where a run has no hits for it. `require_relevant` leaves out
    topics with no document of grade `relevance_level` or more. `iprec_version` is the version of trec_eval
    whose interpolated precision is wanted: 9 rounds a recall level up to whole documents, 10 to the nearest.
    """
    wanted, named = parse_metrics(metrics), runs if isinstance(runs, Mapping) else name_runs(runs)
    if not named:
        raise InputError("there is no run to evaluate; give one or more")
    check_scoring(relevance_level, iprec_version)
    judgments = _judgments(qrels)
    topics = _topics_to_average(judgments, relevance_level, require_relevant)
    ranked = {name: _grade(name, source, judgments, topics) for name, source in named.items()}
    judged = [np.fromiter(judgments[topic].values(), np.int64) for topic in topics]
    rankings = [grades for run in ranked.values() for grades in run]
    scores = score_rankings(judged * len(named), rankings, wanted, relevance_level, iprec_version)
    by_run = {
        name: {metric: values.reshape(len(named), -1)[row] for metric, values in scores.items()}
        for row, name in enumerate(named)
    }
    return Evaluation(
        topics=topics,
        metrics=wanted,
        per_query={
            name: {metric: dict(zip(topics, run[metric].tolist(), strict=True)) for metric in wanted}
            for name, run in by_run.items()
        },
        means={name: {m: float(run[m].mean()) for m in wanted} for name, run in by_run.items()},
        curves={name: [float(run[point].mean()) for point in CURVE] for name, run in by_run.items()},
        unanswered={name: _unanswered(name, topics, run) for name, run in ranked.items()},
        relevance_level=relevance_level,
        inputs=[source for source in (qrels, *named.values()) if isinstance(source, str | os.PathLike)],
    )


def name_runs(runs: StrPath | Iterable[StrPath]) -> dict[str, Path]:
    """Each run under its file name, or its path where two names are equal."""
    paths = [Path(run) for run in as_list(runs)]
    sidecars = {Path(f"{path}.json") for path in paths}.intersection(paths)  # as `runs/*` brings in
    if sidecars:
        logger.info(f"Left out as the settings of a run: {some(sorted(path.name for path in sidecars))}.")
    paths = [path for path in paths if path not in sidecars]
    for path, times in Counter(paths).items():
        if times > 1:
            raise InputError("this run is given twice; give it once", path)
    file_names = Counter(path.name for path in paths)
    return {path.name if file_names[path.name] == 1 else str(path): path for path in paths}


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


def _grade(name: str, source: Any, judgments: Qrels, topics: list[str]) -> list[np.ndarray]:
    """The run's ranking for each of `topics`, as grades. Only one run's docids are in memory at a time."""
    if not (run := as_run(source)):
        raise InputError("this run is empty; check the path, and the search that wrote it", name)
    partners = match_topic_ids(judgments, run, name)
    if respelled := [f"{theirs} as {ours}" for ours, theirs in partners.items() if ours != theirs]:
        logger.info(f"{name}: topic ids matched by their CLEF form: {len(respelled)} ({some(respelled, 3)}).")
    if unjudged := sorted(run.keys() - partners.values()):
        logger.info(f"{name}: topics with no judgments, left out: {len(unjudged)} ({some(unjudged)}).")
    hits = {ours: run[theirs] for ours, theirs in partners.items() if run[theirs]}
    if hits and all(judgments[topic].keys().isdisjoint(found) for topic, found in hits.items()):
        topic = next(iter(hits))
        logger.warning(
            f"{name}: none of its documents is judged. For topic {topic} it has {some(hits[topic], 2)} and "
            f"the qrels have {some(judgments[topic], 2)}; check that both are of the same collection."
        )
    return [ranked_grades(hits.get(topic, {}), judgments[topic]) for topic in topics]


def _unanswered(name: str, topics: list[str], rankings: list[np.ndarray]) -> list[str]:
    empty = [topic for topic, grades in zip(topics, rankings, strict=True) if not len(grades)]
    if empty:
        logger.warning(f"{name}: judged topics with no hits, which score 0: {len(empty)} ({some(empty)}).")
    return empty
