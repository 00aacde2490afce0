"""Sets of topics and their traces as the named arrays of a bundle, for models and checkpoints alike."""

from collections.abc import Sequence
from itertools import count, takewhile

import numpy as np

from clir_topics.models.topics import Topics
from clir_topics.storage.bundle import Bundle, Storable


def member_arrays(members: Sequence[Topics], traces: Sequence[np.ndarray]) -> dict[str, Storable]:
    arrays: dict[str, Storable] = {}
    for number, (topics, trace) in enumerate(zip(members, traces, strict=True)):
        parts = {"alpha": topics.alpha, "beta": topics.beta, "trace": trace}
        parts |= {f"word_topic{side}": counts for side, counts in enumerate(topics.word_topic)}
        arrays |= {f"member{number}.{name}": value for name, value in parts.items()}
    return arrays


def read_members(bundle: Bundle, method: str) -> tuple[list[Topics], list[np.ndarray]]:
    members, traces = [], []
    for name in takewhile(lambda name: f"{name}.alpha" in bundle.arrays, map("member{}".format, count())):
        alpha, beta, trace = (bundle.arrays[f"{name}.{part}"] for part in ("alpha", "beta", "trace"))
        word_topic = [bundle.matrix(f"{name}.word_topic{side}") for side in range(len(beta))]
        members.append(Topics(method, word_topic, alpha, beta))
        traces.append(trace)
    return members, traces
