"""TREC runs: `query Q0 docid rank score tag`."""

import math
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from clir_topics.errors import InputError
from clir_topics.formats.streams import output_bytes
from clir_topics.formats.text import TextFile, open_text, quoted
from clir_topics.formats.trec_columns import DIGITS, by_query, trec_rows
from clir_topics.storage.atomic import atomic_file
from clir_topics.storage.guard import StrPath, has_receipt, is_stream

_SIDECAR_STYLE = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS


def trec_order(scores: Mapping[str, float]) -> list[str]:
    """Docids as trec_eval ranks them: by single-precision score, then by docid, both descending."""
    singles = _single_precision(np.fromiter(scores.values(), np.float64, len(scores)))
    return [docid for _, docid in sorted(zip(singles.tolist(), scores, strict=True), reverse=True)]


def read_run(path: StrPath) -> dict[str, dict[str, float]]:
    """Each query's scores by docid. As in trec_eval, the ranks and the order of lines do not count."""
    with open_text(path) as file:
        return by_query(_hits(file), path)


def _hits(file: TextFile) -> Iterator[tuple[int, str, str, float]]:
    for line, query, docid, score in trec_rows(file, _columns, "query Q0 docid rank score tag"):
        try:
            value = float(score)
        except ValueError:
            value = math.nan
        if math.isnan(value):
            raise file.error(f"the score {quoted(score)} is not a number such as 1.5; correct it", line)
        yield line, query, docid, value


def _columns(cells: list[str], first: list[str]) -> tuple[str, str, str] | None:
    """A rank that is no number, or a tag that is one, shows columns shifted by a docid with a space."""
    if len(cells) < 6 or cells[3].strip(DIGITS) or (len(cells) > 6 and not cells[5].strip(DIGITS)):
        return None
    return cells[0], cells[2], cells[4]


def write_run(
    path: StrPath,
    run: Mapping[str, Mapping[str, float]],
    tag: str,
    sidecar: Mapping[str, Any] | None = None,
    lines: Callable[[str, Mapping[str, float], str], str] | None = None,
) -> None:
    """Write each query's hits, best first, as `lines` or else TREC has them, and `sidecar` as `<path>.json`.

    Without a sidecar, that of a run which is replaced goes too.
    """
    sidecar_file, replaces_a_run = Path(f"{path}.json"), Path(path).is_file()
    with output_bytes(path) as stream:
        for query, scores in run.items():
            stream.write((lines or query_lines)(str(query), scores, tag).encode())
        stream.flush()  # a full disk must show before the old sidecar is replaced
        if sidecar is not None and not is_stream(path):
            with atomic_file(sidecar_file, binary=True) as settings:
                settings.write(orjson.dumps(dict(sidecar), default=str, option=_SIDECAR_STYLE))
        elif replaces_a_run and has_receipt(sidecar_file):
            sidecar_file.unlink()


def query_lines(query: str, scores: Mapping[str, float], tag: str) -> str:
    words = [query, tag, *scores]
    if " ".join(words).split() != words:
        word = next(word for word in words if word.split() != [word])
        raise InputError(f"a run cannot hold {quoted(word)}; use ids and tags without white space")
    if not scores:
        return ""
    values, docids = zip(*sorted(zip(map(float, scores.values()), scores, strict=True), reverse=True), strict=True)
    singles = _distinct_singles(np.array(values))
    if not (np.isfinite(singles).all() and np.isfinite(values).all()):
        raise InputError(f"query {quoted(query)} has a score that is not a finite number")
    shortest = orjson.dumps(singles, option=orjson.OPT_SERIALIZE_NUMPY).decode()[1:-1].split(",")
    hits = enumerate(zip(docids, shortest, strict=True), 1)
    return "".join([f"{query} Q0 {docid} {rank} {score} {tag}\n" for rank, (docid, score) in hits])


def _distinct_singles(descending: np.ndarray) -> np.ndarray:
    """The scores in single precision, each lowered by the few steps that keep unequal ones unequal.

    trec_eval reads single precision, and would order two scores that it cannot tell apart by docid.
    """
    bits = _single_precision(descending).view(np.int32).astype(np.int64)
    steps = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)  # neighbouring floats are neighbouring integers
    drops = np.concatenate([[0], np.cumsum(descending[1:] != descending[:-1])])
    steps = np.minimum.accumulate(steps + drops) - drops
    return np.where(steps < 0, -steps | 0x80000000, steps).astype(np.uint32).view(np.float32)


def _single_precision(values: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return values.astype(np.float32)
