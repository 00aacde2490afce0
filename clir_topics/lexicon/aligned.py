"""P(target word | source word) by EM over aligned documents, with no sentence alignment.

The first rounds are IBM Model 1. Later ones also learn how near a translation lies to those of its neighbours,
which sharpens the table on translated text and changes little on merely comparable text.
"""

from functools import partial
from itertools import pairwise, permutations

import numpy as np
from scipy import sparse

from clir_topics.corpus import AlignedCorpus
from clir_topics.lexicon import alignment_kernels as kernels
from clir_topics.progress import progress_bar
from clir_topics.resources import map_threads, thread_count
from clir_topics.tokens import Tokens

BACKGROUND = 0.1
PRIOR_LINKS = 0.5
NEIGHBOURS = 7
TABLE_ENTRIES = 20_000_000
PAIRS_PER_ROUND = 1_000_000_000
WORD_BLOCKS = 64
LEAST_PROBABILITY = 0.0005


def learn_lexicons(corpus: AlignedCorpus, threads: int | None = None) -> dict[tuple[str, str], sparse.csr_array]:
    """The table of every ordered pair of the corpus's languages."""
    pairs = list(permutations(corpus.languages, 2))
    lexicons = {}
    with progress_bar("Aligning words", "tables", len(pairs)) as bar:
        for source, target in pairs:
            shape = len(corpus.vocabularies[source]), len(corpus.vocabularies[target])
            lexicons[source, target] = align(corpus.tokens[source], corpus.tokens[target], shape, threads=threads)
            bar.update()
    return lexicons


def align(
    source: Tokens,
    target: Tokens,
    shape: tuple[int, int],
    rounds: int | None = None,
    positions: bool = True,
    threads: int | None = None,
) -> sparse.csr_array:
    """Source words by target words. A row falls short of 1 by what it cannot tell from chance."""
    # EM needs fewer rounds the more text it has.
    rounds = rounds or int(np.interp(len(source.ids), (1e6, 4e6), (8, 4)))
    aligner = _Aligner(source, target, shape, threads)
    for done in range(1, rounds + 1):
        aligner.improve(learn_positions=positions and rounds // 4 <= done < rounds)
    table = aligner.probabilities
    table.data[table.data < LEAST_PROBABILITY] = 0
    table.eliminate_zeros()
    table.sort_indices()
    return table


class _Aligner:
    """The state of EM for one direction. `alignment_kernels` explains the notation."""

    def __init__(self, source: Tokens, target: Tokens, shape: tuple[int, int], threads: int | None) -> None:
        self.source_offsets, self.target_offsets = source.offsets, target.offsets
        self.threads = thread_count(threads)
        self.target = target.ids.astype(np.uint32)
        self.background = np.bincount(target.ids, minlength=shape[1]) / max(len(target.ids), 1)
        self.probabilities = sparse.csr_array(shape, dtype=np.float32)
        self.rest = np.ones(shape[0], np.float32)
        self.width = int(np.clip(TABLE_ENTRIES // max(shape[0], 1), 32, 512))

        tokens = np.arange(len(source.ids) + 1)
        by_word = sparse.csr_array((np.ones(len(source.ids), bool), source.ids, tokens), (len(source.ids), shape[0]))
        by_word = by_word.tocsc()
        self.by_word, self.word_starts = by_word.indices.astype(np.int64), by_word.indptr.astype(np.int64)

        spread = partial(np.repeat, repeats=source.lengths)
        stretch = target.lengths / np.maximum(source.lengths, 1)
        start, end = spread(target.offsets[:-1]), spread(target.offsets[1:])
        self.diagonal = start + ((tokens[:-1] - spread(source.offsets[:-1]) + 0.5) * spread(stretch)).astype(int)
        self.bands = np.stack([self.diagonal, start, end], axis=1)
        # A band around the diagonal keeps the time linear in a document's length.
        radius = int(np.clip(PAIRS_PER_ROUND // (2 * len(tokens)), 128, 1024))
        self.closeness = np.ones(2 * radius + 1, np.float32)

    def improve(self, learn_positions: bool) -> None:
        """One round of EM."""
        known = self.probabilities
        lifts = (known.data / self.background[known.indices]).astype(np.float32)
        table = (known.indptr.astype(np.int64), known.indices.astype(np.uint32), lifts, self.rest)
        bands = self.bands.take(self.by_word, axis=0)
        shared = (self.word_starts, bands, self.target, self.closeness, table)

        inverse, exposure = kernels.spread_closeness(self.bands, self.closeness, len(self.target))
        sums = np.zeros(len(self.target), np.float32)
        spans = pairwise(self.target_offsets[_even_cuts(self.target_offsets, self.threads)])
        map_threads(
            lambda span: kernels.sum_lifts(span[0], span[1], *shared, known.shape[1], sums), spans, self.threads
        )
        scale = (1 - BACKGROUND) * inverse / (BACKGROUND + (1 - BACKGROUND) * inverse * sums)

        best = np.empty(len(self.bands), np.int64), np.empty(len(self.bands), np.float32)
        blocks = map_threads(
            lambda span: kernels.count_links(span[0], span[1], *shared, self.background, scale, self.width, *best),
            pairwise(_even_cuts(self.word_starts, WORD_BLOCKS)),
            self.threads,
        )
        sizes, words, counts, totals, offsets = (np.concatenate(part) for part in zip(*blocks, strict=True))
        counts /= np.repeat(totals + PRIOR_LINKS, sizes)
        indptr = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
        self.probabilities = sparse.csr_array((counts, words, indptr), known.shape)
        self.rest = np.maximum(1 - self.probabilities.sum(axis=1), 0).astype(np.float32)

        if learn_positions:
            self._learn_closeness(offsets.reshape(len(blocks), -1).sum(axis=0), exposure)
            for column in best:
                column[self.by_word] = column.copy()
            kernels.follow_neighbours(self.source_offsets, self.diagonal, *best, NEIGHBOURS, self.bands)

    def _learn_closeness(self, links: np.ndarray, exposure: np.ndarray) -> None:
        """Weigh each distance by its links over its chances of one, and drop distances that hold next to none."""
        radius = len(links) // 2
        distance = np.abs(np.arange(-radius, radius + 1))
        links, exposure = np.bincount(distance, links), np.bincount(distance, exposure)
        ratio = np.minimum.accumulate((links + 1) / (exposure + 1))
        reach = max(int(np.searchsorted(np.cumsum(links), 0.97 * links.sum())), 8)
        self.closeness = (ratio / ratio[0])[distance[distance <= reach]].astype(np.float32)


def _even_cuts(starts: np.ndarray, parts: int) -> np.ndarray:
    """Indices into cumulative sizes that cut them into about equal parts."""
    cuts = np.searchsorted(starts, np.linspace(0, starts[-1], parts + 1)[1:-1])
    return np.concatenate([[0], cuts, [len(starts) - 1]])
