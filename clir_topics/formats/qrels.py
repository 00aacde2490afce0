"""Relevance judgments: TREC's `query iteration docid grade`, the same without the iteration, or CLIRMatrix's."""

import re
from collections.abc import Iterator
from functools import lru_cache

from clir_topics.errors import InputError
from clir_topics.formats.datasets import dataset_judgments, find_dataset, from_pyserini
from clir_topics.formats.json_objects import is_json, json_objects, text_value
from clir_topics.formats.text import TextFile, open_text, quoted
from clir_topics.formats.trec_columns import DIGITS, by_query, trec_rows
from clir_topics.storage.guard import StrPath

_grade = lru_cache(re.compile(r"([-+]?[0-9]{1,9})(?:\.0*)?(?:[Ee]\+0+)?").fullmatch)


def read_qrels(source: StrPath) -> dict[str, dict[str, int]]:
    """Each query's grades by docid, from a file, an ir_datasets id or a name in Pyserini's catalogue."""
    if dataset := find_dataset(source, "qrels"):
        qrels = by_query(dataset_judgments(dataset, source), source)
    else:
        with open_text(from_pyserini(source, "get_qrels_file") or source) as file:
            qrels = by_query(_judgments(file), source)
    if not qrels:
        raise InputError("this holds no judgments; check the path", source)
    return qrels


def _judgments(file: TextFile) -> Iterator[tuple[int, str, str, int]]:
    rows = _clirmatrix_rows(file) if is_json(file) else trec_rows(file, _columns, "query 0 docid grade")
    for line, query, docid, grade in rows:
        if not (number := _grade(grade)):
            raise file.error(f"the grade {quoted(grade)} is not a whole number; correct it", line)
        yield line, query, docid, int(number[1])


def _columns(cells: list[str], first: list[str]) -> tuple[str, str, str] | None:
    """An iteration that is a word is the first half of a docid with a space."""
    fits = len(cells) == 3 or (len(cells) == 4 and (cells[1] == "0" or not cells[1].lstrip("Qq").strip(DIGITS)))
    return (cells[0], cells[-2], cells[-1]) if fits and len(cells) == len(first) else None


def _clirmatrix_rows(file: TextFile) -> Iterator[tuple[int, str, str, str]]:
    for line, record in json_objects(file):
        query, results = text_value(file, line, record, "src_id"), record.get("tgt_results")
        if not (query and isinstance(results, list) and all(type(pair) is list and len(pair) == 2 for pair in results)):
            raise file.error('expected CLIRMatrix\'s "src_id", and "tgt_results" of [docid, grade]', line)
        yield from ((line, query, str(docid), str(grade)) for docid, grade in results)
