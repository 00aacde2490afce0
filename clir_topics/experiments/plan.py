"""An experiment file as models, tasks and runs, with its mistakes refused before any work starts."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from clir_topics.errors import InputError
from clir_topics.evaluation.topic_ids import match_topic_ids
from clir_topics.experiments.experiment_file import (
    EvalKeys,
    ExperimentFile,
    SearchKeys,
    Table,
    blame,
    listed,
    read_file,
    split,
)
from clir_topics.experiments.materials import Corpus, Materials, Task, parse_direction
from clir_topics.experiments.rows import Entry, Fit, Fusion, Rows, Search, scorer_options
from clir_topics.formats import read_dictionary_table, read_qrels, read_run, read_topics, topic_sources
from clir_topics.lucene import AnalyzerSpec
from clir_topics.retrieval import SCORERS
from clir_topics.storage.guard import StrPath
from clir_topics.training import TrainingSettings
from clir_topics.training.trainer import asked_settings
from clir_topics.validation import checked, suggest


@dataclass(frozen=True)
class Experiment:
    """Every task has the same rows. `baseline` is the line of the table that the others are tested against."""

    file: Path
    output: Path
    tasks: dict[Task, list[Entry]]
    corpora: dict[str, Corpus]
    analyzers: dict[str, AnalyzerSpec]
    languages: list[str]  # of the models
    hits: int
    evaluation: EvalKeys
    baseline: str | None


def read_experiment(path: StrPath) -> Experiment:
    file = read_file(path)
    with blame(path):
        return _plan(Path(path), file)


def _plan(path: Path, file: ExperimentFile) -> Experiment:
    materials, grid = Materials(file, path.parent), file.grid
    directions = [parse_direction(text, "grid.directions") for text in listed(grid.directions, "grid.directions")]
    if len(set(directions)) < len(directions):
        raise InputError("grid.directions: a direction is listed twice; keep one")
    analyzers = _analyzers(file, {language for direction in directions for language in direction})
    search, defaults = split(file.search, SearchKeys, "search", SCORERS)
    for scorer, table in checked(defaults, dict[str, Table], "search").items():
        scorer_options(materials, scorer, table)
    if grid.fields and search.fields:
        raise InputError("search.fields does not apply beside grid.fields; leave one out")
    usual_fields = ",".join(listed(search.fields, "search.fields")) or None
    choices = ["".join(choice.split()) for choice in listed(grid.fields, "grid.fields")]
    rows = Rows(materials, _row_tables(file), defaults, _fits(file), choices, usual_fields)

    topic_sets = listed(grid.topic_sets, "grid.topic_sets", file.topic_sets) or file.topic_sets
    tasks = [materials.task(name, *direction) for name in topic_sets for direction in directions]
    entries = {task: _with_distinct_labels(rows.entries(task)) for task in tasks}
    _check_inputs(entries)
    modelled = [(task, entry) for task in tasks for entry in entries[task] if entry.fit]
    asking = {entry.source.topic_language for _, entry in modelled if isinstance(entry.source, Search)}
    languages = sorted(asking | {task.collection.language for task, _ in modelled})
    for language in file.analyzers.keys() - {*languages, *(language for _, language in directions)}:
        raise InputError(f"analyzers.{language} does not apply, since no collection or model has it; leave it out")
    corpora = dict.fromkeys(entry.fit.corpus for _, entry in modelled if entry.fit)
    return Experiment(
        file=path,
        output=materials.path(file.output or f"{path.stem}-results"),
        tasks=entries,
        corpora={name: _trainable(materials.corpus(name, languages), name) for name in corpora},
        analyzers=_analyzers(file, asking) | analyzers,
        languages=languages,
        hits=search.hits,
        evaluation=file.eval,
        baseline=_baseline(file.eval.baseline, entries[tasks[0]]),
    )


def _analyzers(file: ExperimentFile, languages: set[str]) -> dict[str, AnalyzerSpec]:
    analyzers = {}
    for language in sorted(languages | file.analyzers.keys()):
        keys = asdict(file.analyzers[language]) if language in file.analyzers else {}
        with blame(f"analyzers.{language}" if keys else "grid.directions"):
            analyzers[language] = AnalyzerSpec(language, **{key: value for key, value in keys.items() if value})
    return analyzers


def _row_tables(file: ExperimentFile) -> dict[str, Table]:
    """Each of the grid's scorers is a row with no keys."""
    scorers = listed(file.grid.scorers, "grid.scorers", SCORERS) or ([] if file.rows else ["fused"])
    for name in file.rows.keys() & scorers:
        raise InputError(f"rows.{name}: grid.scorers has a row of this name too; rename this one, or leave that out")
    return {scorer: {} for scorer in scorers} | file.rows


def _fits(file: ExperimentFile) -> list[Fit]:
    grid = file.grid
    corpora = listed(grid.corpora, "grid.corpora", file.corpora) or list(file.corpora)
    for key, value in {"grid.num_topics": grid.num_topics, "grid.seeds": grid.seeds, "train": file.train}.items():
        if value not in (None, {}) and not corpora:
            raise InputError(f"{key} does not apply, since no corpus is defined to train on; add one, or leave it out")
    if "num_topics" in file.train or ("seed" in file.train and grid.seeds is not None):
        key, axis = ("num_topics", "num_topics") if "num_topics" in file.train else ("seed", "seeds")
        raise InputError(f"train.{key} does not apply, since grid.{axis} sets it; leave it out")
    sizes = [tuple(listed(size, "grid.num_topics")) for size in listed(grid.num_topics, "grid.num_topics")] or [()]
    seeds = listed(grid.seeds, "grid.seeds") or [None]
    with blame("grid.num_topics"):
        for size in filter(None, sizes):
            checked({"num_topics": size}, TrainingSettings)
    return [Fit(*each) for each in product(corpora, sizes, seeds)]


def _trainable(corpus: Corpus, name: str) -> Corpus:
    with blame(f"training on corpora.{name}"):
        asked_settings(corpus.training, corpus.unaligned is True, corpus.dictionary, None)
    return corpus


def _with_distinct_labels(entries: list[Entry]) -> list[Entry]:
    """Each label with the corpus, K and fields, where the table has more than one of them."""
    details = [
        (fit.corpus if fit else "", f"K={'+'.join(map(str, fit.size))}" if fit and fit.size else "", entry.fields)
        for entry in entries
        for fit in [entry.fit]
    ]
    varying = [len(set(filter(None, column))) > 1 for column in zip(*details, strict=True)]
    labelled = []
    for entry, own in zip(entries, details, strict=True):
        shown = ", ".join(
            detail.replace(",", "+") for detail, varies in zip(own, varying, strict=True) if detail and varies
        )
        labelled.append(entry._replace(details=shown))
    for label, times in Counter({entry.line: entry.label for entry in labelled}.values()).items():
        if times > 1:
            raise InputError(f"rows: two are labelled {label!r}; give each a label of its own")
    return labelled


def _baseline(name: str | None, entries: list[Entry]) -> str | None:
    """The label of the line that has this name or label, or else is the only one of this row."""
    if name is None:
        return None
    exact = {entry.label for entry in entries if name in (entry.line, entry.label)}
    labels = exact or {entry.label for entry in entries if entry.row == name}
    if len(labels) != 1:
        lines = dict.fromkeys(entry.line for entry in entries if entry.row == name or not labels)
        raise InputError(f"eval.baseline: there is no {'single ' * bool(labels)}run {name!r}; {suggest(name, lines)}")
    return labels.pop()


def _check_inputs(tasks: dict[Task, list[Entry]]) -> None:
    """Read every small file now, so that none stops the experiment after hours of training."""
    topics: Callable[..., Any] = cache(read_topics)
    qrels: Callable[..., Any] = cache(read_qrels)
    dictionary = cache(lambda path, *languages: len(read_dictionary_table(path, languages=languages)))
    directions: dict[StrPath, str] = {}
    for task, entries in tasks.items():
        language = task.collection.language
        for entry in entries:
            with blame(f"topic_sets.{task.topic_set}"):
                judged, source = qrels(task.qrels), entry.source
                if isinstance(source, Search):
                    queries = topics(source.topics, language=source.topic_language, **source.reading)
                    match_topic_ids(judged, queries, str(source.topics))
                    for path, version in _translations(source, language):
                        translated = topics(
                            path, language=language, fields=source.reading["fields"], topic_source=version
                        )
                        match_topic_ids(queries, translated, str(path), "the topics")
                    for path in source.options["dictionary"] or ():
                        dictionary(path, source.topic_language, language)
                elif not isinstance(source, Fusion):
                    match_topic_ids(judged, read_run(source), str(source))
                    if directions.setdefault(source, task.direction) != task.direction:
                        remedy = "put {topic_language} or {language} in its path"
                        raise InputError(f"rows.{entry.row}.run names one file for two directions; {remedy}")


def _translations(search: Search, language: str) -> Iterator[tuple[StrPath, str | None]]:
    """Each file of translated topics, and the version to read if it holds several."""
    version = search.translations.get("translation_source")
    for path in search.translations.get("translated_topics", [search.topics] if version else []):
        yield path, (version or "machine") if topic_sources(path, language=language) else None
