"""Relevance judgments."""

from clir_topics.formats.text import read_lines
from clir_topics.storage.atomic import StrPath


def read_qrels(source: StrPath) -> dict[str, dict[str, int]]:
    qrels: dict[str, dict[str, int]] = {}
    for _, line in read_lines(source):
        query, _iteration, docid, grade = line.split()
        qrels.setdefault(query, {})[docid] = int(grade)
    return qrels
