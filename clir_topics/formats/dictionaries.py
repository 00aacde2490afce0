"""Bilingual dictionaries: tables of pairs, PSQ's nested JSON, and dictd."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

import numpy as np
import orjson

from clir_topics.errors import InputError
from clir_topics.formats.dictd import dictd_entries, dictd_files
from clir_topics.formats.json_objects import is_json, json_objects
from clir_topics.formats.languages import language_code
from clir_topics.formats.records import DictionaryEntry
from clir_topics.formats.streams import output_bytes
from clir_topics.formats.tables import column_name, read_table, write_table
from clir_topics.formats.text import TextFile, open_text, quoted
from clir_topics.storage.guard import StrPath

_NULL_WORDS = ("<eps>", "NULL")  # what fast_align and GIZA++ align to when nothing fits
_SOURCES, _TARGETS = ("source", "src", "word", "term"), ("target", "tgt", "trg", "translation")
_WEIGHTS = ("probability", "prob", "p", "weight", "score")


@dataclass(frozen=True, eq=False)
class DictionaryTable:
    """Entry i translates `sources[rows[i]]` as `targets[columns[i]]`. Its weight is NaN if the file gives none."""

    sources: list[str]
    targets: list[str]
    rows: np.ndarray
    columns: np.ndarray
    weights: np.ndarray
    is_psq: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def turned(self) -> "DictionaryTable":
        return replace(self, sources=self.targets, targets=self.sources, rows=self.columns, columns=self.rows)

    def entries(self) -> list[DictionaryEntry]:
        places = zip(self.rows.tolist(), self.columns.tolist(), self.weights.tolist(), strict=True)
        return [DictionaryEntry(self.sources[i], self.targets[j], None if p != p else p) for i, j, p in places]


def read_dictionary(
    path: StrPath, *, languages: Sequence[str] = (), encoding: str | None = None
) -> list[DictionaryEntry]:
    """The entries, whose sides may have several words. `languages` guard against a misread encoding."""
    return read_dictionary_table(path, languages=languages, encoding=encoding).entries()


def read_dictionary_table(
    path: StrPath, *, languages: Sequence[str] = (), encoding: str | None = None
) -> DictionaryTable:
    """`read_dictionary` as arrays, in which each word stands once."""
    if files := dictd_files(path):
        table = _tabulated(dictd_entries(*files, languages, encoding))
    else:
        with open_text(path, languages, encoding) as file:
            table = _psq_table(file) if is_json(file) else _tabulated(_listed_entries(file, languages))
    if not len(table):
        raise InputError("this holds no translations; check the path", path)
    logarithms = bool((table.weights < 0).any())  # as fast_align writes them
    if (excessive := table.weights > (0 if logarithms else 1) + 1e-4).any():
        at = excessive.argmax()
        pair = f"{quoted(table.sources[table.rows[at]])} to {quoted(table.targets[table.columns[at]])}"
        remedy = "make all weights probabilities, or all their logarithms"
        raise InputError(f"{pair} has the weight {table.weights[at]:g}; {remedy}", path)
    return replace(table, weights=np.exp(table.weights)) if logarithms else table


def _tabulated(entries: Iterable[tuple[str, str, float | None]]) -> DictionaryTable:
    """An entry that is repeated counts once. No tuple is kept of each, or Python would seek garbage among them."""
    cells: list[Any] = [*chain.from_iterable(entries)]
    (sources, rows), (targets, columns) = _numbered(cells[::3]), _numbered(cells[1::3])
    weights, pairs = np.array(cells[2::3], float), rows * np.int64(len(targets)) + columns
    if not np.diff(np.sort(pairs)).all():
        keys = np.array([weights.view(np.int64), pairs])  # as bits, since one NaN does not equal another
        order = np.lexsort(keys)
        repeats = order[1:][~np.diff(keys[:, order]).any(axis=0)]
        rows, columns, weights = (np.delete(each, repeats) for each in (rows, columns, weights))
    return DictionaryTable(sources, targets, rows, columns, weights)


def _numbered(words: Iterable[str]) -> tuple[list[str], np.ndarray]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbers.__getitem__, words), np.int32)
    return list(numbers), places


def _listed_entries(file: TextFile, languages: Sequence[str]) -> Iterator[tuple[str, str, float | None]]:
    headings = {*_SOURCES, *_TARGETS, *map(language_code, languages)}

    def places(names: list[str]) -> list[int]:
        """Where a header has the source, the target and any weight. Empty for a row that is no header."""
        sides = [i for i, name in enumerate(names) if language_code(name) in headings]
        weights = [i for i, name in enumerate(names) if name in _WEIGHTS]
        if len({names[i] for i in sides}) == 2 == len(sides):
            return sorted(sides, key=lambda i: (names[i] in _TARGETS) - (names[i] in _SOURCES)) + weights[:1]
        return [0, 1, 2] if weights == [2] else []

    header, rows = read_table(file, lambda names: bool(places(names)))
    if header:
        chosen = places([*map(column_name, header)])
        rows = ((line, [cells[i] for i in chosen]) for line, cells in rows)
    for line, cells in rows:
        if len(cells) == 1:  # MUSE and GIZA++ part single words by spaces
            cells = cells[0].split(None, 3)
        weight = None if len(cells) == 2 else _weight(file, line, cells)
        if cells[0] and cells[1] and (weight is None or not (cells[0] in _NULL_WORDS or cells[1] in _NULL_WORDS)):
            yield cells[0], cells[1], weight


def _weight(file: TextFile, line: int, cells: list[str]) -> float | None:
    with suppress(ValueError, IndexError):
        weight = float(cells[2].replace(",", ".")) if cells[2] else None
        if weight == weight and not any(cells[3:]):
            return weight
    expected = "expected a word, its translation and perhaps a number such as 0.5, parted by tabs"
    raise file.error(f"{expected}, not {quoted(' | '.join(cells))}", line)


def _psq_table(file: TextFile) -> DictionaryTable:
    table: dict[str, dict[str, float]] = {}
    for _, part in json_objects(file, whole=True):
        table |= part
    for source, row in table.items():
        if not (isinstance(row, dict) and set(map(type, row.values())) <= {int, float}):
            raise file.error(f"expected {{translation: probability}} under {quoted(source)}, as in PSQ's tables")
        for word in _NULL_WORDS:
            row.pop(word, None)
    table = {source: row for source, row in table.items() if row and source not in _NULL_WORDS}
    targets, columns = _numbered(chain.from_iterable(table.values()))
    rows = np.repeat(np.arange(len(table), dtype=np.int32), [*map(len, table.values())])
    weights = np.fromiter(chain.from_iterable(map(dict.values, table.values())), float, len(rows))
    return DictionaryTable(list(table), targets, rows, columns, weights, is_psq=True)


def write_dictionary(path: StrPath, entries: Iterable[DictionaryEntry]) -> None:
    """Write TSV or, for `.json` and `.json.gz`, PSQ's table, where unweighted translations share equally."""
    if not str(path).lower().endswith((".json", ".json.gz")):
        write_table(path, (entry[:2] if entry[2] is None else entry for entry in entries))
        return
    table: dict[str, dict[str, float | None]] = {}
    for source, target, probability in entries:
        table.setdefault(source, {})[target] = probability
    weighted = {
        source: {target: 1 / len(row) if p is None else float(p) for target, p in row.items()}
        for source, row in table.items()
    }
    with output_bytes(path) as stream:
        stream.write(orjson.dumps(weighted))
