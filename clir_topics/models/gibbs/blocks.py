"""A corpus cut into blocks that can be sampled at the same time.

Documents fall into P shards and words into P groups. Block (s, g) holds shard s's tokens of group g's words,
so blocks that differ in both share no document and no word. The cut follows from the corpus alone.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

# Twelve blocks a step divide evenly among 2, 3, 4, 6 or 12 threads.
_MOST_PARTS = 12
_LEAST_BLOCK_TOKENS = 10_000
_LEAST_VISIT_TOKENS = 4


class Shard(NamedTuple):
    """Some documents' tokens, ordered by document, then group, then language.

    `bounds[d, g * L + l]` is where document d's tokens of group g and language l begin, and `bounds[d, -1]`
    is where the document ends. `words` holds each token's place in its group, and `alpha_scales` what each
    document's α is multiplied by.
    """

    bounds: np.ndarray
    words: np.ndarray
    alpha_scales: np.ndarray


@dataclass(frozen=True)
class Blocks:
    """Words are numbered through all languages in turn. `groups[g]` lists group g's, in ascending order."""

    shards: list[Shard]
    groups: list[np.ndarray]
    frequencies: np.ndarray
    vocabulary_sizes: np.ndarray

    @classmethod
    def cut(
        cls, counts: Sequence[sparse.csr_array], parts: int | None = None, alpha_scales: np.ndarray | None = None
    ) -> "Blocks":
        merged = sparse.hstack(counts, format="csr", dtype=np.int32)
        frequencies, lengths = merged.sum(axis=0, dtype=np.int64), merged.sum(axis=1, dtype=np.int64)
        parts = parts or _default_parts(lengths.sum(), len(lengths))
        scales = np.ones(len(lengths), np.float32) if alpha_scales is None else np.asarray(alpha_scales, np.float32)
        sizes = np.array([side.shape[1] for side in counts])
        groups = _deal(frequencies, parts)

        order = np.concatenate(groups)
        places = np.concatenate([np.arange(len(group), dtype=np.int32) for group in groups])
        segments = np.repeat(np.arange(parts), [len(group) for group in groups]) * len(sizes)
        segments += np.repeat(np.arange(len(sizes)), sizes)[order]
        segment_starts = np.searchsorted(segments, np.arange(parts * len(sizes) + 1))

        def shard(documents: np.ndarray) -> Shard:
            # Going through columns sorts each row in linear time.
            rows = merged[documents].tocsc()[:, order].tocsr()
            first_columns = np.arange(len(documents))[:, None] * len(order)
            cells = np.repeat(first_columns, np.diff(rows.indptr)) + rows.indices
            tokens_before = np.concatenate([[0], np.cumsum(rows.data, dtype=np.int64)])
            bounds = tokens_before[np.searchsorted(cells, first_columns + segment_starts)]
            return Shard(bounds, np.repeat(places[rows.indices], rows.data), scales[documents])

        return cls([shard(documents) for documents in _deal(lengths, parts)], groups, frequencies, sizes)

    @property
    def steps(self) -> np.ndarray:
        """`steps[t, s]` is the group that shard s samples in step t of a sweep."""
        parts = np.arange(len(self.shards))
        return (parts[:, None] + parts) % len(parts)

    @property
    def parallelism(self) -> float:
        """A sweep's tokens over those on its critical path, which is the largest block of every step."""
        languages = len(self.vocabulary_sizes)
        sizes = np.array([np.diff(shard.bounds[:, ::languages]).sum(axis=0) for shard in self.shards])
        return float(sizes.sum() / sizes[np.arange(len(sizes)), self.steps].max(axis=1).sum())


def _default_parts(tokens: int, documents: int) -> int:
    """Each block visits every document of its shard, which must be worth a few tokens."""
    affordable = int(min((tokens / _LEAST_BLOCK_TOKENS) ** 0.5, max(4, tokens / documents / _LEAST_VISIT_TOKENS)))
    return max(1, min(_MOST_PARTS, affordable - affordable % 2))


def _deal(weights: np.ndarray, parts: int) -> list[np.ndarray]:
    """Indices in `parts` sets of like weight: each, from the heaviest down, joins the lightest set."""
    loads = [(0, part) for part in range(parts)]
    owners = np.empty(len(weights), np.int64)
    order = np.argsort(-weights, kind="stable")
    for index, weight in zip(order.tolist(), weights[order].tolist(), strict=True):
        load, owners[index] = loads[0]
        heapq.heapreplace(loads, (load + weight, loads[0][1]))
    return [np.flatnonzero(owners == part) for part in range(parts)]
