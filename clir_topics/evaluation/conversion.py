"""Runs as plain dictionaries, to and from files, searchers' hits and ranx's `Run`."""

import math
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from clir_topics.errors import InputError
from clir_topics.formats import read_run, trec_order

if TYPE_CHECKING:
    import ranx

Run = dict[str, dict[str, float]]


def as_run(source: Any) -> Run:
    """`{topic: {docid: score}}` from a TREC run file, ranx's `Run`, or what `batch_search` returns.

    A hit is anything with `.docid` and `.score`, so Pyserini's serve too.
    """
    if isinstance(source, str | os.PathLike):
        return read_run(source)
    topics = source if isinstance(source, Mapping) else source.to_dict()
    return {str(topic): _scores(topic, hits) for topic, hits in topics.items()}


def from_ranx(run: "ranx.Run") -> Run:
    """ranx's `Run` as the dictionary that `write_run` and `evaluate` take."""
    return as_run(run)


def to_ranx(source: Any, name: str | None = None) -> "ranx.Run":
    """Anything that `as_run` takes, as ranx's `Run`. This imports ranx into the calling process.

    ranx orders equal scores at random, so ties are parted by the least possible amount, in trec_eval's order.
    """
    import ranx

    parted: Run = {}
    for topic, hits in as_run(source).items():
        parted[topic], previous = {}, math.inf
        for docid in trec_order(hits):
            parted[topic][docid] = previous = min(hits[docid], math.nextafter(previous, -math.inf))
    if not any(parted.values()):
        raise InputError("this run has no hits, and ranx cannot hold such a run; check the search")
    return ranx.Run(parted, name=name)


def _scores(topic: str, hits: Any) -> dict[str, float]:
    scores: dict[str, float] = {}
    for docid, score in hits.items() if isinstance(hits, Mapping) else ((h.docid, h.score) for h in hits):
        if str(docid) in scores:
            raise InputError(f"topic {topic} lists the document {docid} twice; keep one")
        if math.isnan(score):
            raise InputError(f"topic {topic} gives the document {docid} the score NaN; give it a number")
        scores[str(docid)] = float(score)
    return scores
