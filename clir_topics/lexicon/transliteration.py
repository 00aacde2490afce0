"""How one language spells the other's names and loans, learned from pairs of words of which only some are such."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby
from math import exp, prod
from typing import NamedTuple

import numpy as np

from clir_topics.lexicon.spelling_kernels import END, LONGEST, em_round, lattices, spell
from clir_topics.lexicon.table import Weights

# Unrelated words agree a little, as in their endings. Two spellings of one word beat chance by more: in nats a letter.
MARGIN = 0.6
LONGEST_WORD = 24
_ROUNDS, _BEAM = 8, 24
# The pseudo-counts of all units together, for each unit that the pairs hold.
_SMOOTHING = 0.03


class Text(NamedTuple):
    """Words as one array of code points, each ending in a line feed, and every character's share of them."""

    string: str
    points: np.ndarray
    starts: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, words: Sequence[str]) -> "Text":
        string = "\n".join([*words, ""])
        points = np.frombuffer(string.encode("utf-32-le", "replace"), np.int32)
        starts = np.concatenate([[0], np.flatnonzero(points == END) + 1])
        return cls(string, points, starts, np.bincount(points) / max(len(points), 1))

    def chance(self, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """The probability of each stretch, if characters were drawn one by one."""
        sums = np.concatenate([[0], np.log(self.shares[self.points]).cumsum()])
        return np.exp(sums[starts + sizes] - sums[starts])


class Transliterator:
    """Spells words as sorted `terms` do. A term of two `unspaced` characters may be one link in a chain of them."""

    def __init__(self, pairs: Sequence[tuple[str, str]], terms: Sequence[str], unspaced: Collection[str] = ()) -> None:
        self._terms = text = Text.of(terms)
        self._overlapping = (np.diff(text.starts) == 3) & np.isin(text.points[text.starts[:-1]], [*map(ord, unspaced)])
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

    def spellings(self, word: str) -> list[tuple[np.ndarray, float]]:
        """Each spelling's terms, and its probability. The rest of that is for the word's having none among them."""
        if not is_spellable(word):
            return []
        word += "\n"
        chunks = [[word[place : place + size] for size in range(LONGEST + 1)] for place in range(len(word))]
        usual = [1.0] + [0.0] * len(word)
        for place, own in enumerate(chunks):
            for size in range(1, min(LONGEST, len(word) - place) + 1):
                usual[place + size] += usual[place] * self._usual.get(own[size], 0)
        if not usual[-1]:
            return []
        choices = np.array([[self._choices.get(chunk, (0, 0)) for chunk in own] for own in chunks])
        text = self._terms
        owners, terms, odds = spell(choices, self._written, self._odds, *text[1:3], self._overlapping, _BEAM)
        odds /= odds.sum() + usual[-1] * exp(MARGIN * len(word))
        best = Weights.ranked(odds, np.count_nonzero(odds > 0.01))
        return [(terms[owners == number][::-1], float(odds[number])) for number in best]


def is_spellable(word: str) -> bool:
    return 1 < len(word) <= LONGEST_WORD and not any(map(str.isdigit, word)) and word.split() == [word]


def learn_units(pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """P(source letters, target letters), in those of `pairs` that spell one word twice.

    Which do is learned too. At first a pair need only beat chance. The bar then rises to what the pairs that pass it
    gain on average, up to MARGIN, and is lowered for the last round, to let in the pairs that hold rare signs.
    """
    if not pairs:
        return {}
    sides = [Text.of(words) for words in zip(*pairs, strict=True)]
    order = 1 if len(sides[0].points) < len(sides[1].points) else -1
    signs, letters = sides[::order]
    longest = min(round(2 * len(letters.points) / len(signs.points)), LONGEST)
    edges, starts, kinds, units = lattices(signs.points, signs.starts, letters.points, letters.starts, longest)
    if not len(edges):
        return {}
    chance, own, usual = _by_chance(signs, letters, longest)
    which = np.where(signs.points == END, 1, signs.shares[signs.points] / (1 - signs.shares[END]))
    chance *= np.multiply.reduceat(which, signs.starts[:-1])
    prior = np.empty(len(units))
    prior[kinds] = usual
    prior *= _SMOOTHING * which[units[:, 0]] ** units[:, 1]
    counts, live, margin = np.bincount(kinds, own), np.flatnonzero(chance), 0.0
    for turn in range(_ROUNDS):
        sizes = np.diff(letters.starts)[live]
        bar = chance[live] * np.exp(margin * sizes / (2 if turn == _ROUNDS - 1 else 1))
        likelihoods = em_round(edges, starts, kinds, prior, counts, own, live, bar) + 1e-300
        belief = likelihoods / (likelihoods + bar)
        margin = min(MARGIN, np.log(likelihoods / chance[live]) / sizes @ belief / belief.sum())
        live = live[belief > 1e-6 * (turn >= _ROUNDS // 2)]
    kept = counts > 0.3
    spelled = ((signs.string[a : a + n], letters.string[b : b + m]) for a, n, b, m in units[kept].tolist())
    return {unit[::order]: p for unit, p in zip(spelled, (counts[kept] / counts.sum()).tolist(), strict=True)}


def _by_chance(signs: Text, letters: Text, longest: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The same model with all signs alike: each pair's probability, each edge's expected count, and its unit's."""
    ends, pairs = signs.points == END, np.arange(len(signs.starts) - 1)
    edges, starts, kinds, units = lattices(ends + np.int32(1), signs.starts, letters.points, letters.starts, longest)
    shapes = np.exp(-2 * np.abs(np.arange(longest + 1) - len(letters.points) / len(signs.points)))
    prior = 100 * letters.chance(units[:, 2], units[:, 3]) * shapes[units[:, 3] * units[:, 1]]
    counts, own = np.zeros(len(units)), np.zeros(len(edges), np.float32)
    for _ in range(2):
        chance = em_round(edges, starts, kinds, prior, counts, own, pairs, np.zeros(len(pairs)))
    return chance, own, (counts + prior)[kinds]
