"""An experiment file as models, tasks and runs, with its mistakes refused before any work starts."""

from collections import Counter
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path

from clir_topics.errors import InputError
from clir_topics.experiments.experiment_file import (
    EvalKeys,
    ExperimentFile,
    SearchKeys,
    TomlTable,
    blame,
    listed,
    read_file,
    split,
)
from clir_topics.experiments.input_check import check_inputs
from clir_topics.experiments.materials import Corpus, Materials, Task, parse_direction
from clir_topics.experiments.rows import Entry, Fit, Rows, Search, scorer_options
from clir_topics.lucene import AnalyzerSpec
from clir_topics.retrieval import SCORERS
from clir_topics.storage.guard import StrPath
from clir_topics.training import TrainingSettings
from clir_topics.training.trainer import asked_settings
from clir_topics.validation import checked, suggest


@dataclass(frozen=True)
class Experiment:
    """Every task has the same rows. `baseline` is the line of the table that the others are tested against."""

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
    for scorer, table in checked(defaults, dict[str, TomlTable], "search").items():
        scorer_options(materials, scorer, table)
    if grid.fields and search.fields:
        raise InputError("search.fields does not apply beside grid.fields; leave one out")
    usual_fields = ",".join(listed(search.fields, "search.fields")) or None
    choices = ["".join(choice.split()) for choice in listed(grid.fields, "grid.fields")]
    rows = Rows(materials, _row_tables(file), defaults, _fits(file), choices, usual_fields)

    topic_sets = listed(grid.topic_sets, "grid.topic_sets", file.topic_sets) or file.topic_sets
    tasks = [materials.task(name, *direction) for name in topic_sets for direction in directions]
    entries = {task: _with_distinct_labels(rows.entries(task)) for task in tasks}
    check_inputs(entries)
    modelled = [(task, entry) for task in tasks for entry in entries[task] if entry.fit]
    asking = {entry.source.topic_language for _, entry in modelled if isinstance(entry.source, Search)}
    languages = sorted(asking | {task.collection.language for task, _ in modelled})
    if unused := file.analyzers.keys() - {*languages, *(language for _, language in directions)}:
        raise InputError(f"analyzers.{min(unused)} does not apply, since no collection or model has it; leave it out")
    corpora = dict.fromkeys(entry.fit.corpus for _, entry in modelled if entry.fit)
    return Experiment(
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


def _row_tables(file: ExperimentFile) -> dict[str, TomlTable]:
    """Each of the grid's scorers is a row with no keys."""
    scorers = listed(file.grid.scorers, "grid.scorers", SCORERS) or ([] if file.rows else ["fused"])
    if twice := file.rows.keys() & scorers:
        raise InputError(f"rows.{min(twice)}: grid.scorers has this name too; rename this row, or leave that out")
    return {scorer: {} for scorer in scorers} | file.rows


def _fits(file: ExperimentFile) -> list[Fit]:
    grid = file.grid
    corpora = listed(grid.corpora, "grid.corpora", file.corpora) or list(file.corpora)
    for key, value in {"grid.num_topics": grid.num_topics, "grid.seeds": grid.seeds, "train": file.train}.items():
        if value not in (None, {}) and not corpora:
            raise InputError(f"{key} does not apply, since no corpus is defined to train on; add one, or leave it out")
    if "num_topics" in file.train:
        raise InputError("train.num_topics does not apply, since grid.num_topics sets it; leave it out")
    if "seed" in file.train and grid.seeds is not None:
        raise InputError("train.seed does not apply, since grid.seeds sets it; leave it out")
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
    details = list(map(_details, entries))
    varying = [place for place, column in enumerate(zip(*details, strict=True)) if len(set(column) - {""}) > 1]
    labelled = [
        entry._replace(details=", ".join(own[place] for place in varying if own[place]))
        for entry, own in zip(entries, details, strict=True)
    ]
    for label, times in Counter({entry.line: entry.label for entry in labelled}.values()).items():
        if times > 1:
            raise InputError(f"rows: two are labelled {label!r}; give each a label of its own")
    return labelled


def _details(entry: Entry) -> tuple[str, str, str]:
    corpus, size, _ = entry.fit or ("", (), None)
    return corpus, f"K={'+'.join(map(str, size))}" if size else "", entry.fields.replace(",", "+")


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
