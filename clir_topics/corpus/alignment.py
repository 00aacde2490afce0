"""Whether the documents that a corpus pairs belong together.

The test needs no dictionary, shared script or equal lengths. If the pairs are true, two documents that
resemble each other in one language do so in the other too (Mantel's test). In windows of consecutive pairs,
the two languages' similarity matrices are correlated as given, and with one language moved along by every
offset. The moved pairings are the ones to beat: unlike a shuffle, they allow for a corpus in topical order.

Wrong pairs scattered among true ones leave that correlation standing. They show when each document looks for its
counterpart by the pairs that it resembles: a true one ranks near the top, and a wrong one anywhere.
"""

import logging
from collections.abc import Iterator
from itertools import combinations, groupby
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from clir_topics.corpus.aligned import AlignedCorpus
from clir_topics.corpus.sides import check_sides
from clir_topics.errors import InputError
from clir_topics.tokens import Tokens

WINDOW_PAIRS = 200
WINDOWS = 32
FEWEST_PAIRS = 40
TOLERATED_SHARE = 0.04
# Even loosely comparable text, such as two people's captions of one photograph, correlates more than this.
# Texts of a few words show less.
HONEST_CORRELATION = 0.15
HONEST_CORRELATION_PER_WORD = 0.004
# In true corpora, even of loosely comparable text, the estimate of the share of stray pairs is below half of this.
TOLERATED_STRAYS = 0.3
_REMEDY = "mend the files, give --links, or pass --no-alignment-check"
_LOW_RANK = 0.4
_PROBES, _BASIS_PAIRS, _BASIS_WORDS = 400, 6000, 8000

logger = logging.getLogger(__name__)


class _Window(NamedTuple):
    """`correlations[s]` pairs each document with the one s places on. `noise` is their spread by chance.

    They leave out the resemblance that mere order explains, which `plain_correlation` keeps.
    """

    rows: np.ndarray
    correlations: np.ndarray
    noise: float
    plain_correlation: float
    least_honest: float

    @property
    def shows_nothing(self) -> bool:
        """Where order explains nearly all, as in generated text, true pairs cannot stand out."""
        return self.correlations[0] < 3 * self.noise and self.plain_correlation < 0.5

    @property
    def shift(self) -> int:
        """An offset that clearly fits, or else 0. Neighbours that are merely alike fit both ways equally."""
        size = len(self.rows)
        lead = self.correlations - self.correlations[-np.arange(size)]
        best = int(lead.argmax())
        clear = lead[best] > max(8 * self.noise, 0.3 * self.correlations[0], self.least_honest)
        return (best + size // 2) % size - size // 2 if clear else 0


def check_counterparts(corpus: AlignedCorpus) -> None:
    """Count the documents that stand alone, and refuse a language that nothing ties to the others."""
    present = np.array([tokens.lengths > 0 for tokens in corpus.tokens.values()], np.int64)
    shared = present @ present.T
    # A handful of matches among thousands of documents are ids that collide.
    chance = np.minimum(0.02 * np.minimum.outer(shared.diagonal(), shared.diagonal()), FEWEST_PAIRS)
    _, groups = connected_components(shared > chance)
    if groups.any():
        other = int(groups.argmax())
        first, second = corpus.languages[0], corpus.languages[other]
        examples = [corpus.ids[present[side].argmax()] for side in (0, other)]
        raise InputError(
            f"{shared[0, other] or 'no'} documents are aligned between {first} and {second} (ids such as "
            f"{examples[0]!r} and {examples[1]!r}); give counterparts the same id, "
            "or pass --links or --line-parallel"
        )
    sides = present.sum(axis=0)
    if empty := np.count_nonzero(sides == 0):
        logger.info("%s documents are empty or all stop words, and teach nothing.", f"{empty:,}")
    for language, has_text in zip(corpus.languages, present, strict=True):
        if len(present) > 1 and (alone := has_text @ (sides == 1)):
            logger.warning("%s %s documents have no counterpart, and serve that language only.", f"{alone:,}", language)


def check_pairs(corpus: AlignedCorpus) -> None:
    """Refuse a corpus in which a real share of the pairs is shown to be wrong. Doubt is never enough."""
    for first, second in combinations(corpus.languages, 2):
        check_sides(corpus, first, second)
        _check_stretches(corpus, first, second)
        share, error = _stray_share(corpus.tokens[first], corpus.tokens[second])
        if share - 2 * error > TOLERATED_STRAYS:
            raise InputError(
                f"the alignment is wrong in about {min(share, 1):.0%} of the corpus: that many {first} documents are "
                f"no more like their {second} counterparts than shuffled ones; {_REMEDY}"
            )


def _stray_share(first: Tokens, second: Tokens) -> tuple[float, float]:
    """The share of pairs whose counterpart ranks as by chance, and its standard error. 0 for too little text."""
    rows = np.flatnonzero(np.minimum(first.lengths, second.lengths) >= 6)
    rows = rows[:: max(-(-len(rows) // _BASIS_PAIRS), 1)]
    if len(rows) < 100 or min(first.lengths[rows].sum(), second.lengths[rows].sum()) < _BASIS_WORDS:
        return 0, 0
    probes = np.arange(0, len(rows), -(-len(rows) // _PROBES))
    profiles = []
    for tokens in (first, second):
        vectors = _vectors(tokens, rows)
        cosines = (vectors[probes] @ vectors.T).toarray()
        cosines[np.arange(len(probes)), probes] = 0
        cosines -= cosines.mean(axis=0)
        cosines -= cosines.mean(axis=1, keepdims=True)
        cosines[np.arange(len(probes)), probes] = 0
        profiles.append(cosines / (np.linalg.norm(cosines, axis=1, keepdims=True) + 1e-12))
    fits = profiles[0] @ profiles[1].T
    low = np.mean((fits > fits.diagonal()[:, None]).mean(axis=1) >= _LOW_RANK)
    return float(low / (1 - _LOW_RANK)), float(np.sqrt(low * (1 - low) / len(probes)) / (1 - _LOW_RANK))


def _check_stretches(corpus: AlignedCorpus, first: str, second: str) -> None:
    windows = list(_windows(corpus.tokens[first], corpus.tokens[second]))
    shifted = [window for window in windows if window.shift]
    wrong = shifted + list(_unrelated([window for window in windows if not window.shift]))
    if len(wrong) > TOLERATED_SHARE * len(windows):
        window = min(wrong, key=lambda window: window.rows[0])
        start, end = (corpus.ids[row] for row in window.rows[[0, -1]])
        direction = "later" if window.shift > 0 else "earlier"
        finding = (
            f"match {second} documents {abs(window.shift)} {direction}, as after a missing or extra line"
            if window.shift
            else f"are no more like their {second} counterparts than shuffled ones, as when ids collide"
        )
        raise InputError(
            f"the alignment is wrong in about {len(wrong) / len(windows):.0%} of the corpus: "
            f"{first} documents between {start!r} and {end!r} {finding}; {_REMEDY}"
        )


def _unrelated(windows: list[_Window]) -> Iterator[_Window]:
    """The windows of every stretch that, taken as a whole, is measured well and shows nothing."""
    for weak, group in groupby(windows, lambda window: window.shows_nothing):
        stretch = list(group)
        correlation = np.mean([window.correlations[0] for window in stretch])
        noise = np.linalg.norm([window.noise for window in stretch]) / len(stretch)
        least_honest = min(window.least_honest for window in stretch)
        if weak and correlation < min(3 * noise, least_honest - 3 * noise):
            yield from stretch


def _windows(first: Tokens, second: Tokens) -> Iterator[_Window]:
    """Windows spread evenly over the paired text, without those that can show nothing either way."""
    paired = np.flatnonzero((first.lengths > 0) & (second.lengths > 0))
    if len(paired) < FEWEST_PAIRS:
        return
    windows = np.array_split(paired, -(-len(paired) // WINDOW_PAIRS))
    text = np.cumsum(first.lengths[paired])[np.cumsum([len(rows) for rows in windows]) - 1]
    chosen = np.searchsorted(text, np.linspace(0, text[-1], WINDOWS))
    for number in np.unique(chosen) if len(windows) > WINDOWS else range(len(windows)):
        rows = windows[number]
        sides = [_similarities(tokens, rows) for tokens in (first, second)]
        # Documents that share hardly a word, such as a word list's, have no resemblances to compare.
        if min(np.count_nonzero(side) for side in sides) < 8 * len(rows):
            continue
        words = min(np.median([len(tokens[row]) for row in rows.tolist()]) for tokens in (first, second))
        least_honest = min(HONEST_CORRELATION, HONEST_CORRELATION_PER_WORD * words)
        yield _Window(rows, *_correlate(*map(_by_lag, sides)), least_honest)


def _correlate(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, float, float]:
    """A window's correlations, noise and plain correlation."""
    plain = np.vdot(one, other) / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-12)
    one, other = (side - side.mean(axis=0) for side in (one, other))
    spectrum = (np.fft.rfft(one, axis=0).conj() * np.fft.rfft(other, axis=0)).sum(axis=1)
    correlations = np.fft.irfft(spectrum, len(one)) / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-12)
    spread = 1.48 * np.median(np.abs(correlations - np.median(correlations)))
    return correlations, max(float(spread), 2**0.5 / len(one)), float(plain)


def _vectors(tokens: Tokens, rows: np.ndarray) -> sparse.csr_array:
    """The idf-weighted word sets of `rows`, of length 1."""
    texts = [np.unique(tokens[row]) for row in rows]
    _, words, frequencies = np.unique(np.concatenate(texts), return_inverse=True, return_counts=True)
    weights, owners = np.log(len(rows) / frequencies)[words], np.repeat(np.arange(len(rows)), [*map(len, texts)])
    lengths = np.sqrt(np.bincount(owners, weights**2)) + 1e-12
    return sparse.csr_array((weights / lengths[owners], words, np.cumsum([0, *map(len, texts)])))


def _similarities(tokens: Tokens, rows: np.ndarray) -> np.ndarray:
    """Roots of cosines. The root keeps a few duplicates from deciding the test."""
    vectors = _vectors(tokens, rows)
    cosines = (vectors @ vectors.T).toarray()
    np.fill_diagonal(cosines, 0)
    return np.sqrt(cosines)


def _by_lag(similarities: np.ndarray) -> np.ndarray:
    """[i, j] is how much more document i resembles the one j + 1 places on than either does the rest."""
    size = len(similarities)
    means = similarities.sum(axis=1) / (size - 1)
    centred = similarities - np.add.outer(means, means) + means.mean()
    documents = np.arange(size)[:, None]
    return centred[documents, (documents + np.arange(1, size)) % size]
