"""The files that an experiment names, found on disk: training corpora, collections, topics and judgments."""

import glob
import os
import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

import xxhash

from clir_topics.downloads import is_address
from clir_topics.errors import InputError
from clir_topics.experiments.experiment_file import CorpusKeys, ExperimentFile, Side, Texts, listed, required, split
from clir_topics.lucene import LANGUAGES, find_index
from clir_topics.storage.guard import StrPath
from clir_topics.training import TrainingSettings
from clir_topics.validation import checked, suggest

_TRAINING = [each.name for each in fields(TrainingSettings) if each.name not in ("num_topics", "seed")]  # the grid's


class Corpus(NamedTuple):
    """The arguments of `train_and_save`. `unaligned` is further text, or True if `sources` have no counterparts."""

    sources: list[tuple[str, StrPath]]
    unaligned: bool | list[tuple[str, StrPath]]
    links: list[StrPath]
    dictionary: list[StrPath]
    reading: dict[str, Any]
    training: dict[str, Any]

    @property
    def files(self) -> list[StrPath]:
        further = self.unaligned if isinstance(self.unaligned, list) else []
        return [*(path for _, path in self.sources + further), *self.links, *self.dictionary]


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
    collection: Collection
    qrels: StrPath

    @property
    def direction(self) -> str:
        return f"{self.topic_language}->{self.collection.language}"

    def fill_in(self, text: str) -> str:
        """A row's path or language, which may differ from task to task."""
        values = {"topic_set": self.topic_set, "topic_language": self.topic_language}
        for name, value in (values | {"language": self.collection.language}).items():
            text = text.replace(f"{{{name}}}", value)
        return text


def parse_direction(text: str, key: str) -> tuple[str, str]:
    if not (found := re.fullmatch(r"\s*([\w-]+?)\s*(?:->|→)\s*([\w-]+)\s*", text.lower())):
        raise InputError(f'{key}: {text!r} is no direction; write "en->nl" for English topics on Dutch documents')
    return found[1], found[2]


@dataclass(frozen=True)
class Materials:
    """Paths start from `folder`, and may hold `*` and `~`. Each `key` names the place in the file, for messages."""

    file: ExperimentFile
    folder: Path

    def path(self, text: str) -> Path:
        try:
            os.fsencode(text)
        except UnicodeEncodeError:
            raise InputError(f"this locale cannot spell {text!r}; set PYTHONUTF8=1") from None
        return self.folder / os.path.expanduser(text)

    def sources(self, texts: Texts | None, key: str) -> list[StrPath]:
        found: list[StrPath] = []
        for text in listed(texts, key):
            if text.startswith("irds:") or is_address(text):
                found.append(text)
                continue
            path = self.path(text)
            names = sorted(glob.glob(os.path.expanduser(text), root_dir=self.folder))
            if not (text and (names or path.exists())):
                raise InputError(f"{key}: there is nothing at {str(path) if text else text!r}; give your own path")
            found += [path] if path.exists() else map(self.path, names)
        return found

    def source(self, text: str | None, key: str) -> StrPath:
        first, *others = self.sources(required(text, key), key)
        if others:
            raise InputError(f"{key}: this names {1 + len(others)} files; give one")
        return first

    def file_or_name(self, text: str | None, key: str) -> StrPath:
        """Topics, qrels and indexes may go by Pyserini's names."""
        text = required(text, key)
        is_name = re.fullmatch(r"[\w.-]+", text) and not (self.path(text).exists() or os.path.exists(text))
        return text if is_name else self.source(text, key)

    def side(self, topic_set: str, language: str) -> Side:
        sides = self.file.topic_sets[topic_set]
        for code in sides:
            if code not in {language, *LANGUAGES, *self.file.analyzers}:
                raise InputError(f"topic_sets.{topic_set}.{code}: this is no language; {suggest(code, LANGUAGES)}")
        return sides.get(language, Side())

    def task(self, topic_set: str, topic_language: str, language: str) -> Task:
        side, key = self.side(topic_set, language), f"topic_sets.{topic_set}.{language}"
        if (side.index is None) == (side.documents is None):
            raise InputError(f"{key}: give either documents or an index")
        index = None if side.index is None else find_index(self.file_or_name(side.index, f"{key}.index"))
        # Named after the paths as the file spells them, so the name survives a move of the whole project.
        spelled = repr([listed(side.index or side.documents, key), side.encoding])
        name = f"{language}-{xxhash.xxh32_hexdigest(spelled.encode())}"
        documents = tuple(self.sources(side.documents, f"{key}.documents"))
        collection = Collection(name, language, documents, index, side.encoding)
        return Task(topic_set, topic_language, collection, self.file_or_name(side.qrels, f"{key}.qrels"))

    def dictionaries(self, direction: tuple[str, str]) -> list[StrPath]:
        keys = [key for key in self.file.dictionaries if parse_direction(key, "dictionaries") == direction]
        return [path for key in keys for path in self.sources(self.file.dictionaries[key], f"dictionaries.{key}")]

    def corpus(self, name: str, languages: list[str], may_combine: bool = True) -> Corpus:
        table, key, known = self.file.corpora[name], f"corpora.{name}", {*languages, *LANGUAGES}
        codes = [code for code in table if set(code.split(",")) <= known]
        keys, rest = split(table, CorpusKeys, key, [*known, *codes, *_TRAINING])
        texts = checked({code: rest[code] for code in codes}, dict[str, Texts], key)
        training = self.file.train | {option: value for option, value in rest.items() if option in _TRAINING}
        if keys.combine and (texts or keys != CorpusKeys(keys.combine) or not may_combine):
            raise InputError(f"{key}: combine lists corpora that are no combinations, in place of files; mend it")
        if keys.combine:
            names = listed(keys.combine, f"{key}.combine", self.file.corpora)
            return _combined([self.corpus(part, languages, False) for part in names], training, key)
        further = keys.unaligned if isinstance(keys.unaligned, dict) else {}
        return Corpus(
            self._sides(texts, languages, key, aligned=keys.unaligned is not True),
            keys.unaligned is True or self._sides(further, list(further), f"{key}.unaligned", aligned=False),
            self.sources(keys.links, f"{key}.links"),
            self.sources(keys.dictionary, f"{key}.dictionary"),
            {"line_parallel": keys.line_parallel, "encoding": keys.encoding},
            training,
        )

    def _sides(
        self, texts: dict[str, Texts], languages: list[str], key: str, aligned: bool
    ) -> list[tuple[str, StrPath]]:
        codes = [code for code in texts if "," in code] or languages  # "en,nl" is one file with both sides
        paths = [self.sources(required(texts.get(code), f"{key}.{code}"), f"{key}.{code}") for code in codes]
        if not aligned:
            return [(code, path) for code, own in zip(codes, paths, strict=True) for path in own]
        if len(set(map(len, paths))) > 1:
            raise InputError(f"{key}: the languages have unequal numbers of paths; give each path a counterpart")
        return [pair for counterparts in zip(*paths, strict=True) for pair in zip(codes, counterparts, strict=True)]


def _combined(parts: list[Corpus], training: dict[str, Any], key: str) -> Corpus:
    """The parts' texts and dictionaries. How each would be trained on alone does not carry over."""
    if len({part.reading["encoding"] for part in parts}) > 1:
        raise InputError(f"{key}: these corpora differ in encoding; give them the same")
    aligned = [source for part in parts if part.unaligned is not True for source in part.sources]
    apart = [source for part in parts for source in (part.sources if part.unaligned is True else part.unaligned or [])]
    return Corpus(
        aligned or apart,
        apart if aligned else True,
        [links for part in parts for links in part.links],
        list(dict.fromkeys(path for part in parts for path in part.dictionary)),
        parts[0].reading | {"line_parallel": any(part.reading["line_parallel"] for part in parts)},
        training,
    )
