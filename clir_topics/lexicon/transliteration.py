"""A name's spellings in another language: among an index's terms, or freely."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from math import exp, prod

import numpy as np

from clir_topics.lexicon.spelling_kernels import LONGEST, spell
from clir_topics.lexicon.spelling_units import MARGIN, Text, learn_units
from clir_topics.lexicon.table import Weights

_BEAM = 12
# Bounds on the work: the letters of a word, and those of a name in text without spaces.
_LONGEST_WORD, _LONGEST_STRETCH = 24, 6

Spellings = list[tuple[np.ndarray, float]]


class Transliterator:
    """Spells words as sorted `terms` do. A term of two `unspaced` characters may be one link in a chain of them."""

    def __init__(self, pairs: Sequence[tuple[str, str]], terms: Sequence[str], unspaced: Collection[str] = ()) -> None:
        self._terms = text = Text.of(terms)
        self._overlapping = (np.diff(text.starts) == 3) & np.isin(text.points[text.starts[:-1]], [*map(ord, unspaced)])
        self._letters_a_sign = max(sum(len(b) + 1 for _, b in pairs) / sum([1, *(len(a) + 1 for a, _ in pairs)]), 1)
        self._search = lru_cache(10_000)(self._odds_of)
        shares = {chr(point): text.shares[point] for point in np.flatnonzero(text.shares).tolist()}
        self._usual: dict[str, float] = defaultdict(float)
        units = []
        for (source, target), probability in learn_units(pairs).items():
            self._usual[source] += probability
            if chance := prod(shares.get(character, 0) for character in target):
                units.append((source, -probability / chance, target))
        units.sort()
        self._choices, done = {}, 0
        for source, own in groupby(source for source, _, _ in units):
            self._choices[source] = done, (done := done + len(list(own)))
        self._odds = -np.array([odds for _, odds, _ in units])
        self._written = np.array([target for *_, target in units], f"U{LONGEST}").view(np.int32).reshape(-1, LONGEST)

    def spellings(self, word: str, is_name: bool = False) -> Spellings:
        """Each spelling's places in `terms`, and its probability. The rest of that is for the word's having none.

        A word that `is_name` has to beat chance by only half the margin.
        """
        owners, terms, odds = self._search(word, MARGIN / (1 + is_name))
        shares = odds / (odds.sum() + 1)
        best = Weights.ranked(shares, int((shares > 0.01).sum()))
        return [(terms[owners == number][::-1], float(shares[number])) for number in best]

    def name_around(self, part: str, text: str) -> str:
        """The stretch around `part` that most surely has a spelling, in a `text` without spaces."""
        first = text.find(part)
        last = first + len(part)
        starts = range(max(last - _LONGEST_STRETCH, 0), first + 1)
        stretches = (text[a:b] for a in starts for b in range(last, min(a + _LONGEST_STRETCH, len(text)) + 1))
        return max(stretches, key=lambda stretch: self._search(stretch, MARGIN)[2].sum(), default=part)

    def _odds_of(self, word: str, margin: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """As `spell` gives them, against the word's being spelled so by chance."""
        marked = word + "\n" if is_spellable(word) else ""
        chunks = [[marked[place : place + size] for size in range(LONGEST + 1)] for place in range(len(marked))]
        usual = [1.0] + [0.0] * len(marked)
        for place, own in enumerate(chunks):
            for size in range(1, min(LONGEST, len(marked) - place) + 1):
                usual[place + size] += usual[place] * self._usual.get(own[size], 0)
        if not (marked and usual[-1]):
            return np.empty(0, int), np.empty(0, int), np.empty(0)
        choices = np.array([[self._choices.get(chunk, (0, 0)) for chunk in own] for own in chunks])
        text = self._terms.points, self._terms.starts
        owners, terms, odds = spell(choices, self._written, self._odds, *text, self._overlapping, _BEAM)
        return owners, terms, odds / (usual[-1] * exp(margin * self._letters_a_sign * len(marked)))


def free_spellings(word: str, units: Mapping[tuple[str, str], float]) -> list[tuple[str, float]]:
    """The likeliest spellings by `learn_units`, whether or not any text has them."""
    word += "\n"
    written: list[dict[str, float]] = [defaultdict(float) for _ in range(len(word) + 1)]
    written[0][""] = 1
    for place in range(len(word)):
        fitting = [(len(source), target, p) for (source, target), p in units.items() if word.startswith(source, place)]
        for advances in (False, True):
            for start, probability in Counter(written[place]).most_common(_BEAM):
                for size, target, p in fitting:
                    if bool(size) == advances:
                        written[place + size][start + target] += probability * p
    best = Counter(written[-1]).most_common(_BEAM)
    return [(text.strip(), probability / sum(p for _, p in best)) for text, probability in best if text.strip()]


def is_spellable(word: str) -> bool:
    return 1 < len(word) <= _LONGEST_WORD and not any(map(str.isdigit, word)) and word.split() == [word]
