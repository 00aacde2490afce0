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
from clir_topics.storage.guard import StrPath, beside, check_file, check_replaceable, is_stream, write_receipt

_TEXT: dict[str, Any] = {"encoding": "utf-8", "newline": ""}


def as_list(given: Any) -> list[Any]:
    """An argument that may be one path or object, several, or None."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | os.PathLike) else [given]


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
def atomic_file(path: StrPath, binary: bool = False, ours: Callable[[Path], bool] | None = None) -> Iterator[IO[Any]]:
    """An open file, UTF-8 unless `binary`, that replaces `path` when the block ends without error.

    It leaves a receipt, unless `ours` can tell such a file by its content.
    """
    kind, options = ("b", {}) if binary else ("t", _TEXT)
    if is_stream(path):
        with open(path, f"a{kind}", **options) as stream:
            yield stream
        return
    check_file(path, ours)
    draft = beside(path, f"{os.getpid()}.partial")
    draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(draft, f"w{kind}", **options) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        check_file(path, ours)
        if ours is None:
            write_receipt(path, draft)
        draft.replace(Path(path).resolve())
    finally:
        draft.unlink(missing_ok=True)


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
