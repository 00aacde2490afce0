"""P(target word | source word) by EM over aligned documents, with no sentence alignment.

The first rounds are IBM Model 1. Later ones also learn how near a translation lies to those of its neighbours,
which sharpens the table on translated text and changes little on merely comparable text.
"""

from collections.abc import Mapping
from itertools import pairwise
from operator import methodcaller
from typing import NamedTuple

import numpy as np
from scipy import sparse

from clir_topics.lexicon import alignment_kernels as kernels
from clir_topics.models.estimator import Monitor, Unmonitored
from clir_topics.models.state import pack, unpack
from clir_topics.resources import map_threads, thread_count
from clir_topics.tokens import Tokens

BACKGROUND = 0.1
PRIOR_LINKS = 0.5
NEIGHBOURS = 7
TABLE_ENTRIES = 20_000_000
PAIRS_PER_ROUND = 1_000_000_000
SECTION_TOKENS = 8_000_000
WORD_BLOCKS = 64
LEAST_PROBABILITY = 0.0005
LEAST_LINKS = 0.005


class Alignment(NamedTuple):
    """P(second's word | first's word), and the reverse. A row falls short of 1 by what it cannot tell from chance.

    `weights` says how much each corpus counted: 1 for the one that aligns best, and 0 for one without pairs.
    """

    forward: sparse.csr_array
    backward: sparse.csr_array
    weights: np.ndarray


def rounds_for(first: Tokens, second: Tokens) -> int:
    """EM needs fewer rounds the more text it has."""
    paired = np.minimum(first.lengths, second.lengths).sum()
    return int(np.interp(paired, (1e6, 4e6), (8, 4)))


def align(
    first: Tokens,
    second: Tokens,
    shape: tuple[int, int],
    corpora: np.ndarray | None = None,
    rounds: int | None = None,
    positions: bool = True,
    threads: int | None = None,
    monitor: Monitor | None = None,
) -> Alignment:
    """`corpora` numbers the corpus of each document. Each has distances and a weight of its own."""
    rounds, monitor, threads = rounds or rounds_for(first, second), monitor or Unmonitored(), thread_count(threads)
    corpora = np.zeros(len(first), int) if corpora is None else corpora.astype(int)
    sections = _sections(first, second, corpora)
    ways = [
        _Direction([(corpus, texts[way], texts[1 - way]) for corpus, *texts in sections], size, -(-threads // 2))
        for way, size in enumerate([shape, shape[::-1]])
    ]
    state = monitor.restore() or {"rounds": np.array(0)}
    for way, direction in enumerate(ways if state["rounds"] else ()):
        direction.restore({name[2:]: array for name, array in state.items() if name.startswith(f"{way}.")})
    for done in range(int(state["rounds"]) + 1, rounds + 1):
        map_threads(methodcaller("improve", positions and rounds // 4 <= done < rounds, done == rounds), ways, threads)
        if monitor.step(done, None):
            arrays = {f"{way}.{name}": array for way in (0, 1) for name, array in ways[way].state().items()}
            monitor.save({"rounds": np.array(done), **arrays})
    weights = np.zeros(corpora.max() + 1)
    weights[np.unique(corpora[(first.lengths > 0) & (second.lengths > 0)])] = (ways[0].weights + ways[1].weights) / 2
    return Alignment(ways[0].table, ways[1].table, weights)


def _sections(first: Tokens, second: Tokens, corpora: np.ndarray) -> list[tuple[int, Tokens, Tokens]]:
    """The pairs of documents in stretches of one corpus each, short enough to bound a round's memory."""
    paired = (first.lengths > 0) & (second.lengths > 0)
    sections = []
    for number, corpus in enumerate(np.unique(corpora[paired])):
        rows = np.flatnonzero(paired & (corpora == corpus))
        sizes = np.concatenate([[0], np.cumsum(np.maximum(first.lengths, second.lengths)[rows])])
        for start, end in pairwise(np.unique(_even_cuts(sizes, -(-sizes[-1] // SECTION_TOKENS)))):
            sections.append((number, first.take(rows[start:end]), second.take(rows[start:end])))
    return sections


class _Direction:
    """The state of EM for one direction. `alignment_kernels` explains the notation."""

    def __init__(self, sections: list[tuple[int, Tokens, Tokens]], shape: tuple[int, int], threads: int) -> None:
        self.sections, self.threads = sections, threads
        self.table = sparse.csr_array(shape, dtype=np.float32)
        self.drifts = [np.zeros(len(source.ids), np.int32) for _, source, _ in sections]
        frequencies = sum((np.bincount(target.ids, minlength=shape[1]) for *_, target in sections), np.zeros(shape[1]))
        self.background = frequencies / max(frequencies.sum(), 1)
        self.width = int(np.clip(TABLE_ENTRIES // max(shape[0], 1), 32, 512))
        self.tokens = np.bincount([corpus for corpus, *_ in sections], [len(drift) for drift in self.drifts])
        self.weights = np.ones(len(self.tokens), np.float32)
        # A band around the diagonal keeps the time linear in a document's length.
        radii = np.clip(PAIRS_PER_ROUND // (2 * self.tokens), 128, 1024).astype(int)
        self.closeness = [np.ones(2 * radius + 1, np.float32) for radius in radii]

    def state(self) -> dict[str, np.ndarray]:
        state = pack("table", self.table)
        state |= {f"drift{number}": drift for number, drift in enumerate(self.drifts)}
        return state | {"weights": self.weights} | {f"closeness{n}": each for n, each in enumerate(self.closeness)}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        self.table = unpack("table", state)
        self.drifts = [np.array(state[f"drift{number}"]) for number in range(len(self.drifts))]
        self.closeness = [np.array(state[f"closeness{number}"]) for number in range(len(self.closeness))]
        self.weights = np.array(state["weights"])

    def improve(self, learn_positions: bool, is_last: bool) -> None:
        """One round of EM."""
        rest = np.maximum(1 - self.table.sum(axis=1), 0).astype(np.float32)
        starts, words, probabilities = _rows(self.table)
        lifts = (starts, words, probabilities / self.background.astype(np.float32)[words], rest)
        self.table, totals = sparse.csr_array(self.table.shape, dtype=np.float32), np.zeros(len(rest))
        distances = [np.zeros((2, len(closeness))) for closeness in self.closeness]
        sureness = np.zeros(len(self.weights))
        for (corpus, source, target), drift in zip(self.sections, self.drifts, strict=True):
            seen, sure = self._count_links(corpus, source, target, drift, lifts, totals, learn_positions)
            distances[corpus] += seen
            sureness[corpus] += sure / self.tokens[corpus]
        if learn_positions:
            self.closeness = [_closeness(*seen) for seen in distances]
        # A token's best link has a posterior near 0.7 in translated text, and under 0.3 in comparable text.
        self.weights = np.square(sureness / sureness.max(initial=1e-30), dtype=np.float32)

        attested = self.table.data >= LEAST_LINKS
        self.table.data /= np.repeat((totals + PRIOR_LINKS).astype(np.float32), np.diff(self.table.indptr))
        if is_last:
            self.table.data *= attested & (self.table.data >= LEAST_PROBABILITY)
            self.table.eliminate_zeros()
            self.table.sort_indices()

    def _count_links(
        self,
        corpus: int,
        source: Tokens,
        target: Tokens,
        drift: np.ndarray,
        lifts: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
        totals: np.ndarray,
        learn_positions: bool,
    ) -> tuple[np.ndarray, float]:
        """Add a section's expected links to `table` and `totals`.

        Returns the links and the exposure at each distance, and the sum of each token's best posterior.
        """
        closeness, weight, (num_words, num_targets) = self.closeness[corpus], self.weights[corpus], self.table.shape
        diagonal, word_starts, bands = kernels.lay_out(source.ids, source.offsets, target.offsets, drift, num_words)
        shared = (word_starts, bands, target.ids.astype(np.uint32), closeness, lifts)
        inverse, exposure = kernels.spread_closeness(source.offsets, target.offsets, diagonal + drift, closeness)
        sums = np.zeros(len(target.ids), np.float32)
        spans = pairwise(target.offsets[_even_cuts(target.offsets, self.threads)])
        map_threads(lambda span: kernels.sum_lifts(span[0], span[1], *shared, num_targets, sums), spans, self.threads)
        scale = weight * (1 - BACKGROUND) * inverse / (BACKGROUND + (1 - BACKGROUND) * inverse * sums)

        best = np.empty(len(bands), np.int32), np.empty(len(bands), np.float32)
        counting = (self.background, scale, self.width, _rows(self.table), totals)
        blocks = map_threads(
            lambda span: kernels.count_links(span[0], span[1], *shared, *counting, *best),
            pairwise(_even_cuts(word_starts, WORD_BLOCKS)),
            self.threads,
        )
        sizes, words, counts, offsets = (np.concatenate(part) for part in zip(*blocks, strict=True))
        indptr = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
        self.table = sparse.csr_array((counts, words, indptr), self.table.shape)
        if learn_positions:
            kernels.follow_neighbours(source.offsets, target.offsets, diagonal, *best, NEIGHBOURS, drift)
        links = offsets.reshape(len(blocks), -1).sum(axis=0) / weight
        return np.array([links, exposure]), best[1].sum(dtype=np.float64) / weight


def _closeness(links: np.ndarray, exposure: np.ndarray) -> np.ndarray:
    """Weigh each distance by its links over its chances of one, and drop distances that hold next to none."""
    radius = len(links) // 2
    distance = np.abs(np.arange(-radius, radius + 1))
    links, exposure = np.bincount(distance, links), np.bincount(distance, exposure)
    ratio = np.minimum.accumulate((links + 1) / (exposure + 1))
    reach = max(int(np.searchsorted(np.cumsum(links), 0.97 * links.sum())), 8)
    return (ratio / ratio[0])[distance[distance <= reach]].astype(np.float32)


def _rows(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False).view(np.uint32), matrix.data


def _even_cuts(starts: np.ndarray, parts: int) -> np.ndarray:
    """Indices into cumulative sizes that cut them into about equal parts."""
    cuts = np.searchsorted(starts, np.linspace(0, starts[-1], parts + 1)[1:-1])
    return np.concatenate([[0], cuts, [len(starts) - 1]])
