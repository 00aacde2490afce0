"""Steps that are redone only when their inputs or settings have changed, or their outputs are gone.

A ledger in the output folder holds two digests for each step: of what went in, and of what came out. Both are
of content, so neither moving the folder nor touching a file causes any work.
"""

import glob
import json
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import orjson
import xxhash

from clir_topics.errors import InputError
from clir_topics.storage.atomic import atomic_file, sole_writer
from clir_topics.storage.digests import file_digest
from clir_topics.storage.guard import StrPath, check_file, protect_inputs
from clir_topics.version import __version__

LEDGER = ".steps.json"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    """One piece of work. `action` is told whether the same work was begun before and cut short."""

    verb: str
    outputs: Sequence[Path]
    inputs: Sequence[StrPath]
    settings: Mapping[str, Any]
    action: Callable[[bool], object]


def run_steps(folder: Path, steps: Sequence[Step], *, force: bool = False, dry_run: bool = False) -> list[str]:
    """Do, in order, the steps that are out of date, and return their names. A dry run only names them."""
    if dry_run:
        return _Ledger(folder, steps).out_of_date(force)
    with sole_writer(folder / LEDGER):
        return _Ledger(folder, steps).bring_up_to_date(force)


class _Ledger:
    def __init__(self, folder: Path, steps: Sequence[Step]) -> None:
        self._file = folder / LEDGER
        self._steps = {f"{step.verb} {step.outputs[0].relative_to(folder).as_posix()}": step for step in steps}
        self._entries: dict[str, dict[str, str]] = self._read()
        self._digest: Callable[[Any], str] = cache(_content_digest)
        self._protect_users_files()

    def out_of_date(self, force: bool) -> list[str]:
        names: list[str] = []
        changing: set[StrPath] = set()
        for name, step in self._steps.items():
            if force or changing.intersection(step.inputs) or not self._is_current(name, step):
                names.append(name)
                changing.update(step.outputs)
        return names

    def bring_up_to_date(self, force: bool) -> list[str]:
        done = []
        for number, (name, step) in enumerate(self._steps.items(), 1):
            if not force and self._is_current(name, step):
                continue
            logger.info(f"[{number}/{len(self._steps)}] {name}")
            begun = {"in": self._going_in(step)}
            cut_short = self._entries.get(name) == begun
            self._record(name, begun)
            step.action(cut_short)
            self._record(name, begun | {"out": _coming_out(step)})
            done.append(name)
        return done

    def _is_current(self, name: str, step: Step) -> bool:
        entry = self._entries.get(name, {})
        return entry.get("in") == self._going_in(step) and entry.get("out") == _coming_out(step)

    def _going_in(self, step: Step) -> str:
        # Steps come after those that they depend on, so an input is final by the time it is first digested.
        return _digest_of([__version__, step.settings, [*map(self._digest, step.inputs)]])

    def _protect_users_files(self) -> None:
        written = {output for step in self._steps.values() for output in step.outputs}
        given = {source for step in self._steps.values() for source in step.inputs} - written
        for source in given:
            if self._file.resolve().is_relative_to(Path(source).resolve()):
                raise InputError(f"the output lies inside the input {source}; choose another", self._file.parent)
        for name, step in self._steps.items():
            for output in step.outputs:
                protect_inputs(output, given)
                if not output.is_dir():
                    check_file(output)
                elif name not in self._entries and any(output.iterdir()):
                    raise InputError("this was written by something else; choose another output folder", output)

    def _read(self) -> dict[str, dict[str, str]]:
        try:
            return orjson.loads(self._file.read_bytes()) if self._file.exists() else {}
        except ValueError:
            raise InputError("this file is damaged; choose another output folder", self._file) from None

    def _record(self, name: str, entry: dict[str, str]) -> None:
        self._entries[name] = entry
        with atomic_file(self._file) as stream:
            json.dump(self._entries, stream, indent=1)


def _coming_out(step: Step) -> str:
    return _digest_of([*map(_content_digest, step.outputs)])


def _content_digest(source: StrPath) -> str:
    """Of a file, or of a folder's files that are not hidden. An ir_datasets id stands for itself."""
    path = Path(source)
    if path.is_dir():
        names = sorted(glob.glob("**", root_dir=path, recursive=True))
        return _digest_of([(name, _content_digest(path / name)) for name in names if (path / name).is_file()])
    return file_digest(path) if path.is_file() else str(source)


def _digest_of(value: object) -> str:
    return xxhash.xxh3_128_hexdigest(json.dumps(value, sort_keys=True, default=str).encode())
