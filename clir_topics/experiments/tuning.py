"""Choosing the mixture's weights on the user's judgments, and measuring the choice on queries it has not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from clir_topics.errors import InputError
from clir_topics.evaluation import evaluate
from clir_topics.evaluation.topic_ids import match_topic_ids
from clir_topics.formats import read_qrels, read_topics
from clir_topics.progress import progress_bar
from clir_topics.retrieval import Settings, TopicSearcher
from clir_topics.retrieval.coverage import check_queries
from clir_topics.retrieval.ranking import best
from clir_topics.storage.guard import StrPath, check_outputs

_FACTORS = (0, 0.3, 3)
_SCALED = ("feedback", "lead", "length_prior", "feedback_topics", "shared", "dictionary", "cognates", "compounds")


@dataclass(frozen=True)
class Tuning:
    """`settings` are fitted on all the topics. `held_out_map` scores each topic by settings fitted without it."""

    settings: Settings
    held_out_map: float
    untuned_map: float
    topics: int
    folds: int


def tune(
    searcher: TopicSearcher,
    topics: StrPath,
    qrels: StrPath,
    output: StrPath | None = None,
    *,
    folds: int = 5,
    hits: int = 1000,
    relevance_level: int = 1,
    seed: int = 0,
    threads: int | None = None,
    **reading: Any,
) -> Tuning:
    """Cross-validate the searcher's settings, and write them to `output` for `search --settings`."""
    check_outputs([output], [topics, qrels, *searcher.inputs])
    texts, judgments = read_topics(topics, language=searcher.topic_language, **reading), read_qrels(qrels)
    partners = match_topic_ids(judgments, texts, str(topics))
    queries = {judged: texts[given] for judged, given in partners.items()}
    if not 2 <= folds <= len(queries):
        raise InputError(f"{len(queries)} judged topics cannot make {folds} folds; give from 2 to that many folds")
    check_queries(searcher, list(queries.values()))
    judgments = {qid: judgments[qid] for qid in queries}
    relevant = [{docid for docid, grade in own.items() if grade >= relevance_level} for own in judgments.values()]
    objective = _Objective(searcher, list(queries.values()), relevant, hits)

    def run(settings: Settings, qids: Sequence[str]) -> dict[str, Any]:
        return searcher.with_settings(settings).batch_search([queries[qid] for qid in qids], qids, hits, threads)

    with progress_bar("Tuning", "settings") as bar:

        @cache
        def precisions(settings: Settings) -> np.ndarray:
            bar.update()
            return objective.precisions(settings, threads)

        def fit(seen: np.ndarray) -> Settings:
            """Coordinate ascent that moves only for a gain of one standard error, so as not to fit noise."""
            chosen = searcher.settings
            for name, values in _grid(searcher):
                for value in values:
                    gains = (precisions(rival := replace(chosen, **{name: value})) - precisions(chosen))[seen]
                    if gains.mean() > gains.std() / np.sqrt(len(gains)):
                        chosen = rival
            return chosen

        fold_of = np.random.default_rng(seed).permutation(len(queries)) % folds
        held_out: dict[str, Any] = {}
        for fold in range(folds):
            held_out |= run(
                fit(fold_of != fold), [qid for qid, own in zip(queries, fold_of, strict=True) if own == fold]
            )
        settings = fit(np.ones(len(queries), bool))

    runs = {"held out": held_out, "untuned": run(searcher.settings, list(queries))}
    means = evaluate(judgments, runs, metrics=["map"], relevance_level=relevance_level).means
    if output is not None:
        settings.save(output)
    return Tuning(settings, means["held out"]["map"], means["untuned"]["map"], len(queries), folds)


def _grid(searcher: TopicSearcher) -> Iterator[tuple[str, Sequence[Any]]]:
    """The values to try for each setting that the scorer uses."""
    start = searcher.settings
    if start.scorer == "bm25":
        yield from (("k1", (0.6, 1.2, 2)), ("b", (0.2, 0.6, 0.8)))
    elif start.scorer == "qld":
        yield "mu", (30, 100, 300, 2000)
    else:
        mixture = searcher.mixtures[0]
        if mixture.word_weight and start.mu:
            yield "mu", [round(start.mu * factor, 1) for factor in (0.03, 0.1, 0.3, 3)]
        if mixture.word_weight and mixture.topic_weight:
            yield "lambda_", (0.3, 0.5, 0.7, 0.9)
        if start.background:
            yield "background", (0.01, 0.1, 0.3)
        if start.feedback:
            yield from (("feedback_keeps", (0, 1, 5)), ("feedback_documents", (5, 20)))
        for name in _SCALED if start.blend else ["feedback"]:
            if (weight := getattr(start, name)) and (name != "dictionary" or searcher.dictionaries):
                yield name, [round(weight * factor, 3) for factor in _FACTORS]


class _Objective:
    """Each topic's average precision. It is needed hundreds of times, and each call of `evaluate` takes seconds."""

    def __init__(
        self, searcher: TopicSearcher, queries: Sequence[str], relevant: Sequence[set[str]], hits: int
    ) -> None:
        self._searcher, self._texts, self._relevant, self._hits = searcher, queries, relevant, hits
        if not searcher.settings.is_lucene:
            places = searcher.places
            self._places = [[places[docid] for docid in own if docid in places] for own in relevant]
            self._queries = searcher.read(queries)

    def precisions(self, settings: Settings, threads: int | None) -> np.ndarray:
        searcher = self._searcher.with_settings(settings)

        def precision(topic: int) -> float:
            if settings.is_lucene:
                found = [hit.docid in self._relevant[topic] for hit in searcher.search(self._texts[topic], self._hits)]
                ranks = np.flatnonzero(found) + 1
            else:
                top = best(searcher.scores(self._queries[topic]), self._hits)
                ranks = np.flatnonzero(np.isin(top, self._places[topic])) + 1
            return (np.arange(1, len(ranks) + 1) / ranks).sum() / max(len(self._relevant[topic]), 1)

        return np.array(searcher.map(precision, range(len(self._texts)), threads))
