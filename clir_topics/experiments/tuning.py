"""Choosing a scorer's settings on the user's judgments, and measuring the choice on queries it has not seen."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from clir_topics.errors import InputError
from clir_topics.evaluation.topic_ids import match_topic_ids
from clir_topics.formats import read_qrels
from clir_topics.progress import progress_bar
from clir_topics.retrieval import Settings, TopicSearcher
from clir_topics.retrieval.coverage import check_queries
from clir_topics.retrieval.feedback import Feedback, Relevance
from clir_topics.retrieval.parameters import Tried
from clir_topics.retrieval.query import Query, fields_of
from clir_topics.retrieval.scorers.base import Prepared
from clir_topics.retrieval.summed import Summed
from clir_topics.retrieval.topic_set import TopicSet
from clir_topics.storage.guard import StrPath, check_outputs

# Settings are compared by how they order so many of a topic's first hits under the untuned ones.
_POOL = 100
# A change is tried on so many topics first, then on twice as many, for as long as it may still win.
_FIRST_HEAT = 40
# The sources' sum is about squared, so the first of these all but silences one.
_SOURCE_FACTORS = (0.2, 3)
_OF_FEEDBACK = {field.name for field in fields(Relevance)}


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
    topic_set = TopicSet.of(searcher, topics, **reading)
    check_outputs([output], [*topic_set.inputs, qrels, *searcher.inputs])
    texts, judgments = topic_set.queries(searcher), read_qrels(qrels)
    partners = match_topic_ids(judgments, texts, str(topics))
    queries = [texts[given] for given in partners.values()]
    if not 2 <= folds <= len(queries):
        raise InputError(f"{len(queries)} judged topics cannot make {folds} folds; give from 2 to that many folds")
    relevant = [{docid for docid, grade in judgments[qid].items() if grade >= relevance_level} for qid in partners]
    known = check_queries(searcher, queries, read := searcher.read(queries))
    objective = _Objective(searcher, read, relevant, hits, threads)
    changes = list(_changes(searcher.settings, queries, known))

    order = np.random.default_rng(seed).permutation(len(queries))
    held_out = np.empty(len(queries))
    with progress_bar("Tuning", "folds", folds + 1) as bar:
        for fold in range(folds):
            unseen = order[fold::folds]
            chosen = _fit(searcher.settings, changes, order[~np.isin(order, unseen)], objective.estimates)
            held_out[unseen] = objective.measure(chosen, unseen)
            bar.update()
        settings = _fit(searcher.settings, changes, order, objective.estimates)
    if output is not None:
        settings.save(output)
    return Tuning(settings, float(held_out.mean()), float(objective.untuned.mean()), len(queries), folds)


def _changes(start: Settings, queries: Sequence[Query], known: Mapping[str, int]) -> Iterator[dict[str, Any]]:
    """Each single change that is worth trying, of a setting that these queries feel. `known` is their coverage."""
    unused = {name: not known.get(name) for name in start.preset.sources.weights} | {
        "translated": not any(query.translations for query in queries),
        "description": all(sum(map(bool, fields_of(query.text))) < 2 for query in queries),
        "lambda_": not start.needs_topics,
    }
    for name, kind in start.preset.kinds.items():
        tried = next((mark for mark in getattr(kind, "__metadata__", ()) if isinstance(mark, Tried)), Tried())
        if name in start.preset.sources.weights and start.preset.sources.adds_up:
            tried = Tried(times=_SOURCE_FACTORS)
        if start.uses(name) and not unused.get(name):
            values = [*tried.among, *(round(start.values[name] * factor, 3) for factor in tried.times)]
            yield from ({name: value} for value in values if value != start.values[name])


def _fit(
    start: Settings,
    changes: Sequence[dict[str, Any]],
    topics: np.ndarray,
    precisions: Callable[[Settings, np.ndarray], np.ndarray],
) -> Settings:
    """The changes that gain by themselves are made in turn, best first, as long as they still gain."""

    def gain(before: Settings, change: dict[str, Any]) -> float:
        """Nought unless it is a standard error or more, so as not to fit noise."""
        after, size = replace(before, **change), _FIRST_HEAT
        while True:
            gains = precisions(after, topics[:size]) - precisions(before, topics[:size])
            needed = gains.std() / np.sqrt(len(topics))
            hope = gains.std() * np.sqrt(1 / len(gains) - 1 / len(topics))
            if gains.mean() + hope <= needed:
                return 0
            if size >= len(topics):
                return gains.mean()
            size *= 2

    alone, chosen = [gain(start, change) for change in changes], start
    for number in np.argsort(alone)[::-1][: np.count_nonzero(alone)]:
        if gain(chosen, changes[number]):
            chosen = replace(chosen, **changes[number])
    return chosen


class _Objective:
    """Topics' average precision."""

    def __init__(
        self, searcher: TopicSearcher, queries: list[Any], relevant: Sequence[set[str]], hits: int, threads: int | None
    ) -> None:
        self._searcher, self._queries, self._relevant = searcher, queries, relevant
        self._hits, self._threads = hits, threads
        self._with = lru_cache(64)(searcher.with_settings)
        self._untuned_first = lru_cache(1000)(lambda topic: self._first(searcher.settings, topic))
        self._known = cache(lambda settings: np.full(len(queries), np.nan))
        found = [[hit.docid for hit in own] for own in searcher.rank(queries, hits, threads)]
        self.untuned = np.array(list(map(self._precision, range(len(queries)), found)))
        self._pools = [np.sort(searcher.collection.find(own[:_POOL])) for own in found]
        self._wanted = [set(searcher.collection.find(list(own)).tolist()) for own in relevant]

    def measure(self, settings: Settings, topics: np.ndarray) -> Sequence[float]:
        """That of a real search."""
        if settings == self._searcher.settings:
            return self.untuned[topics].tolist()
        found = self._with(settings).rank([self._queries[topic] for topic in topics], self._hits, self._threads)
        return [self._precision(topic, [hit.docid for hit in own]) for topic, own in zip(topics, found, strict=True)]

    def estimates(self, settings: Settings, topics: np.ndarray) -> np.ndarray:
        """That within each topic's pool. It is needed for dozens of settings, and is remembered."""
        known = self._known(settings)
        for topic in topics[np.isnan(known[topics])].tolist():
            known[topic] = self._estimate(settings, topic) if len(self._pools[topic]) else 0
        return known[topics]

    def _first(self, settings: Settings, topic: int) -> Prepared:
        """The ranking before any feedback."""
        scorer = self._with(settings).scorer
        prepared = (scorer.first if isinstance(scorer, Feedback) else scorer).prepare(self._queries[topic])
        return prepared.within(self._pools[topic]) if isinstance(prepared, Summed) else prepared

    def _estimate(self, settings: Settings, topic: int) -> float:
        scorer, untuned = self._with(settings).scorer, self._searcher.settings.values
        changed = {name for name, value in settings.values.items() if value != untuned[name]}
        first = (
            self._untuned_first(topic)
            if isinstance(scorer, Feedback) and changed <= _OF_FEEDBACK
            else self._first(settings, topic)
        )
        if not isinstance(first, Summed):
            return self._precision(topic, [hit.docid for hit in first.top(min(self._hits, _POOL))])
        top, _ = (scorer.after(first) if isinstance(scorer, Feedback) else first).best(_POOL)
        return self._precision(topic, top.tolist(), self._wanted[topic])

    def _precision(self, topic: int, ranking: Sequence[Any], relevant: set[Any] | None = None) -> float:
        relevant = self._relevant[topic] if relevant is None else relevant
        ranks = [rank for rank, document in enumerate(ranking, 1) if document in relevant]
        return sum(found / rank for found, rank in enumerate(ranks, 1)) / max(len(self._relevant[topic]), 1)
