"""Checksums of files. A large file is read through once, and again whenever the file system says that it changed."""

import hashlib
import time
from contextlib import suppress
from os import PathLike
from pathlib import Path

import xxhash
from platformdirs import user_cache_path

LARGE_BYTES = 16 * 2**20
# Some file systems tell time in whole seconds, so a file that changed just now could change again unseen.
SETTLED_SECONDS = 2


def file_digest(file: str | PathLike[str]) -> str:
    with open(file, "rb") as stream:
        return hashlib.file_digest(stream, xxhash.xxh3_128).hexdigest()  # type: ignore[arg-type]


def has_digest(file: Path, digest: str) -> bool:
    """A large file that passes leaves a mark in the user's cache, named by its inode, size and times of change."""
    status = file.stat()
    if status.st_size < LARGE_BYTES or abs(time.time() - status.st_ctime) < SETTLED_SECONDS:
        return file_digest(file) == digest
    name = f"{digest}-{status.st_ino}-{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
    mark = user_cache_path("clir-topics") / "checked" / name
    with suppress(OSError):
        if mark.exists():
            return True
    if file_digest(file) != digest:
        return False
    with suppress(OSError):  # with no cache to write to, it is read every time
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
    return True
