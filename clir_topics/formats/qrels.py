"""Relevance judgments: TREC's `query iteration docid grade`, or the same without the iteration."""

import re
from collections.abc import Iterator

from clir_topics.errors import InputError
from clir_topics.formats.datasets import dataset_judgments, find_dataset
from clir_topics.formats.text import TextFile, open_text, quoted
from clir_topics.formats.trec_columns import by_query, trec_rows
from clir_topics.storage.atomic import StrPath

_GRADE = re.compile(r"([-+]?[0-9]{1,9})(?:\.0*)?")


def read_qrels(source: StrPath) -> dict[str, dict[str, int]]:
    """Each query's grades by docid, from a file or an ir_datasets id."""
    if dataset := find_dataset(source, "qrels"):
        qrels = by_query(dataset_judgments(dataset, source), source)
    else:
        with open_text(source) as file:
            qrels = by_query(_judgments(file), source)
    if not qrels:
        raise InputError("this holds no judgments; check the path", source)
    return qrels


def _judgments(file: TextFile) -> Iterator[tuple[int, str, str, int]]:
    named, rows = trec_rows(file)
    query, docid, grade = named or (0, -2, -1)
    width = 0
    for line, cells in rows:
        width = width or len(cells)
        if len(cells) != width or (width <= max(named) if named else width not in (3, 4)):
            raise file.error(f"expected 'query 0 docid grade' on every line, not {quoted(' '.join(cells))}", line)
        if not (number := _GRADE.fullmatch(cells[grade])):
            raise file.error(f"the grade {quoted(cells[grade])} is not a whole number; correct it", line)
        yield line, cells[query], cells[docid], int(number[1])
