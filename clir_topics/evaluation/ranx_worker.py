"""The script that calls ranx, in a process of its own: one JSON request in, one JSON reply out.

ranx takes each topic as rows of (document number, value). A metric sees nothing of a document but its gain,
so the gain serves as its number. ranx's linear search for a document then ends almost at once.
"""

import sys
from typing import Any

import numpy as np
import orjson
from ranx.metrics import get_hit_lists, metric_switch


def as_rows(gains: list[int]) -> np.ndarray:
    return np.repeat(np.array(gains, dtype=np.float64)[:, None], 2, axis=1)


def score(metric: str, qrels: list[np.ndarray], run: list[np.ndarray]) -> Any:
    if metric == "hit_lists":
        return get_hit_lists(qrels, run)
    family, _, cutoff = metric.partition("@")
    return metric_switch(family)(qrels, run, int(cutoff or 0))


def main() -> None:
    reply = []
    for job in orjson.loads(sys.stdin.buffer.read()):
        qrels, run = ([as_rows(gains) for gains in job[side]] for side in ("ideal", "ranked"))
        reply.append({metric: score(metric, qrels, run) for metric in job["metrics"]})
    # On a line of its own, after anything that an imported library has printed.
    print("\n" + orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY).decode(), end="")


if __name__ == "__main__":
    main()
