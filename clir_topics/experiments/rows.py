"""The rows of an experiment's table, and the runs that each stands for in one task."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import product
from typing import Any, NamedTuple

from clir_topics.errors import InputError
from clir_topics.evaluation.fusion import FusionSettings
from clir_topics.experiments.experiment_file import FusionRow, RunRow, SearchRow, TomlTable, blame, listed, split
from clir_topics.experiments.materials import Materials, Task
from clir_topics.retrieval import SCORERS, Settings
from clir_topics.retrieval.profile import Profile
from clir_topics.storage.guard import StrPath
from clir_topics.validation import checked


class Fit(NamedTuple):
    """One model. `size` is its K, or several, or none for the default. `seed` is None unless the grid has seeds."""

    corpus: str
    size: tuple[int, ...]
    seed: int | None

    def __str__(self) -> str:
        size = f".k{'+'.join(map(str, self.size))}" if self.size else ""
        return self.corpus + size + ("" if self.seed is None else f".seed{self.seed}")


class Search(NamedTuple):
    """`options` go to `TopicSearcher`, `reading` to `read_topics`, and `translations` to `search_topics`."""

    settings: Settings
    options: dict[str, Any]
    topics: StrPath
    topic_language: str
    reading: dict[str, Any]
    translations: dict[str, Any]


class Fusion(NamedTuple):
    parts: list[str]  # the names of other runs
    settings: dict[str, Any]


class Entry(NamedTuple):
    """One run: a row, under one of the grid's models and one of its choices of fields where they matter to it."""

    row: str
    row_label: str
    fit: Fit | None
    fields: str
    source: Search | Fusion | StrPath
    details: str = ""  # what sets it apart from the row's other lines

    @property
    def label(self) -> str:
        return f"{self.row_label} ({self.details})" if self.details else self.row_label

    @property
    def name(self) -> str:
        return ".".join(filter(None, [str(self.fit or ""), self.row, self.fields.replace(",", "+")]))

    @property
    def line(self) -> str:
        """The name without the seed. Runs that share it are averaged into one line of the table."""
        return self._replace(fit=self.fit and self.fit._replace(seed=None)).name


@dataclass(frozen=True)
class Rows:
    """`tables` has each row's keys, `defaults` those under `search.SCORER`, and `fields` the choices of the grid."""

    materials: Materials
    tables: dict[str, TomlTable]
    defaults: dict[str, TomlTable]
    fits: list[Fit]
    fields: list[str]
    usual_fields: str | None

    def entries(self, task: Task) -> list[Entry]:
        entries: list[Entry] = []
        for name, table in self.tables.items():
            if "run" in table:
                row, _ = split(table, RunRow, f"rows.{name}")
                run = self.materials.source(task.fill_in(row.run), f"rows.{name}.run")
                entries.append(Entry(name, row.label or name, None, "", run))
            else:
                entries += list(self._fusions(name, entries) if "fuse" in table else self._searches(name, task))
        return entries

    def _searches(self, name: str, task: Task) -> Iterator[Entry]:
        key = f"rows.{name}"
        row, changes = split(self.tables[name], SearchRow, key, _setting_names())
        saved = row.settings and self.materials.source(task.fill_in(row.settings), f"{key}.settings")
        with blame(key):
            scorer = Settings.choose(saved, scorer=row.scorer or (name if name in SCORERS else None)).scorer
        options = scorer_options(self.materials, scorer, self.defaults.get(scorer, {})) | changes
        options["settings"] = saved or options["settings"]
        with blame(key):
            settings = _settings(options, has_model=bool(self.fits) and row.model is not False)

        language = task.fill_in(row.topic_language or task.topic_language).lower()
        side, side_key = self.materials.side(task.topic_set, language), f"topic_sets.{task.topic_set}.{language}"
        if row.topics:
            topics, reading = self.materials.file_or_name(task.fill_in(row.topics), f"{key}.topics"), {}
        else:
            topics = self.materials.file_or_name(side.topics, f"{side_key}.topics")
            reading = {"topic_source": side.topic_source, "encoding": side.encoding}
        reading["topic_source"] = row.topic_source or reading.get("topic_source")
        options["dictionary"] = self._dictionaries(row, settings, task._replace(topic_language=language), key)
        options["exact"] = row.exact
        translations = self._translations(row, settings, task, key)
        own_fields = ",".join(listed(row.fields, f"{key}.fields"))
        for fit, choice in product(self._models(row, settings, key), [""] if own_fields else self.fields or [""]):
            chosen = reading | {"fields": own_fields or choice or self.usual_fields}
            search = Search(settings, options, topics, language, chosen, translations)
            yield Entry(name, row.label or name, fit, choice, search)

    def _models(self, row: SearchRow, settings: Settings, key: str) -> list[Fit | None]:
        uses_model = bool(settings.preset.sources.weights)
        if row.model and not uses_model:
            raise InputError(f"{key}.model: {settings.scorer} uses no model; leave it out")
        if isinstance(row.model, str):
            listed(row.model, f"{key}.model", list(dict.fromkeys(fit.corpus for fit in self.fits)))
        fits = [fit for fit in self.fits if uses_model and row.model in (None, True, fit.corpus)]
        if not fits and (row.model or settings.needs_topics):
            remedy = "leave out model = false" if self.fits else "add a table such as [corpora.mine]"
            raise InputError(f"{key}: {settings.scorer} needs a model here; {remedy}")
        return [*fits] or [None]

    def _dictionaries(self, row: SearchRow, settings: Settings, task: Task, key: str) -> list[StrPath] | None:
        """None leaves them to the row's `settings`, which may be a run's sidecar."""
        usual = self.materials.dictionaries((task.topic_language, task.collection.language))
        if row.dictionary is None:
            return usual if usual and settings.uses("dictionary") else None
        if row.dictionary and not settings.uses("dictionary"):
            raise InputError(f"{key}.dictionary: {settings.scorer} uses no dictionary; leave it out")
        if row.dictionary is True and not usual:
            raise InputError(f"{key}.dictionary: [dictionaries] has none for {task.direction}; add one, or give a path")
        if isinstance(row.dictionary, bool):
            return usual if row.dictionary else []
        return self._paths(row.dictionary, task, f"{key}.dictionary")

    def _translations(self, row: SearchRow, settings: Settings, task: Task, key: str) -> dict[str, Any]:
        files = self._paths(row.translated_topics, task, f"{key}.translated_topics")
        asked = {"translated_topics": files, "translation_source": row.translation_source}
        asked = {option: value for option, value in asked.items() if value}
        if asked and not settings.uses("translated"):
            raise InputError(f"{key}.{next(iter(asked))}: {settings.scorer} uses no translated topics; leave it out")
        return asked

    def _paths(self, texts: str | list[str] | None, task: Task, key: str) -> list[StrPath]:
        return self.materials.sources([task.fill_in(text) for text in listed(texts, key)], key)

    def _fusions(self, name: str, earlier: list[Entry]) -> Iterator[Entry]:
        """One for each model and choice of fields that its parts have in common. A part with none joins them all."""
        key = f"rows.{name}"
        row, settings = split(self.tables[name], FusionRow, key, [each.name for each in fields(FusionSettings)])
        parts = listed(row.fuse, f"{key}.fuse", list(dict.fromkeys(entry.row for entry in earlier)))
        with blame(key):
            checked(settings, FusionSettings).check_count(len(parts))
        own = [entry for part in parts for entry in earlier if entry.row == part]
        fits: list[Fit | None] = [*dict.fromkeys(entry.fit for entry in own if entry.fit)]
        choices = list(dict.fromkeys(entry.fields for entry in own if entry.fields))
        fusions = {
            (fit, choice): [entry.name for entry in own if entry.fit in (None, fit) and entry.fields in ("", choice)]
            for fit, choice in product(fits or [None], choices or [""])
        }
        if all(len(names) < len(parts) for names in fusions.values()):
            raise InputError(f"{key}.fuse: these rows have no model in common; fuse their runs with `clir-topics fuse`")
        for (fit, choice), names in fusions.items():
            if len(names) == len(parts):
                yield Entry(name, row.label or name, fit, choice, Fusion(names, settings))


def scorer_options(materials: Materials, scorer: str, table: TomlTable) -> dict[str, Any]:
    """What `search.SCORER` asks of `TopicSearcher`. One table for all would make `muptm` the same as `unigram`."""
    key = f"search.{scorer}"
    if name := next((name for name in ("dictionary", "scorer") if name in table), None):
        raise InputError(f"{key}.{name} does not apply here; give it in a row, or as a weight in a file of settings")
    saved = checked(table.get("settings"), str | None, f"{key}.settings")
    options = table | {"scorer": scorer, "settings": saved and materials.source(saved, f"{key}.settings")}
    with blame(key):
        _settings(options)
    return options


def _setting_names() -> list[str]:
    return list(dict.fromkeys(name for settings in SCORERS.values() for name in settings.as_dict()))


def _settings(options: dict[str, Any], has_model: bool = True) -> Settings:
    changes = {key: value for key, value in options.items() if key != "settings"}
    return Settings.choose(options["settings"], Profile(has_topics=has_model), **changes)
