"""What runs and qrels share: columns parted by white space, with a number for each query and document."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from clir_topics.errors import InputError
from clir_topics.formats.tables import column_name, dialect, read_table
from clir_topics.formats.text import TextFile, quoted
from clir_topics.storage.guard import StrPath

Number = TypeVar("Number", int, float)
# From a row, and the file's first, to its query, docid and number. None if it does not have the format's shape.
Columns = Callable[[list[str], list[str]], tuple[str, str, str] | None]

DIGITS = "-.0123456789"
_NAMES = (
    ("qid", "queryid", "query", "topicid", "topic"),
    ("docid", "docno", "corpusid", "documentid", "document", "doc", "pid"),
    ("score", "sim", "relevance", "rel", "label", "grade", "judgment"),
)


def trec_rows(file: TextFile, columns: Columns, shape: str) -> Iterator[tuple[int, str, str, str]]:
    """Each line's query, docid and number. Spaces part columns, as in trec_eval, unless only tabs give the shape."""
    rows: Iterable[tuple[int, list[str], str]]
    header: list[str] | None = None
    if dialect(file, _is_header) != ("\t", 0) or file.head.startswith('"'):
        header, table = read_table(file, _is_header)
        rows = ((number, cells, "") for number, cells in table)
    else:
        # A line that starts with # is a comment, unless it starts with an id such as #41.
        rows = ((at, line.split(None, 20), line) for at, line in file.lines() if line[0] != "#" or line[1:2].isalnum())
    first: list[str] = []
    for number, cells, line in rows:
        if not first and (header or _is_header([*map(column_name, cells)])):
            columns = _named_columns(header or cells)
            if not header:
                continue
        if not (found := columns(cells, first or cells)):
            cells = [cell.strip() for cell in line.strip().split("\t", 20)] if line else cells
            if not (found := columns(cells, first or cells)):
                raise file.error(f"expected '{shape}', with no space in an id, not {quoted(' '.join(cells))}", number)
        first = first or cells
        yield number, *found


def _is_header(names: list[str]) -> bool:
    return all(any(name in choices for name in names) for choices in _NAMES)


def _named_columns(header: list[str]) -> Columns:
    names = [*map(column_name, header)]
    query, docid, number = (next(names.index(name) for name in choices if name in names) for choices in _NAMES)
    return lambda cells, _: (cells[query], cells[docid], cells[number]) if len(cells) == len(names) else None


def by_query(rows: Iterable[tuple[int | None, str, str, Number]], source: StrPath) -> dict[str, dict[str, Number]]:
    queries: dict[str, dict[str, Number]] = {}
    for line, query, docid, value in rows:
        values = queries.get(query) or queries.setdefault(query, {})
        if not (query and docid):
            raise InputError("this row lacks its query or its docid; fill it in, or remove the row", source, line)
        if docid in values:
            raise InputError(f"query {quoted(query)} has the docid {quoted(docid)} twice; keep one", source, line)
        values[docid] = value
    return queries
