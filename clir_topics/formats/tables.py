"""Tables, as programs write them and as spreadsheets save them."""

import csv
import logging
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from itertools import chain, islice, tee

from clir_topics.formats.streams import output_bytes
from clir_topics.formats.text import TextFile, quoted
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS
from clir_topics.storage.guard import StrPath

Row = tuple[int, list[str]]

_HEADER_LINES = 10
_MAX_COLUMNS = 10_000
_MAX_CELL_LINES = 100_000
_OPENING_QUOTE = re.compile(r'(?:^|\t)"(?!\t)')
_FORMULA = re.compile(r"'*(?:[=@]|[-+](?![0-9.]*(?:e[-+]?[0-9]+)?\Z))")


def column_name(cell: str) -> str:
    """`queryid` for each of `query_id`, `Query ID` and `query-id`."""
    return re.sub(r"[\W_]", "", cell.lower())


def dialect(file: TextFile, is_header: Callable[[list[str]], bool]) -> tuple[str, int]:
    """The separator, and the line of the header or 0. `is_header` judges a row's names.

    The header shows the separator. Without one it is a tab, except in CSV: there, whatever ends the first cell.
    """
    above: set[tuple[str, int]] = set()  # the shapes of full rows: below one of its own shape, a row is data
    for number, line in enumerate(file.head.split("\n", _HEADER_LINES)[:_HEADER_LINES], 1):
        for separator in "\t" if "\t" in line else ",;":
            names = [column_name(cell) for cell in line[:_MAX_COLUMNS].split(separator)]
            if len(names) > 1 and (separator, len(names)) not in above and is_header(names):
                return separator, number
            if all(names) and line[0] != "#":
                above.add((separator, len(names)))
    is_csv = file.suffix == "csv" or (file.suffix == "tsv" and "\t" not in file.head)
    first = is_csv and re.match(r'(?:#.*+\n)*+(?:"[^"]*+"|[^\t,;])*+([\t,;])', file.head)
    return first[1] if first else "\t", 0


def read_table(file: TextFile, is_header: Callable[[list[str]], bool]) -> tuple[list[str] | None, Iterator[Row]]:
    """The header, if there is one, and the numbered rows of trimmed cells, which then have its width."""
    separator, start = dialect(file, is_header)
    lines = file.all_lines()
    for number, line in islice(lines, max(start - 1, 0)):
        if line.strip(f" {separator}"):
            file.note(f"{quoted(line)} stands above the header, and is not read", number, logging.INFO)
    rows = _rows(file, lines, separator)
    if not start:
        return None, rows
    _, header = next(rows, (start, [""]))
    if not is_header([*map(column_name, header)]):
        raise file.error("this header's quotes run its names together; check them", start)
    return header, _under(file, header, rows)


def _under(file: TextFile, header: list[str], rows: Iterator[Row]) -> Iterator[Row]:
    width = len(header)
    for line, cells in rows:
        if len(cells) == 1 or any(cells[width:]):
            raise file.error(f"the header has {width} cells, and this row {len(cells)}; check its separators", line)
        if cells != header:  # which files that were joined repeat
            yield line, cells[:width] + [""] * (width - len(cells))


def _rows(file: TextFile, lines: Iterator[tuple[int, str]], separator: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_CHARACTERS))
    (lines,) = tee(lines, 1)  # which can be copied, to look ahead
    width = 0
    for number, line in lines:
        cells = line.split(separator, _MAX_COLUMNS)
        if '"' in line and (separator != "\t" or _OPENING_QUOTE.search(line)):
            try:
                cells = _unquoted(line, lines, separator, width or len(cells)) or cells
            except csv.Error as error:
                if separator != "\t":
                    raise file.error(f"this is not valid CSV ({error}); check its quotes", number) from None
        cells = [*map(str.strip, cells)]
        if "'" in line:
            cells = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
        if any(cells) and not (line[0] in "#`" and not any(cells[1:])):  # a comment, or a code fence
            width = len(cells)
            yield number, cells


def _unquoted(line: str, lines: Iterator[tuple[int, str]], separator: str, width: int) -> list[str] | None:
    """The row that starts at `line`. Most TSV is written raw, so a quote there joins no lines that are whole rows."""

    def are_rows(count: int) -> bool:
        texts = [text for _, text in islice(copy(lines), count) if text]
        return separator == "\t" and bool(texts) and all(text.count("\t") + 1 == width for text in [line, *texts])

    if line.count('"') % 2 and are_rows(20):  # or a stray quote would be followed for megabytes
        return None
    ahead = chain([line], (text for _, text in islice(copy(lines), _MAX_CELL_LINES)))
    reader = csv.reader((f"{text}\n" for text in ahead), delimiter=separator, skipinitialspace=True, strict=True)
    cells = next(reader)
    if are_rows(reader.line_num - 1):
        return None
    deque(islice(lines, reader.line_num - 1), 0)  # skips the lines that the row took
    return cells


def without_captions(file: TextFile, rows: Iterator[Row]) -> Iterator[Row]:
    """Rows of an id and text, from the first that has text: a spreadsheet pads a caption with empty cells."""
    for line, cells in rows:
        if len(cells) == 1 or any(cells[1:]):
            return chain([(line, cells)], rows)
        file.note(f"{quoted(cells[0])} has no text, and is taken for a caption", line)
    return rows


def id_key(keys: Iterable[str], names: Sequence[str]) -> str | None:
    """The key with the first of `names`, or else the only one such as `article_id`."""
    named = {column_name(key): key for key in keys}
    others = [key for name, key in named.items() if name.endswith("id")]
    return next((named[name] for name in names if name in named), others[0] if len(others) == 1 else None)


def names_columns(names: list[str], ids: Sequence[str], texts: Callable[[str], object]) -> bool:
    """Whether a row is a header of ids and texts. One word such as "text" could be a text, and two follow an id."""
    known = len({name for name in names if texts(name)}) + any(name in ids or name.endswith("id") for name in names)
    return names[0] in ids or (known > 1 and re.fullmatch(r"\D{3,}|", names[0]) is not None)


def write_table(path: StrPath, rows: Iterable[Iterable[object]]) -> None:
    """Write TSV in which no text can end its cell or row, or be run by a spreadsheet as a formula."""
    with output_bytes(path) as stream:
        stream.writelines(("\t".join(map(_cell, row)) + "\n").encode() for row in rows)


def spreadsheet_text(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it as a formula. `read_table` undoes this."""
    return f"'{text}" if _FORMULA.match(text) else text


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = spreadsheet_text(" ".join(value.split()))
    return '"{}"'.format(text.replace('"', '""')) if text.startswith('"') else text
