"""Files as streams of bytes, compressed or not."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tarfile import TarError
from typing import Any
from zipfile import BadZipFile

from clir_topics.downloads import local_path
from clir_topics.errors import InputError
from clir_topics.limits import ARCHIVE_ALLOWANCE_BYTES, MAX_ARCHIVE_EXPANSION
from clir_topics.storage.atomic import atomic_file
from clir_topics.storage.guard import StrPath

HEAD_BYTES = 2**18
_DECOMPRESSORS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2, rb"\xfd7zXZ": lzma}


@dataclass
class Meter:
    """Counts bytes read, and bounds them by the `packed` bytes that they were expanded from."""

    packed: "Meter | None" = None
    count: int = 0

    def add(self, count: int, name: str) -> None:
        self.count += count
        if self.packed and self.count > max(ARCHIVE_ALLOWANCE_BYTES, MAX_ARCHIVE_EXPANSION * self.packed.count):
            excess = f"this expands more than {MAX_ARCHIVE_EXPANSION}-fold, which is the limit"
            raise InputError(f"{excess}; if you trust it, unpack it first", name)


class _MeteredStream(io.RawIOBase):
    def __init__(self, stream: Any, name: str, meter: Meter) -> None:
        self._stream, self._name, self._meter = stream, name, meter

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with reporting_damage(self._name):
            count = self._stream.readinto(buffer)
        self._meter.add(count, self._name)
        return count


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    """Each unpacker has errors of its own. A RuntimeError is zip's, for a password or an unknown compression."""
    try:
        yield
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, TarError, BadZipFile) as error:
        raise InputError(f"this is damaged or cut short ({error}); fetch it again", name) from None


def unreadable(error: OSError) -> InputError:
    return InputError(f"this cannot be read ({error.strerror}); check the path", error.filename)


def metered(stream: Any, name: str, meter: Meter) -> io.BufferedReader:
    """`stream`, counted by `meter`, with damage reported by `name`. Its `peek` shows the first HEAD_BYTES."""
    return io.BufferedReader(_MeteredStream(stream, name, meter), HEAD_BYTES)


def decompressed(stream: io.BufferedReader, name: str, meter: Meter) -> io.BufferedReader:
    for signature, module in _DECOMPRESSORS.items():
        if re.match(signature, stream.peek()):
            return metered(module.open(stream), name, meter)
    return stream


@contextmanager
def open_bytes(path: StrPath, packed: Meter) -> Iterator[io.BufferedReader]:
    """The file's decompressed content. `packed` counts the bytes taken from disk."""
    try:
        file = open(local_path(path), "rb")  # noqa: SIM115
    except OSError as error:
        raise unreadable(error) from None
    with file:
        yield decompressed(metered(file, str(path), packed), str(path), Meter(packed))


@contextmanager
def output_bytes(path: StrPath) -> Iterator[Any]:
    """An atomic output, compressed if its name ends in `.gz`."""
    with atomic_file(path, binary=True) as stream:
        if str(path).endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0) as compressed:
                yield compressed
        else:
            yield stream
