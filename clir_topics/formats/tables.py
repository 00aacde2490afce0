"""Tables, as programs write them and as spreadsheets save them."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

from clir_topics.formats.streams import output_bytes
from clir_topics.formats.text import TextFile
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS
from clir_topics.storage.atomic import StrPath

Row = tuple[int, list[str]]

_MAX_CAPTIONS = 3
_MAX_COLUMNS = 10_000
_HELD_LINE_COST = 100  # bytes, beside its text
_CELL = re.compile(r'\t(?:"(?!\t)((?:[^"]++|"")*+)"(?=\t|\Z)|([^\t]*+))')
_OPEN_QUOTE = re.compile(r'(?:^|\t)"(?:[^"\t]++|"")*+\Z')
_INSIDE_QUOTES = re.compile(r'(?:[^"\t]++|"")*+(?:("(?:\t|\Z))|\Z)')
_FORMULA = re.compile(r"'*(?:[=@]|[-+](?![0-9.]*(?:e[-+]?[0-9]+)?\Z))")


def separator_of(file: TextFile) -> str:
    """What parts the columns of most of the first lines: a tab, semicolon or comma, or else a space."""
    lines = [line for line in map(bytes.strip, file.head.split(b"\n")[:50]) if line]
    if any(b"\t" in line for line in lines[:5]):
        return "\t"
    lines = [line for line in lines if not line.startswith(b"#")]
    return next((s for s in "\t;," if sum(s.encode() in line for line in lines) > 0.8 * len(lines)), " ")


def read_rows(file: TextFile, separator: str) -> Iterator[Row]:
    """Numbered rows of trimmed cells, without blank rows and comments."""
    rows = _comma_rows(file, separator) if separator in ",;" else _tab_rows(file.lines())
    for number, cells in rows:
        cells = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in map(str.strip, cells)]
        if any(cells) and not (cells[0].startswith(("#", "sep=")) and not any(cells[1:])):
            yield number, cells


def _comma_rows(file: TextFile, separator: str) -> Iterator[Row]:
    lines = (line for _, block in file.blocks() for line in re.findall(r"[^\n]+\n?|\n", block))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise file.error(f"this is not valid CSV ({error}); save it with tabs", reader.line_num) from None


def _tab_rows(lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
    for number, line in _join_quoted_lines(lines):
        if '"' in line and line.count("\t") < _MAX_COLUMNS:
            yield number, [raw or quoted.replace('""', '"') for quoted, raw in _CELL.findall(f"\t{line}")]
        else:
            yield number, line.split("\t", _MAX_COLUMNS)


def _join_quoted_lines(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Most TSV is written raw, and there a stray quote must not swallow the next rows, as it does in `csv`.

    So a cell runs on over lines only if its closing quote comes before any tab.
    """
    held: list[tuple[int, str]] = []
    size = 0
    for number, line in lines:
        inside = _INSIDE_QUOTES.match(line) if held and size < MAX_DOCUMENT_CHARACTERS else None
        if held and not inside:
            yield from held
            held, size = [], 0
        if (inside and not inside[1]) or (
            '"' in line and _OPEN_QUOTE.search(line, inside.start(1) + 1 if inside else 0)
        ):
            held.append((number, line))
            size += len(line) + _HELD_LINE_COST
        elif held:
            yield held[0][0], "\n".join([*(text for _, text in held), line])
            held, size = [], 0
        else:
            yield number, line
    yield from held


def column_name(cell: str) -> str:
    """`queryid` for each of `query_id`, `Query ID` and `query-id`."""
    return re.sub(r"[\W_]", "", cell.lower())


def split_header(rows: Iterator[Row], *required: Collection[str]) -> tuple[list[str] | None, Iterator[Row]]:
    """The columns' names, if a header has one from each of `required`, and the rows of data.

    Captions above a header are dropped, as are its repeats in files that were joined.
    """
    first_rows = []
    for number, cells in islice(rows, _MAX_CAPTIONS + 1):
        names = [column_name(cell) for cell in cells]
        if all(any(name in choices for name in names) for choices in required):
            return names, (row for row in rows if row[1] != cells)
        first_rows.append((number, cells))
        if any(cells[1:]):
            break
    return None, chain(first_rows, rows)


def write_table(path: StrPath, rows: Iterable[Iterable[object]]) -> None:
    """Write TSV in which no text can end its cell or row, or be run by a spreadsheet as a formula."""
    with output_bytes(path) as stream:
        stream.writelines(("\t".join(map(_cell, row)) + "\n").encode() for row in rows)


def spreadsheet_text(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it as a formula. `read_rows` undoes this."""
    return f"'{text}" if _FORMULA.match(text) else text


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = spreadsheet_text(" ".join(value.split()))
    return '"{}"'.format(text.replace('"', '""')) if text.startswith('"') else text
