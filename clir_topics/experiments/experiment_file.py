"""Reads an experiment file, and refuses its mistakes before any work starts."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import xxhash

from clir_topics.evaluation.metrics import parse_metrics
from clir_topics.evaluation.settings import EvalSettings
from clir_topics.evaluation.topic_ids import match_topic_ids
from clir_topics.experiments.toml_section import Section
from clir_topics.formats import read_dictionary, read_qrels, read_topics
from clir_topics.lucene import LANGUAGES, AnalyzerSpec
from clir_topics.retrieval import SCORERS, Settings
from clir_topics.storage.atomic import StrPath
from clir_topics.training import TrainingSettings

_TRAIN = {
    "method": str, "iterations": int, "seed": int, "alpha": float, "beta": float, "learn_priors": bool,
    "chains": int, "samples": int, "burn_in": int, "sample_spacing": int, "concatenate": bool,
    "min_documents": int, "max_document_share": float,
}  # fmt: skip
_EVAL = {"relevance_level": int, "require_relevant": bool, "iprec_version": int}
_COMPARE = {"test": str, "alpha": float, "baseline": str}
_READING = {"encoding": str, "topic_source": str}
_CORPUS = {"line_parallel": bool, "encoding": str}


class Corpus(NamedTuple):
    sources: list[tuple[str, StrPath]]
    links: list[StrPath]
    options: dict[str, Any]


class Collection(NamedTuple):
    """Documents to index, or else a Lucene index that exists. Topic sets with the same one share it."""

    name: str
    language: str
    documents: tuple[StrPath, ...]
    lucene: Path | None
    encoding: str | None


class Task(NamedTuple):
    """One topic set in one direction."""

    topic_set: str
    topic_language: str
    topics: StrPath
    reading: dict[str, Any]  # how the topics are read
    collection: Collection
    qrels: StrPath
    dictionary: StrPath | None

    @property
    def direction(self) -> str:
        return f"{self.topic_language}->{self.collection.language}"


@dataclass(frozen=True)
class Scorer:
    """What was `asked` of `TopicSearcher`, and the settings that it gives before a collection suits them."""

    asked: dict[str, Any]
    settings: Settings


@dataclass(frozen=True)
class Experiment:
    file: Path
    output: Path
    corpora: dict[str, Corpus]
    analyzers: dict[str, AnalyzerSpec]
    sizes: list[tuple[int, ...]]  # each model's K, or several, or none for the default
    scorers: list[Scorer]
    tasks: list[Task]
    training: dict[str, Any]
    hits: int
    evaluation: dict[str, Any]
    comparison: dict[str, Any]


def read_experiment(path: StrPath) -> Experiment:
    root = Section.read(path)
    root.allow(["output", "grid", "corpora", "topic_sets", "dictionaries", "analyzers", "train", "search", "eval"])
    grid, train, search, scoring = map(root.section, ("grid", "train", "search", "eval"))
    grid.allow(["num_topics", "corpora", "scorers", "directions", "topic_sets"])
    train.allow(_TRAIN)
    search.allow(["hits", "fields", *SCORERS])
    scoring.allow([*_EVAL, *_COMPARE, "metrics"])
    scorers = grid.choices("scorers", SCORERS, default=["fused"])
    directions = [_direction(grid, "directions", text) for text in grid.many("directions", str)]
    if len(set(directions)) < len(directions):
        raise grid.error("directions", "a direction is listed twice; keep one")
    languages = sorted({language for direction in directions for language in direction})
    analyzers = _analyzers(root.section("analyzers"), languages, grid)

    if (hits := search.get("hits", int, default=1000)) < 1:
        raise search.error("hits", f"the value is {hits}; give 1 or more")
    training = train.settings(_TRAIN)
    with train.blame():
        TrainingSettings(**training)
    return Experiment(
        file=root.file,
        output=root.path(root.get("output", str, default=f"{root.file.stem}-results")),
        analyzers=analyzers,
        sizes=_sizes(grid),
        scorers=[_scorer(search.section(name), name) for name in scorers],
        training=training,
        hits=hits,
        evaluation=_evaluation(scoring),
        comparison=_comparison(scoring),
        corpora={name: _corpus(root.section("corpora"), name, languages) for name in _chosen(root, "corpora")},
        tasks=[_task(root, name, *direction) for name in _chosen(root, "topic_sets") for direction in directions],
    )


def _chosen(root: Section, axis: str) -> list[str]:
    """The corpora or topic sets that the grid names, by default all. Their names become names of files."""
    defined = root.section(axis)
    if not defined.values:
        raise root.error(axis, f"none is defined; add a table such as [{axis}.mine]")
    for name in defined.values:
        if not re.fullmatch(r"\w[\w+-]*", name):
            raise defined.error(name, "a name may hold only letters, digits, _, + and -; rename it")
    return root.section("grid").choices(axis, defined.values, default=defined.values)


def _direction(section: Section, key: str, text: str) -> tuple[str, str]:
    if not (found := re.fullmatch(r"\s*([\w-]+?)\s*(?:->|→)\s*([\w-]+)\s*", text.lower())):
        raise section.error(key, f'{text!r} is no direction; write "en->nl" for English topics on Dutch documents')
    return found[1], found[2]


def _analyzers(section: Section, languages: list[str], grid: Section) -> dict[str, AnalyzerSpec]:
    section.allow(languages)
    analyzers = {}
    for language in languages:
        options = section.section(language)
        options.allow(["analyzer", "stemmer"])
        given = options.settings({"analyzer": str, "stemmer": str})
        with options.blame() if given else grid.blame("directions"):
            analyzers[language] = AnalyzerSpec(language, **given)
    return analyzers


def _sizes(grid: Section) -> list[tuple[int, ...]]:
    sizes = []
    for size in grid.many("num_topics", int, list, default=[[]]):
        sizes.append(tuple(size) if isinstance(size, list) else (size,))
        if any(type(k) is not int for k in sizes[-1]):
            raise grid.error("num_topics", f"the value is {size!r}; give whole numbers")
        with grid.blame("num_topics"):
            TrainingSettings(sizes[-1])
    return sizes


def _scorer(section: Section, name: str) -> Scorer:
    """Each scorer has a table of its own, since one λ for all would make `muptm` the same as `unigram`."""
    section.allow(["settings", *(key for key in SCORERS[name].as_dict() if key != "scorer")])
    saved = section.source("settings") if "settings" in section.values else None
    changes = {key: value for key, value in section.values.items() if key != "settings"}
    with section.blame():
        return Scorer({"scorer": name, "settings": saved, **changes}, Settings.choose(saved, scorer=name, **changes))


def _evaluation(section: Section) -> dict[str, Any]:
    asked = section.many("metrics", str, default=["precision@10", "ndcg@20", "recall@1000"])
    with section.blame("metrics"):
        metrics = parse_metrics(["map", *asked])
    settings = section.settings(_EVAL)
    with section.blame():
        EvalSettings(**settings)
    return settings | {"metrics": metrics}


def _comparison(section: Section) -> dict[str, Any]:
    settings = section.settings(_COMPARE)
    with section.blame():
        EvalSettings(**settings)
    return settings


def _corpus(corpora: Section, name: str, languages: list[str], may_combine: bool = True) -> Corpus:
    section = corpora.section(name)
    if "combine" in section.values:
        section.allow(["combine"])
        if not may_combine:
            raise section.error("combine", "a combination cannot be part of another; list its parts")
        parts = [_corpus(corpora, part, languages, False) for part in section.choices("combine", corpora.values)]
        if len({part.options.get("encoding") for part in parts}) > 1:
            raise section.error("combine", "these corpora differ in encoding; give them the same")
        options = {key: value for part in parts for key, value in part.options.items() if value}
        sources = [source for part in parts for source in part.sources]
        return Corpus(sources, [links for part in parts for links in part.links], options)
    section.allow([*_CORPUS, "links", *languages, *LANGUAGES])
    paths = [section.sources(language) for language in languages]
    if len(set(map(len, paths))) > 1:
        raise section.error("", "the languages have unequal numbers of paths; give each path a counterpart")
    return Corpus(
        [pair for aligned in zip(*paths, strict=True) for pair in zip(languages, aligned, strict=True)],
        section.sources("links") if "links" in section.values else [],
        section.settings(_CORPUS),
    )


def _task(root: Section, name: str, topic_language: str, language: str) -> Task:
    topic_set = root.section("topic_sets").section(name)
    topic_set.allow([topic_language, language, *LANGUAGES])
    asking, searched = topic_set.section(topic_language), topic_set.section(language)
    for side in (asking, searched):
        side.allow(["topics", "documents", "index", "qrels", *_READING])
    fields = root.section("search").many("fields", str, default=[])
    task = Task(
        name,
        topic_language,
        asking.source("topics"),
        asking.settings(_READING) | {"fields": ",".join(fields) or None},
        _collection(searched, language),
        searched.source("qrels"),
        _dictionary(root.section("dictionaries"), (topic_language, language)),
    )
    with topic_set.blame():
        topics = read_topics(task.topics, language=topic_language, **task.reading)
        match_topic_ids(read_qrels(task.qrels), topics, str(task.topics))
    return task


def _collection(section: Section, language: str) -> Collection:
    if "index" in section.values and "documents" in section.values:
        raise section.error("index", "give documents or an index, not both")
    index = Path(section.source("index")) if "index" in section.values else None
    documents = () if index else tuple(section.sources("documents"))
    encoding = section.get("encoding", str, default=None)
    # Named after the paths as the file spells them, so the name survives a move of the whole project.
    spelled = repr([section.many("index" if index else "documents", str), encoding])
    name = f"{language}-{xxhash.xxh32_hexdigest(spelled.encode())}"
    return Collection(name, language, documents, index, encoding)


def _dictionary(section: Section, direction: tuple[str, str]) -> StrPath | None:
    keys: Mapping[tuple[str, str], str] = {_direction(section, key, key): key for key in section.values}
    if direction not in keys:
        return None
    path = section.source(keys[direction])
    read_dictionary(path, languages=direction)
    return path
