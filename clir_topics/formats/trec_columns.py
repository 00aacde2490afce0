"""What runs and qrels share: columns parted by white space, with a number for each query and document."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from clir_topics.errors import InputError
from clir_topics.formats.tables import Row, read_rows, separator_of, split_header
from clir_topics.formats.text import TextFile, quoted
from clir_topics.storage.atomic import StrPath

Number = TypeVar("Number", int, float)

_NAMES = (
    ("qid", "queryid", "query", "topicid", "topic"),
    ("docid", "docno", "corpusid", "documentid", "document", "doc", "pid"),
    ("score", "sim", "relevance", "rel", "label", "grade", "judgment"),
)


def trec_rows(file: TextFile) -> tuple[list[int] | None, Iterator[Row]]:
    """Where a header, if there is one, puts the query, the docid and the number; and the rows."""
    separator = separator_of(file)
    first_line = file.head.lstrip().partition(b"\n")[0]
    if first_line.startswith(b'"') or (separator in ",;" and first_line.count(separator.encode()) > 1):
        rows = read_rows(file, separator)
    else:
        rows = (
            (number, line.split(None, 20)) for number, line in file.lines() if line[0] != "#" or line[1:2].isalnum()
        )
    header, rows = split_header(rows, *_NAMES)
    if header is None:
        return None, rows
    return [next(header.index(name) for name in names if name in header) for names in _NAMES], rows


def by_query(rows: Iterable[tuple[int | None, str, str, Number]], source: StrPath) -> dict[str, dict[str, Number]]:
    queries: dict[str, dict[str, Number]] = {}
    for line, query, docid, value in rows:
        values = queries.get(query) or queries.setdefault(query, {})
        if docid in values:
            raise InputError(f"query {quoted(query)} has the docid {quoted(docid)} twice; keep one", source, line)
        values[docid] = value
    return queries
