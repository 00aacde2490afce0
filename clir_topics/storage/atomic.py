"""Writes that leave the old output or the whole new one, however the process ends."""

import ctypes
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from clir_topics.errors import InputError

StrPath = str | os.PathLike[str]

_TEXT: dict[str, Any] = {"encoding": "utf-8", "newline": ""}


def as_list(given: Any) -> list[Any]:
    """An argument that may be one path or object, several, or None."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | os.PathLike) else [given]


def beside(path: StrPath, purpose: str) -> Path:
    """The hidden sibling that holds a lock, a draft or checkpoints for the output at `path`."""
    path = Path(path).resolve()
    return path.with_name(f".{path.name}.{purpose}")


def protect_inputs(output: StrPath, inputs: Iterable[StrPath | None]) -> None:
    """Refuse an output that is one of the inputs, a folder that holds one, or a file of an input folder."""
    target = Path(output).resolve()
    for source in inputs:
        if source is None:
            continue
        place = Path(source).resolve()
        if place.is_relative_to(target):
            raise InputError(f"writing here would replace the input {source}; choose another output", output)
        if target.is_file() and target.is_relative_to(place):
            raise InputError(f"this file lies in the input {source}; choose an output outside it", output)


@contextmanager
def sole_writer(path: StrPath) -> Iterator[None]:
    """Refuse a second writer of `path`. The holder may enter again; the lock dies with its process."""
    lock = FileLock(beside(path, "lock"), is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError("another command is writing here; wait for it or choose another output", path) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def atomic_file(path: StrPath, binary: bool = False) -> Iterator[IO[Any]]:
    """An open file, UTF-8 unless `binary`, that replaces `path` when the block ends without error."""
    kind, options = ("b", {}) if binary else ("t", _TEXT)
    if Path(path).is_dir():
        raise InputError("this is a folder; give a file's name", path)
    # A pipe must not be renamed over, nor the file to which a shell has sent /dev/stdout.
    if Path(path).exists() and (not Path(path).is_file() or str(Path(path).parent) in ("/dev", "/dev/fd")):
        with open(path, f"a{kind}", **options) as stream:
            yield stream
        return
    draft = beside(path, f"{os.getpid()}.partial")
    draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(draft, f"w{kind}", **options) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(Path(path).resolve())
    finally:
        draft.unlink(missing_ok=True)


def check_replaceable(path: StrPath, overwrite: bool, ours: Callable[[Path], bool]) -> None:
    """Refuse `path` unless it is absent, empty, or a folder of `ours` that the user asked to overwrite."""
    path = Path(path)
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    if not (path.is_dir() and ours(path)):
        raise InputError("this holds files that this command did not write; choose another output", path)
    if not overwrite:
        raise InputError("this exists already; pass --overwrite to replace it", path)


@contextmanager
def atomic_folder(path: StrPath, overwrite: bool, ours: Callable[[Path], bool]) -> Iterator[Path]:
    """An empty folder that takes the place of `path` when the block ends without error."""
    target, draft, aside = Path(path).resolve(), beside(path, "partial"), beside(path, "replaced")
    with sole_writer(path):
        finish_replacing(path)
        check_replaceable(path, overwrite, ours)
        for leftover in (draft, aside):
            shutil.rmtree(leftover, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
            for file in filter(Path.is_file, draft.rglob("*")):
                with open(file, "rb+") as stream:
                    os.fsync(stream.fileno())
            check_replaceable(path, overwrite, ours)
            if not target.exists():
                draft.rename(target)
            elif not _exchange(draft, target):
                target.rename(aside)
                draft.rename(target)
                shutil.rmtree(aside)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def finish_replacing(path: StrPath) -> None:
    """Put back the old folder if a writer that had to move it aside was killed before the new one arrived."""
    aside = beside(path, "replaced")
    if aside.exists() and not Path(path).exists():
        aside.rename(Path(path).resolve())


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step. False where the file system cannot, as on NFS."""
    libc = None if sys.platform == "win32" else ctypes.CDLL(None)
    current_folder, swap = -100, 2
    if renameat2 := getattr(libc, "renameat2", None):
        return renameat2(current_folder, bytes(first), current_folder, bytes(second), swap) == 0
    if renamex_np := getattr(libc, "renamex_np", None):
        return renamex_np(bytes(first), bytes(second), swap) == 0
    return False
