"""Words of one language that begin alike, as the forms and derivatives of a word do."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

import numpy as np
from numba import njit

from clir_topics.lexicon.spelling_units import Text, code_points
from clir_topics.lexicon.table import Weights

# A shorter stretch of letters is shared by chance.
SHORTEST_PART = 3


class Relatives:
    """Finds places in sorted `words`. Two words are as alike as Dice's coefficient of their letters, to the fourth."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words, self._text = words, Text.of(words)

    def alike(self, words: Mapping[str, float]) -> Weights:
        """The other words that begin with more than SHORTEST_PART of one's letters, and with all but that many.

        Each is as alike as it is, times that word's weight.
        """
        least = [max(SHORTEST_PART + 1, len(word) - SHORTEST_PART) for word in words]
        firsts = [bisect_left(self.words, word[:size]) for word, size in zip(words, least, strict=True)]
        plan = np.array([firsts, least, list(map(len, words))], np.int64)
        points = code_points("".join(words))
        return Weights(*_alike(self._text.points, self._text.starts, plan, points, np.fromiter(words.values(), float)))

    def parts(self, word: str) -> Weights:
        """The longest other word that it begins with, and the longest that it ends with."""
        sizes, found = range(len(word) - 1, SHORTEST_PART - 1, -1), {}
        for pieces in (word[:size] for size in sizes), (word[-size:] for size in sizes):
            for piece in pieces:
                place = bisect_left(self.words, piece)
                if place < len(self.words) and self.words[place] == piece:
                    found[place] = (2 * len(piece) / (len(piece) + len(word))) ** 4
                    break
        return Weights.of(list(found), list(found.values()))


@njit(cache=True, nogil=True)
def _alike(
    text: np.ndarray, starts: np.ndarray, plan: np.ndarray, points: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    places, values = [], []
    for number, weight in enumerate(weights):
        first, least, length = plan[:, number]
        for place in range(first, len(starts) - 1):
            size, shared = starts[place + 1] - starts[place] - 1, 0
            while shared < min(size, length) and text[starts[place] + shared] == points[shared]:
                shared += 1
            if shared < least:
                break
            if 2 * shared < size + length:
                places.append(place)
                values.append(weight * (2 * shared / (size + length)) ** 4)
        points = points[length:]
    return np.array(places, np.int64), np.array(values, np.float64)
