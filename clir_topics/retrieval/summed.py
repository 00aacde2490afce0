"""A prepared query whose score is a sum of parts. It scores all of a small index, and candidates of a large."""

from collections.abc import Sequence
from itertools import repeat
from typing import Protocol

import numpy as np

from clir_topics.index import TopicIndex
from clir_topics.retrieval.candidates import Estimates, Nomination
from clir_topics.retrieval.collection import Collection
from clir_topics.retrieval.ranking import best
from clir_topics.retrieval.scorers.base import Hit, Search, TermExplanation, unmoved

# For k hits, LEAST_CANDIDATES + k·CANDIDATES_A_HIT documents are scored.
LEAST_CANDIDATES, CANDIDATES_A_HIT = 600, 2
_BLOCK_ROWS = 8192


class Part(Protocol):
    """A part of the score of one index's documents."""

    def scores(self, rows: np.ndarray) -> np.ndarray: ...

    def baseline(self, lengths: np.ndarray) -> np.ndarray:
        """The score of documents of these lengths that match nothing."""

    def nominate(self) -> list[Nomination]:
        """Segments of the terms' champion lists, then of the topics'."""

    def explain(self, row: int) -> list[TermExplanation]: ...


class Shard:
    """The sum of `part` and an `earlier` sum, on one index. Given a `pool` of rows, it ranks just those."""

    def __init__(self, index: TopicIndex, part: Part, pool: np.ndarray | None, earlier: "Shard | None" = None) -> None:
        self._index, self._part, self._pool, self._earlier = index, part, pool, earlier
        self._pool_scores: np.ndarray | None = None
        self._estimates: Estimates | None = None

    def plus(self, part: Part) -> "Shard":
        return Shard(self._index, part, self._pool, self)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        if rows is self._pool and self._pool_scores is not None:
            return self._pool_scores
        blocks = [self._part.scores(rows[start : start + _BLOCK_ROWS]) for start in range(0, len(rows), _BLOCK_ROWS)]
        scores = np.concatenate(blocks or [np.empty(0)], dtype=np.float32)
        if self._earlier:
            scores += self._earlier.scores(rows)
        if rows is self._pool:
            self._pool_scores = scores
        return scores

    def best(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The best rows and their scores, best first."""
        rows = self._pool
        if rows is None:
            rows = self._estimate().best(LEAST_CANDIDATES + CANDIDATES_A_HIT * k)
        top = best(scores := self.scores(rows), k)
        return rows[top], scores[top]

    def explain(self, row: int) -> list[TermExplanation]:
        return [*(self._earlier.explain(row) if self._earlier else ()), *self._part.explain(row)]

    def _estimate(self) -> Estimates:
        if self._estimates is None:
            if self._earlier:  # its estimates are taken over, not copied
                self._estimates, self._earlier._estimates = self._earlier._estimate(), None
                self._estimates.add(self._part.nominate())
            else:
                self._estimates = Estimates(self._index, self._part.nominate(), self._part.baseline)
        return self._estimates


class Summed:
    """One `Shard` for each index. A query that `is_known` to no source has no hits, and reorders nothing."""

    def __init__(self, collection: Collection, shards: Sequence[Shard], is_known: bool, length: float) -> None:
        self.collection, self.shards, self.is_known, self.length = collection, shards, is_known, length

    @classmethod
    def of(cls, search: Search, parts: Sequence[Part], is_known: bool, length: float) -> "Summed":
        shards = [
            Shard(index, part, None if search.prunes(index) else index.rows)
            for index, part in zip(search.collection.indexes, parts, strict=True)
        ]
        return cls(search.collection, shards, is_known, length)

    def within(self, documents: np.ndarray) -> "Summed":
        """A first ranking that holds these documents only, which must ascend."""
        pools = (rows for _, rows in self.collection.split(documents))
        shards = [Shard(one._index, one._part, pool) for one, pool in zip(self.shards, pools, strict=True)]
        return Summed(self.collection, shards, self.is_known, self.length)

    def plus(self, parts: Sequence[Part]) -> "Summed":
        shards = [shard.plus(part) for shard, part in zip(self.shards, parts, strict=True)]
        return Summed(self.collection, shards, self.is_known, self.length)

    def best(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the best documents and their scores, best first."""
        found = [shard.best(k) for shard in self.shards]
        if len(found) == 1:
            return found[0]
        documents = np.concatenate(
            [rows + start for (rows, _), start in zip(found, self.collection.starts, strict=False)]
        )
        scores = np.concatenate([scores for _, scores in found])
        top = np.lexsort((documents, scores))[::-1][:k]
        return documents[top], scores[top]

    def top(self, k: int) -> list[Hit]:
        if not self.is_known:
            return []
        documents, scores = self.best(k)
        return as_hits(self.collection.docids(documents), scores, len(self.shards) == 1)

    def score(self, docids: Sequence[str]) -> list[Hit]:
        documents = self.collection.numbers(docids)
        if not self.is_known:
            return unmoved(docids)
        scores = np.empty(len(documents), np.float32)
        for shard, (own, rows) in zip(self.shards, self.collection.split(documents), strict=True):
            scores[own] = shard.scores(rows)
        return as_hits(docids, scores, False)

    def explain(self, docid: str) -> list[TermExplanation]:
        number, row = self.collection.locate(docid)
        return self.shards[number].explain(row)


def as_hits(docids: Sequence[str], scores: np.ndarray, in_order: bool) -> list[Hit]:
    """In trec_eval's order: by score, then by docid, both descending."""
    hits = zip(docids, scores.tolist(), strict=True)
    ranked = hits if in_order else sorted(hits, key=lambda hit: hit[::-1], reverse=True)
    return list(map(tuple.__new__, repeat(Hit), ranked))  # type: ignore[arg-type]
