"""How far `fused` believes what a source says of a query word and an index term:

    trusted value = exp(Σ_sign coefficient[source, sign] · sign)

The coefficients are fitted. A source that has none is believed as it stands.
"""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate, pairwise
from statistics import mode
from typing import NamedTuple

import numpy as np
from numba import njit

from clir_topics.lexicon import Weights
from clir_topics.retrieval.fitted import COEFFICIENTS
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.aligned import Aligned
from clir_topics.retrieval.sources.base import REMEMBERED_TERMS, Source
from clir_topics.retrieval.sources.listed import Listed


class Signs(NamedTuple):
    """What is known of one clue. The defaults are the coefficients that leave its value as it is."""

    base: float = 0  # always 1
    strength: float = 1  # log of the source's own value
    word_seen: float = 0  # log(1 + how often training saw the query word)
    term_seen: float = 0  # the same of the term: where training saw both, a guess from spelling adds only noise
    term_frequency: float = 0  # log(1 + the term's occurrences in ten thousand words of the collection)
    word_covered: float = 0  # the same, of all that the lexicon and the dictionaries give for the word
    rivals: float = 0  # log of the sum of the source's values for the word, over the largest
    term_listed: float = 0  # 1 if a dictionary says what the term means
    capital: float = 0  # 1 if the query word begins with one
    other_script: float = 0  # 1 if it is not in the collection's main script


_COUNT = len(Signs._fields)
TRUST = {name: np.array(Signs(**own), float) for name, own in COEFFICIENTS.items()}


class Trust:
    def __init__(self, pair: Pair) -> None:
        self._pair, index = pair, pair.index
        commonest = index.vocabulary.take(index.forward.by_frequency[:200].astype(np.int64))
        self._script = mode([*filter(None, map(_script, commonest))] or [""])
        self._is_listed = np.zeros(len(index.vocabulary), bool)
        for table in pair.part(Listed).to_index:
            self._is_listed[table.indices] = True
        self.believed = lru_cache(REMEMBERED_TERMS)(self._believed)

    def clues(self, term: QueryTerm, kinds: tuple[type[Source], ...]) -> dict[str, Weights]:
        """What each of these sources offers, if anything."""
        return {kind.name: own for kind in kinds if len((own := self._pair.part(kind).clues(term)).ids)}

    def signs(self, term: QueryTerm, clues: Mapping[str, Weights]) -> dict[str, np.ndarray]:
        """For each source, its clues by `Signs`."""
        if not clues:
            return {}
        pair, (ids, values) = self._pair, map(np.concatenate, zip(*clues.values(), strict=True))
        starts = [0, *accumulate(len(own.ids) for own in clues.values())]
        signs = _signs(
            np.array(starts),
            np.array([name in (Aligned.name, Listed.name) for name in clues]),
            values,
            pair.seen(ids),
            pair.index.probabilities(ids),
            self._is_listed[ids],
            pair.language.seen(term.term),
            term.has_capital,
            _script(term.word) not in ("", self._script),
        )
        return {name: signs[start:end] for name, (start, end) in zip(clues, pairwise(starts), strict=True)}

    def _believed(self, term: QueryTerm, kinds: tuple[type[Source], ...]) -> dict[str, Weights]:
        clues = self.clues(term, kinds)
        return clues | {
            name: Weights(clues[name].ids, np.exp(np.einsum("cs,s->c", signs, TRUST[name])))
            for name, signs in self.signs(term, clues).items()
            if name in TRUST
        }


@njit(cache=True, nogil=True)
def _signs(
    starts: np.ndarray,
    are_translations: np.ndarray,
    values: np.ndarray,
    seen: np.ndarray,
    shares: np.ndarray,
    are_listed: np.ndarray,
    word_seen: int,
    has_capital: bool,
    is_foreign: bool,
) -> np.ndarray:
    """Each source's clues lie between two `starts`."""
    signs, covered = np.empty((len(values), _COUNT)), 0.0
    for source in range(len(starts) - 1):
        for clue in range(starts[source], starts[source + 1]):
            covered += are_translations[source] * values[clue] * shares[clue]
    covered, familiarity = np.log1p(1e4 * covered), np.log1p(word_seen)
    for source in range(len(starts) - 1):
        own = values[starts[source] : starts[source + 1]] + 1e-30
        rivals = np.log(own.sum() / own.max())
        for clue in range(starts[source], starts[source + 1]):
            one = Signs(
                base=1.0,
                strength=np.log(values[clue] + 1e-30),
                word_seen=familiarity,
                term_seen=np.log(1.0 + seen[clue]),
                term_frequency=np.log(1 + 1e4 * shares[clue]),
                word_covered=covered,
                rivals=rivals,
                term_listed=1.0 * are_listed[clue],
                capital=1.0 * has_capital,
                other_script=1.0 * is_foreign,
            )
            for sign in range(_COUNT):
                signs[clue, sign] = one[sign]
    return signs


def _script(word: str) -> str:
    """That of its first letter, such as LATIN. Japanese writes with three, which count as one."""
    name = unicodedata.name(next(filter(str.isalpha, word), "\0"), "").partition(" ")[0]
    return "CJK" if name in ("HIRAGANA", "KATAKANA") else name
