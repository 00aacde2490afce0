"""Reads an experiment's small files at the start, so that none stops it after hours of training."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from clir_topics.errors import InputError
from clir_topics.evaluation.topic_ids import match_topic_ids
from clir_topics.experiments.experiment_file import blame
from clir_topics.experiments.materials import Task
from clir_topics.experiments.rows import Entry, Fusion, Search
from clir_topics.formats import read_dictionary_table, read_qrels, read_run, read_topics, topic_sources
from clir_topics.storage.guard import StrPath


def check_inputs(tasks: dict[Task, list[Entry]]) -> None:
    """Refuse topics, judgments, dictionaries and given runs that cannot be read, or do not belong together."""
    topics: Callable[..., Any] = cache(read_topics)
    qrels: Callable[..., Any] = cache(read_qrels)
    dictionary = cache(lambda path, *languages: len(read_dictionary_table(path, languages=languages)))
    directions: dict[StrPath, str] = {}

    def check_search(search: Search, task: Task) -> None:
        judged, language = qrels(task.qrels), task.collection.language
        queries = topics(search.topics, language=search.topic_language, **search.reading)
        match_topic_ids(judged, queries, str(search.topics))
        for path, version in _translations(search, language):
            translated = topics(path, language=language, fields=search.reading["fields"], topic_source=version)
            match_topic_ids(queries, translated, str(path), "the topics")
        for path in search.options["dictionary"] or ():
            dictionary(path, search.topic_language, language)

    def check_run(run: StrPath, row: str, task: Task) -> None:
        match_topic_ids(qrels(task.qrels), read_run(run), str(run))
        if directions.setdefault(run, task.direction) != task.direction:
            remedy = "put {topic_language} or {language} in its path"
            raise InputError(f"rows.{row}.run names one file for two directions; {remedy}")

    for task, entries in tasks.items():
        with blame(f"topic_sets.{task.topic_set}"):
            for entry in entries:
                if isinstance(entry.source, Search):
                    check_search(entry.source, task)
                elif not isinstance(entry.source, Fusion):
                    check_run(entry.source, entry.row, task)


def _translations(search: Search, language: str) -> Iterator[tuple[StrPath, str | None]]:
    """Each file of translated topics, and the version to read if it holds several."""
    version = search.translations.get("translation_source")
    for path in search.translations.get("translated_topics", [search.topics] if version else []):
        yield path, (version or "machine") if topic_sources(path, language=language) else None
