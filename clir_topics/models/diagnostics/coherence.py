"""Whether a topic's top words occur together, within a language or across two."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse


class Side(NamedTuple):
    """One language: its documents by words, and each topic's top words."""

    counts: sparse.csr_array
    top_words: Sequence[np.ndarray]


def coherence(first: Side, second: Side | None = None) -> np.ndarray:
    """Each topic's mean NPMI over the pairs of its top words, or over pairs of one from each language.

    A word that the documents lack is evidence of nothing. A topic left without any pair gets NaN.
    """
    within, second = second is None, second or first
    both = np.flatnonzero((first.counts.sum(axis=1) > 0) & (second.counts.sum(axis=1) > 0))
    postings = [(side.counts[both] > 0).T.tocsr().astype(np.int32) for side in (first, second)]
    means = np.full(len(first.top_words), np.nan)
    for topic, (words, others) in enumerate(zip(first.top_words, second.top_words, strict=True)):
        rows, columns = postings[0][words], postings[1][others]
        by_chance = np.outer(np.diff(rows.indptr).astype(np.float64), np.diff(columns.indptr))
        pairs = np.triu(by_chance, 1) > 0 if within else by_chance > 0
        if pairs.any():
            together = (rows @ columns.T).toarray()
            means[topic] = _npmi(together[pairs] / len(both), by_chance[pairs] / len(both) ** 2).mean()
    return means


def _npmi(joint: np.ndarray, by_chance: np.ndarray) -> np.ndarray:
    """log(P(x,y) / (P(x)·P(y))) / -log P(x,y): -1 for never together, 0 for chance and 1 for always."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.select([joint == 0, joint == 1], [-1, 1], np.log(joint / by_chance) / -np.log(joint))
