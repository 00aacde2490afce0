"""What an experiment file may hold, declared once. docs/experiments.md explains each key."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, TypeVar

from msgspec import Meta

from clir_topics.errors import InputError
from clir_topics.evaluation.settings import EvalSettings
from clir_topics.formats.text import read_text
from clir_topics.storage.guard import StrPath
from clir_topics.validation import checked, suggest

Kind = TypeVar("Kind")
TomlTable = dict[str, Any]  # one whose keys are partly the user's: languages, scorers or their settings
Seed = Annotated[int, Meta(ge=0, lt=2**32)]
Texts = str | Annotated[list[str], Meta(min_length=1)]  # one value needs no brackets


@dataclass(frozen=True)
class Grid:
    directions: Texts
    scorers: Texts | None = None
    corpora: Texts | None = None
    topic_sets: Texts | None = None
    fields: Texts | None = None
    num_topics: int | Annotated[list[int | list[int]], Meta(min_length=1)] | None = None
    seeds: Seed | Annotated[list[Seed], Meta(min_length=1)] | None = None


@dataclass(frozen=True)
class CorpusKeys:
    """Of `corpora.NAME`. Any other key is a language, with its paths, or a setting of training on this corpus."""

    combine: Texts | None = None
    links: Texts | None = None
    unaligned: bool | dict[str, Texts] = False
    dictionary: Texts | None = None
    line_parallel: bool = False
    encoding: str | None = None


@dataclass(frozen=True)
class Side:
    """`topic_sets.NAME.LANG`: what a topic set has in one language."""

    topics: str | None = None
    topic_source: str | None = None
    documents: Texts | None = None
    index: str | None = None
    qrels: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class AnalyzerKeys:
    analyzer: str | None = None
    stemmer: str | None = None


@dataclass(frozen=True)
class SearchKeys:
    """Of `search`. Any other key is a scorer, with its settings."""

    hits: Annotated[int, Meta(ge=1)] = 1000
    fields: Texts | None = None


@dataclass(frozen=True)
class SearchRow:
    """A row that is searched for. Any other key is a setting of its scorer."""

    label: str | None = None
    scorer: str | None = None
    settings: str | None = None
    exact: bool | None = None
    model: bool | str | None = None
    dictionary: bool | str | list[str] | None = None
    translated_topics: Texts | None = None
    translation_source: str | None = None
    fields: Texts | None = None
    topics: str | None = None
    topic_language: str | None = None
    topic_source: str | None = None


@dataclass(frozen=True)
class RunRow:
    """A row that another system has made."""

    run: str
    label: str | None = None


@dataclass(frozen=True)
class FusionRow:
    """A row that merges earlier ones. Any other key is a setting of `fuse`."""

    fuse: list[str]
    label: str | None = None


@dataclass(frozen=True)
class EvalKeys(EvalSettings):
    show_documents: bool = False


@dataclass(frozen=True)
class ExperimentFile:
    grid: Grid
    topic_sets: Annotated[dict[str, dict[str, Side]], Meta(min_length=1)]
    output: str | None = None
    corpora: dict[str, TomlTable] = field(default_factory=dict)
    dictionaries: dict[str, Texts] = field(default_factory=dict)
    analyzers: dict[str, AnalyzerKeys] = field(default_factory=dict)
    train: TomlTable = field(default_factory=dict)  # the fields of `TrainingSettings`
    search: TomlTable = field(default_factory=dict)
    rows: dict[str, TomlTable] = field(default_factory=dict)
    eval: EvalKeys = field(default_factory=EvalKeys)

    def __post_init__(self) -> None:
        for table in ("corpora", "topic_sets", "rows"):
            for name in getattr(self, table):
                if not re.fullmatch(r"\w[\w+-]*", name):  # it becomes part of a file's name
                    raise InputError(f"{table}.{name}: a name may hold only letters, digits, _, + and -; rename it")


def read_file(path: StrPath) -> ExperimentFile:
    text = read_text(path)
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1]
        remedy = "use plain spaces and straight quotes, single ones around a path with backslashes"
        raise InputError(f"this is not TOML: {error} in {line[:80]!r}; {remedy}", path) from None
    with blame(path):
        return checked(values, ExperimentFile)


def split(table: TomlTable, kind: type[Kind], name: str, others: Collection[str] = ()) -> tuple[Kind, TomlTable]:
    """The keys that `kind` declares, and those that are among the `others`. Any further key is refused."""
    declared = [each.name for each in fields(kind)]  # type: ignore[arg-type]
    for key in table:
        if key not in declared and key not in others:
            raise InputError(f"there is no setting {name}.{key}; {suggest(key, [*declared, *others])}")
    own = checked({key: value for key, value in table.items() if key in declared}, kind, name)
    return own, {key: value for key, value in table.items() if key not in declared}


def listed(value: Any, name: str, offered: Collection[str] | None = None) -> list[Any]:
    """One value or several as a list, with nothing twice, and nothing but what is `offered`."""
    items = [] if value is None else value if isinstance(value, list) else [value]
    for item in items:
        if items.count(item) > 1:
            raise InputError(f"{name}: {item!r} is listed twice; keep one")
        if offered is not None and item not in offered:
            raise InputError(
                f"{name}: there is no {item!r}; {suggest(item, offered) if offered else 'define it first'}"
            )
    return items


def required(value: Kind | None, name: str) -> Kind:
    if value is None:
        raise InputError(f"{name} is missing; add it")
    return value


@contextmanager
def blame(place: StrPath) -> Iterator[None]:
    """Name a key or a file as the place of any mistake that the block finds."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error), place) from None
