"""Bytes to text."""

import gzip
from collections.abc import Iterator
from typing import IO

from clir_topics.errors import InputError
from clir_topics.storage.atomic import StrPath


def open_bytes(path: StrPath) -> IO[bytes]:
    try:
        return gzip.open(path) if str(path).endswith(".gz") else open(path, "rb")  # type: ignore[return-value]
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None


def read_text(path: StrPath, encoding: str | None = None) -> str:
    from bs4 import UnicodeDammit

    with open_bytes(path) as stream:
        return (
            UnicodeDammit(stream.read(), user_encodings=["utf-8", encoding or "windows-1252"]).unicode_markup
            or ""
        )


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    return ((n, line) for n, line in enumerate(read_text(path, encoding).split("\n"), 1) if line.strip())
