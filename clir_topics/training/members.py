"""Sets of topics, their traces and lexicons as the named arrays of a bundle, for models and checkpoints alike."""

from collections.abc import Sequence
from itertools import count, permutations, takewhile

import numpy as np
from scipy import sparse

from clir_topics.models.topics import Topics
from clir_topics.storage.bundle import Bundle, Storable

Lexicons = dict[tuple[str, str], sparse.csr_array]


def member_arrays(members: Sequence[Topics], traces: Sequence[np.ndarray]) -> dict[str, Storable]:
    arrays: dict[str, Storable] = {}
    for number, (topics, trace) in enumerate(zip(members, traces, strict=True)):
        parts: dict[str, Storable] = {"alpha": topics.alpha, "beta": topics.beta, "trace": trace}
        if topics.least_alpha_scale != 1:
            parts["least_alpha_scale"] = np.array([topics.least_alpha_scale])
        if topics.pairs is not None:
            parts |= {"pairs": topics.pairs, "pair_topic": topics.pair_topic}
        parts |= {f"word_topic{side}": counts for side, counts in enumerate(topics.word_topic)}
        arrays |= {f"member{number}.{name}": value for name, value in parts.items()}
    return arrays


def read_members(bundle: Bundle, method: str) -> tuple[list[Topics], list[np.ndarray]]:
    members, traces = [], []
    for name in takewhile(lambda name: f"{name}.alpha" in bundle.arrays, map("member{}".format, count())):
        alpha, beta, trace = (bundle.arrays[f"{name}.{part}"] for part in ("alpha", "beta", "trace"))
        word_topic = [bundle.matrix(f"{name}.word_topic{side}") for side in range(len(beta))]
        (least,) = bundle.arrays.get(f"{name}.least_alpha_scale", [1])
        pairs = bundle.arrays.get(f"{name}.pairs")
        pair_topic = None if pairs is None else bundle.matrix(f"{name}.pair_topic")
        members.append(Topics(method, word_topic, alpha, beta, float(least), pairs, pair_topic))
        traces.append(trace)
    return members, traces


def lexicon_arrays(lexicons: Lexicons) -> dict[str, Storable]:
    return {_lexicon_name(*pair): table for pair, table in lexicons.items()}


def read_lexicons(bundle: Bundle, languages: Sequence[str]) -> Lexicons:
    names = {(source, target): _lexicon_name(source, target) for source, target in permutations(languages, 2)}
    return {pair: bundle.matrix(name) for pair, name in names.items() if f"{name}.data" in bundle.arrays}


def _lexicon_name(source: str, target: str) -> str:
    return f"lexicon.{source}.{target}"
