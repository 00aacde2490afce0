"""Bilingual dictionaries: tables of pairs, PSQ's nested JSON, and dictd."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from typing import Any

import numpy as np
import orjson

from clir_topics.errors import InputError
from clir_topics.formats.dictd import dictd_entries, dictd_files
from clir_topics.formats.json_objects import is_json, whole_json
from clir_topics.formats.languages import language_code
from clir_topics.formats.records import DictionaryEntry
from clir_topics.formats.streams import output_bytes
from clir_topics.formats.tables import column_name, read_rows, separator_of, write_table
from clir_topics.formats.text import TextFile, open_text, quoted
from clir_topics.storage.atomic import StrPath

# Ligatures and typographic hyphens. The rest of NFKC would spell Thai and Japanese unlike their documents.
_AS_TYPED = str.maketrans({c: unicodedata.normalize("NFKC", c) for c in "ĳĲﬀﬁﬂﬃﬄ"} | {"\u2010": "-", "\u2011": "-"})
_NULL_WORDS = ("<eps>", "NULL")  # what fast_align and GIZA++ align to when nothing fits
_HEADINGS = ("source", "target", "src", "tgt", "trg", "word", "translation")
_WEIGHT_HEADINGS = ("probability", "prob", "p", "weight", "score")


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
    is_psq = False
    if files := dictd_files(path):
        found = list(dictd_entries(*files, languages, encoding))
    else:
        with open_text(path, languages, encoding) as file:
            found = list(_json_entries(file) if (is_psq := is_json(file)) else _table_entries(file, languages))
    logarithms = _are_logarithms(found, path)
    spelling = cache(_spelling)
    entries = [
        DictionaryEntry(
            spelling(source), spelling(target), math.exp(weight) if logarithms and weight is not None else weight
        )
        for source, target, weight in found
        if weight is None or not (source in _NULL_WORDS or target in _NULL_WORDS)
    ]
    if not entries:
        raise InputError("this holds no translations; check the path", path)
    sources, targets, weights = zip(*dict.fromkeys(entries), strict=True)
    (sources, rows), (targets, columns) = _numbered(sources), _numbered(targets)
    return DictionaryTable(sources, targets, rows, columns, np.array(weights, float), is_psq)


def _numbered(words: Iterable[str]) -> tuple[Any, np.ndarray]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbers.__getitem__, words), np.int32)
    return list(numbers), places


def _spelling(term: str) -> str:
    return unicodedata.normalize("NFC", " ".join(term.split()).translate(_AS_TYPED))


def _are_logarithms(entries: list[DictionaryEntry], path: StrPath) -> bool:
    """Whether the weights are natural logarithms of probabilities, as fast_align writes them."""
    logarithms = any(weight is not None and weight < 0 for _, _, weight in entries)
    for source, target, weight in entries:
        if weight is not None and not weight <= (0 if logarithms else 1) + 1e-4:
            raise InputError(
                f"{quoted(source)} to {quoted(target)} has the weight {weight}; "
                "make all weights probabilities, or all their logarithms",
                path,
            )
    return logarithms


def _table_entries(file: TextFile, languages: Sequence[str]) -> Iterator[DictionaryEntry]:
    headings = {*_HEADINGS, *map(language_code, languages)}
    for position, (line, cells) in enumerate(read_rows(file, separator_of(file))):
        if len(cells) == 1:
            cells = re.split(" +", cells[0], maxsplit=4)
        source, target, weight, *extra = *cells, "", ""
        if position == 0 and (
            column_name(weight) in _WEIGHT_HEADINGS
            or (source != target and {language_code(source), language_code(target)} <= headings)
        ):
            continue
        try:
            probability = float(weight.replace(",", ".")) if weight else None
            well_formed = len(cells) > 1 and not any(extra)
        except ValueError:
            well_formed = False
        if not well_formed:
            raise file.error(
                f"expected a word, its translation and perhaps a probability, not {quoted(' '.join(cells))}; "
                "part them by tabs",
                line,
            )
        if source and target:
            yield DictionaryEntry(source, target, probability)


def _json_entries(file: TextFile) -> Iterator[DictionaryEntry]:
    for _, table in whole_json(file):
        for source, targets in table.items():
            if not (isinstance(targets, dict) and all(type(p) in (int, float) for p in targets.values())):
                raise file.error(f"expected {{translation: probability}} under {quoted(source)}, as in PSQ's tables")
            for target, weight in targets.items():  # JSON's integers can be too large for float()
                yield DictionaryEntry(source, target, weight if type(weight) is float else float(str(weight)))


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
