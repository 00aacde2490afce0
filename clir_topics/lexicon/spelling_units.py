"""Which letters of one language stand for which of another, learned from pairs of which only some sound alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clir_topics.lexicon.spelling_kernels import END, LONGEST, em_round, lattices

# Unrelated words agree a little, as in their endings. Two spellings of one word beat chance by more: in nats a letter.
MARGIN = 0.6
_ROUNDS = 8
# The pseudo-counts of all units together, for each unit that the pairs hold.
_SMOOTHING = 0.03


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.int32)


class Text(NamedTuple):
    """Words as one array of code points, each ending in a line feed, and every character's share of them."""

    string: str
    points: np.ndarray
    starts: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, words: Sequence[str]) -> "Text":
        string = "\n".join([*words, ""])
        points = code_points(string)
        starts = np.concatenate([[0], np.flatnonzero(points == END) + 1])
        return cls(string, points, starts, np.bincount(points) / max(len(points), 1))

    def chance(self, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """The probability of each stretch, if characters were drawn one by one."""
        sums = np.concatenate([[0], np.log(self.shares[self.points]).cumsum()])
        return np.exp(sums[starts + sizes] - sums[starts])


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
        margin = min(MARGIN, np.log(likelihoods / chance[live]) / sizes @ belief / (belief.sum() or 1))
        live = live[belief > 1e-6 * (turn >= _ROUNDS // 2)]
    kept = counts > 0.3
    spelled = ((signs.string[a : a + n], letters.string[b : b + m]) for a, n, b, m in units[kept].tolist())
    shares = zip(spelled, (counts[kept] / counts.sum()).tolist(), strict=True)
    return {(one, other) if order == 1 else (other, one): share for (one, other), share in shares}


def _by_chance(signs: Text, letters: Text, longest: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The same model with all signs alike: each pair's probability, each edge's expected count, and its unit's."""
    ends, pairs = signs.points == END, np.arange(len(signs.starts) - 1)
    edges, starts, kinds, units = lattices(ends + np.int32(1), signs.starts, letters.points, letters.starts, longest)
    # Units start out near the usual length, or consonants would learn to stand for whole syllables.
    shapes = np.exp(-4 * np.abs(np.arange(longest + 1) - len(letters.points) / len(signs.points)))
    prior = 100 * letters.chance(units[:, 2], units[:, 3]) * shapes[units[:, 3] * units[:, 1]]
    counts, own = np.zeros(len(units)), np.zeros(len(edges), np.float32)
    for _ in range(2):
        chance = em_round(edges, starts, kinds, prior, counts, own, pairs, np.zeros(len(pairs)))
    return chance, own, (counts + prior)[kinds]
