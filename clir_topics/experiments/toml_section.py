"""A table of a TOML file, whose mistakes are refused by the name of their key."""

import glob
import os
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from clir_topics.errors import InputError
from clir_topics.formats.text import read_text
from clir_topics.storage.atomic import StrPath

_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: "a list",
    dict: "a table",
}


@dataclass(frozen=True)
class Section:
    file: Path
    name: str
    values: Mapping[str, Any]

    @classmethod
    def read(cls, file: StrPath) -> "Section":
        text = read_text(file)
        try:
            return cls(Path(file), "", tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            place = re.search(r"at line (\d+)", str(error))
            line = text.split("\n")[int(place[1]) - 1 if place else -1]
            remedy = "use plain spaces and straight quotes, single ones around a path with backslashes"
            raise InputError(f"this is not TOML: {error} in {line[:80]!r}; {remedy}", file) from None

    def error(self, key: str, message: str) -> InputError:
        return InputError(f"{self._full(key)}: {message}", self.file)

    @contextmanager
    def blame(self, key: str = "") -> Iterator[None]:
        """Name `key` as the place of any mistake that the block finds."""
        try:
            yield
        except InputError as error:
            raise self.error(key, str(error)) from None

    def allow(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(key, f"there is no such key; {suggest(key, keys)}")

    def get(self, key: str, *kinds: type, default: Any = ...) -> Any:
        """The value of `key`, which must be there unless there is a default."""
        if key not in self.values:
            if default is ...:
                raise self.error(key, "this key is missing; add it")
            return default
        return self._checked(key, self.values[key], kinds)

    def many(self, key: str, *kinds: type, default: Any = ...) -> list[Any]:
        """A list with something in it and nothing twice. One value alone needs no brackets."""
        if key not in self.values:
            return list(self.get(key, default=default))
        value = self.values[key]
        items = [self._checked(key, item, kinds) for item in (value if isinstance(value, list) else [value])]
        if not items:
            raise self.error(key, "the list is empty; give one value or more")
        for item in items:
            if items.count(item) > 1:
                raise self.error(key, f"{item!r} is listed twice; keep one")
        return items

    def choices(self, key: str, offered: Collection[str], default: Any = ...) -> list[str]:
        chosen = self.many(key, str, default=default)
        for name in chosen:
            if name not in offered:
                raise self.error(key, f"there is no {name!r}; {suggest(name, offered)}")
        return chosen

    def settings(self, kinds: Mapping[str, type]) -> dict[str, Any]:
        """Those of these optional keys that are given."""
        return {key: self.get(key, kind) for key, kind in kinds.items() if key in self.values}

    def section(self, key: str) -> "Section":
        return Section(self.file, self._full(key), self.get(key, dict, default={}))

    def source(self, key: str) -> StrPath:
        """One input: a path that exists, or an ir_datasets id."""
        first, *others = self.sources(key)
        if others:
            raise self.error(key, f"this names {1 + len(others)} files; give one")
        return first

    def sources(self, key: str) -> list[StrPath]:
        """Inputs. Paths start from the file's folder, and may hold `*` and `~`."""
        found: list[StrPath] = []
        for text in self.many(key, str):
            if text.startswith("irds:"):
                found.append(text)
                continue
            path = self.path(text)
            names = sorted(glob.glob(os.path.expanduser(text), root_dir=self.file.parent))
            matches = [path] if path.exists() else [self.path(name) for name in names]
            if not (text and matches):
                raise self.error(key, f"there is nothing at {str(path) if text else text!r}; give your own path")
            found += matches
        return found

    def path(self, text: str) -> Path:
        try:
            os.fsencode(text)
        except UnicodeEncodeError:
            raise InputError(f"this locale cannot spell {text!r}; set PYTHONUTF8=1", self.file) from None
        return self.file.parent / os.path.expanduser(text)

    def _checked(self, key: str, value: Any, kinds: tuple[type, ...]) -> Any:
        if type(value) is int and float in kinds:
            return float(value)
        if type(value) not in kinds:
            raise self.error(key, f"the value is {value!r}; give {' or '.join(_KINDS[kind] for kind in kinds)}")
        return value

    def _full(self, key: str) -> str:
        return ".".join(filter(None, (self.name, key)))


def suggest(word: str, offered: Collection[str]) -> str:
    close = get_close_matches(word.lower(), list(offered), n=1, cutoff=0.7)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(offered)}"
