"""Bilingual dictionaries."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from clir_topics.formats.tables import write_table
from clir_topics.formats.text import read_lines
from clir_topics.storage.atomic import StrPath


class DictionaryEntry(NamedTuple):
    source: str
    target: str
    probability: float | None = None


def read_dictionary(
    path: StrPath, *, languages: Sequence[str] = (), encoding: str | None = None
) -> list[DictionaryEntry]:
    rows = (line.strip().split("\t") for _, line in read_lines(path, encoding))
    return [DictionaryEntry(row[0], row[1], float(row[2]) if row[2:] else None) for row in rows]


def write_dictionary(path: StrPath, entries: Iterable[DictionaryEntry]) -> None:
    write_table(path, (entry[:2] if entry.probability is None else entry for entry in entries))
