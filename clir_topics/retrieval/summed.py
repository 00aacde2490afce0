"""A prepared query whose score is a sum of parts. It scores all of a small index, and candidates of a large."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from clir_topics.index import TopicIndex
from clir_topics.retrieval.candidates import Estimates, Nomination, growth
from clir_topics.retrieval.collection import Collection
from clir_topics.retrieval.ranking import best
from clir_topics.retrieval.scorers.base import Hit, Search, TermExplanation, unmoved

# From 50 to 100 of the first hits are checked. A try scores SPARE candidates, and some more for each of those,
# in a collection of up to a million documents.
CHECKED_HITS, SPARE, CANDIDATES_A_HIT = (50, 100), 1200, 2
# A try is enough if, down to each checked rank, at most this share of the hits came from its worse half of candidates.
MOST_LATE = 0.05
# Each try in turn reads so many times the postings, and scores so many times the candidates.
TRIES = ((1, 1), (1, 3), (4, 6), (16, 24))
_BLOCK_ROWS = 8192


class Part(ABC):
    """A part of the score of one index's documents."""

    @abstractmethod
    def scores(self, rows: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def nominate(self) -> list[Nomination]:
        """Segments of the terms' champion lists, then of the topics'."""

    @abstractmethod
    def explain(self, row: int) -> list[TermExplanation]: ...

    def baseline(self, lengths: np.ndarray) -> np.ndarray:
        """The score of documents of these lengths that match nothing. Only a sum's first part is asked."""
        return np.zeros(len(lengths))


class Shard:
    """The sum of `part` and an `earlier` sum, on one index. Given a `pool` of rows, it ranks just those."""

    def __init__(self, index: TopicIndex, part: Part, pool: np.ndarray | None, earlier: "Shard | None" = None) -> None:
        self._index, self._part, self._pool, self._earlier = index, part, pool, earlier
        self._scored, self._scores, self._leaders = (
            np.empty(0, np.int64),
            np.empty(0, np.float32),
            np.empty(0, np.int64),
        )
        self._estimates: Estimates | None = None
        self._taken = self._checked = 0

    def plus(self, part: Part) -> "Shard":
        return Shard(self._index, part, self._pool, self)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Those that `best` has computed are not computed again."""
        if rows is self._scored:
            return self._scores
        if not len(self._scored):
            return self._compute(rows)
        places = self._scored[:-1].searchsorted(rows)
        scores, new = self._scores[places], np.flatnonzero(self._scored[places] != rows)
        scores[new] = self._compute(rows[new])
        return scores

    def best(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The best rows and their scores, best first."""
        if self._pool is not None or len(self._scored) == len(self._index) or not self._try_candidates(k):
            rows = self._index.rows if self._pool is None else self._pool
            self._scored, self._scores = rows, self.scores(rows)
        top = best(self._scores, k)
        self._leaders = self._scored[top]
        return self._leaders, self._scores[top]

    def explain(self, row: int) -> list[TermExplanation]:
        return [*(self._earlier.explain(row) if self._earlier else ()), *self._part.explain(row)]

    def _compute(self, rows: np.ndarray) -> np.ndarray:
        blocks = [self._part.scores(rows[start : start + _BLOCK_ROWS]) for start in range(0, len(rows), _BLOCK_ROWS)]
        scores = np.concatenate(blocks or [np.empty(0)], dtype=np.float32)
        if self._earlier:
            scores += self._earlier.scores(rows)
        return scores

    def _try_candidates(self, k: int) -> bool:
        """Score more and more, until their order foretells the first hits well. False if all must be scored."""
        checked, least = min(max(k, CHECKED_HITS[0]), CHECKED_HITS[1]), 3 * k // 2
        for effort, more in TRIES:
            count = max(least, round(more * max(growth(self._index), 1) * (SPARE + CANDIDATES_A_HIT * checked)))
            if count > len(self._index) / 2:
                return False
            if checked <= self._checked and count <= self._taken:
                break
            candidates = self._estimate(effort).best(count)
            rows = _union(candidates, (self._earlier or self)._leaders, self._scored)
            self._scored, self._scores, self._taken = rows, self.scores(rows), count
            is_late = np.zeros(len(rows), bool)
            is_late[rows.searchsorted(candidates[len(candidates) // 2 :])] = True
            if checked <= self._checked or _are_few(is_late[best(self._scores, checked)]):
                break
        else:
            return False
        self._checked = max(checked, self._checked)
        return True

    def _estimate(self, effort: int) -> Estimates:
        if self._estimates is None or self._estimates.effort < effort:
            if self._earlier:  # its estimates are taken over, not copied
                self._estimates, self._earlier._estimates = self._earlier._estimate(effort), None
                self._estimates.add(self._part.nominate(), effort)
            else:
                self._estimates = Estimates(self._index, self._part.nominate(), self._part.baseline, effort)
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


def _are_few(is_late: np.ndarray) -> bool:
    return bool((is_late.cumsum() <= MOST_LATE * np.arange(1, len(is_late) + 1) + 0.5).all())


def _union(*parts: np.ndarray) -> np.ndarray:
    rows = np.concatenate(parts)
    rows.sort()
    return rows[np.append(True, rows[1:] != rows[:-1])]


def as_hits(docids: Sequence[str], scores: np.ndarray, in_order: bool) -> list[Hit]:
    """In trec_eval's order: by score, then by docid, both descending."""
    hits = zip(docids, scores.tolist(), strict=True)
    ranked = hits if in_order else sorted(hits, key=lambda hit: hit[::-1], reverse=True)
    return list(map(tuple.__new__, repeat(Hit), ranked))  # type: ignore[arg-type]
