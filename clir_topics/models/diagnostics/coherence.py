"""Whether a topic's top words occur together, within a language or across two."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse


def coherence(counts: sparse.csr_array, top_words: Sequence[np.ndarray]) -> np.ndarray:
    """Each topic's mean NPMI over the pairs of its top words, in the documents of `counts`."""
    return _mean_npmi(counts, top_words, counts, top_words, within=True)


def cross_coherence(
    first: sparse.csr_array,
    first_words: Sequence[np.ndarray],
    second: sparse.csr_array,
    second_words: Sequence[np.ndarray],
) -> np.ndarray:
    """The same over pairs of one word from each language, which occur together in aligned documents."""
    return _mean_npmi(first, first_words, second, second_words, within=False)


def _mean_npmi(
    first: sparse.csr_array,
    first_words: Sequence[np.ndarray],
    second: sparse.csr_array,
    second_words: Sequence[np.ndarray],
    within: bool,
) -> np.ndarray:
    """A word that the documents lack is evidence of nothing. A topic left without any pair gets NaN."""
    both = np.flatnonzero((first.sum(axis=1) > 0) & (second.sum(axis=1) > 0))
    first, second = ((side[both] > 0).T.tocsr().astype(np.int32) for side in (first, second))
    means = np.full(len(first_words), np.nan)
    for topic, (words, others) in enumerate(zip(first_words, second_words, strict=True)):
        rows, columns = first[words], second[others]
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
