"""TREC runs: `query Q0 docid rank score tag`."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import orjson

from clir_topics.errors import InputError
from clir_topics.formats.text import read_lines
from clir_topics.storage.atomic import StrPath, atomic_file


def trec_order(scores: Mapping[str, float]) -> list[str]:
    """Docids as trec_eval ranks them: by single-precision score, then by docid, both descending."""
    with np.errstate(over="ignore"):
        singles = np.fromiter(scores.values(), np.float64, len(scores)).astype(np.float32)
    return [docid for _, docid in sorted(zip(singles.tolist(), scores, strict=True), reverse=True)]


def read_run(path: StrPath) -> dict[str, dict[str, float]]:
    run: dict[str, dict[str, float]] = {}
    for number, line in read_lines(path):
        query, _, docid, _, score, *_ = line.split()
        if docid in run.setdefault(query, {}):
            raise InputError(f"query {query} lists {docid} twice; keep one", path, number)
        run[query][docid] = float(score)
    return run


def write_run(
    path: StrPath, run: Mapping[str, Mapping[str, float]], tag: str, sidecar: Mapping[str, Any] | None = None
) -> None:
    """Write each query's hits, best first, and `sidecar` as `<path>.json`."""
    with atomic_file(path) as stream:
        for query, scores in run.items():
            stream.write("".join(_run_lines(query, scores, tag)))
    if sidecar is not None:
        with atomic_file(f"{path}.json", binary=True) as stream:
            stream.write(orjson.dumps(dict(sidecar), default=str, option=orjson.OPT_INDENT_2))


def _run_lines(query: str, scores: Mapping[str, float], tag: str) -> Iterator[str]:
    for rank, docid in enumerate(trec_order(scores), 1):
        yield f"{query} Q0 {docid} {rank} {np.float32(scores[docid])!s} {tag}\n"
