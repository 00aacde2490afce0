"""The script that calls ranx, in a process of its own: one JSON request in, one JSON reply out."""

import sys
from typing import Any

import numpy as np
import orjson
import ranx
from ranx.metrics import metric_switch


def score(jobs: list[dict[str, Any]]) -> dict[str, Any]:
    """Each metric's score for each topic.

    ranx takes a topic as rows of (document number, value). A metric sees nothing of a document but its gain,
    so the gain serves as its number. ranx's linear search for a document then ends almost at once.
    """
    scores = {}
    for job in jobs:
        qrels, run = ([np.array([gains, gains], np.float64).T for gains in job[side]] for side in ("ideal", "ranked"))
        for metric, (family, parameter) in job["metrics"].items():
            scores[metric] = metric_switch(family)(qrels, run, parameter)
    return scores


def fuse(runs: list[dict[str, dict[str, float]]], **options: Any) -> dict[str, dict[str, float]]:
    """The hits are set in as they come, since ranx's constructor would sort them again and shuffle ties."""
    wrapped = [ranx.Run() for _ in runs]
    for wrapper, run in zip(wrapped, runs, strict=True):
        wrapper.run = run
    return ranx.fuse(wrapped, **options).run


if __name__ == "__main__":
    reply = globals()[sys.argv[1]](**orjson.loads(sys.stdin.buffer.read()))
    # On a line of its own, after anything that an imported library has printed.
    sys.stdout.flush()
    sys.stdout.buffer.write(b"\n" + orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY))
