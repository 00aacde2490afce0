"""Words that are spelled alike, found by their character trigrams. Other scripts are romanised first."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property

import numpy as np
from anyascii import anyascii
from numba import njit
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from clir_topics.lexicon.relatives import SHORTEST_PART
from clir_topics.lexicon.spelling_units import code_points
from clir_topics.lexicon.table import Weights

LEAST_OVERLAP = 0.4
# A word with fewer of another's trigrams than this cannot reach that overlap.
_LEAST_SHARE = LEAST_OVERLAP / (2 - LEAST_OVERLAP)

# A trigram is three digits in base 29: the edge of a word, 26 letters, a numeral, anything else.
_BASE, _EDGE, _NUMERAL, _OTHER = 29, 0, 27, 28
_DIGITS = np.full(128, _OTHER, np.int32)
_DIGITS[ord("a") : ord("z") + 1] = np.arange(1, 27)
_DIGITS[ord("0") : ord("9") + 1] = _NUMERAL
_DIGITS[ord("\n")] = _EDGE


class Cognates:
    """An index of `words` by trigram. Numbers are left out: 2008 is no cognate of 2009."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        lines = _lines(words)
        self._roman = _romanized(lines)
        starts, owners, self._sizes = _invert(*_trigrams(_ascii(self._roman)), len(words))
        self._by_trigram = starts, owners
        text = code_points(lines)
        self._text = text, np.flatnonzero(text == ord("\n"))

    def translations(self, term: str) -> Weights:
        return self.alike(term).normalized()

    def alike(self, *forms: str) -> Weights:
        """The cube of Dice's coefficient over trigrams, which falls quickly as two spellings part.

        Of several forms of a word, the nearest counts.
        """
        return Weights(*_alike(*self._by_trigram, self._sizes, _letters(forms)))

    def near(self, *forms: str) -> Weights:
        """The words that are `alike`, by the share of their letters that need no edit, to the fourth."""
        places, words = self.alike(*forms).ids, self._roman_words
        rivals = list(map(words.__getitem__, places.tolist()))
        shares = cdist(list(map(_romanized, forms)), rivals, scorer=Levenshtein.normalized_similarity, dtype=np.float64)
        return Weights(places, shares.max(axis=0) ** 4)

    def containing(self, parts: Mapping[str, float]) -> Weights:
        """The longer words that hold a part, as compounds do: its weight times the root of its share of them."""
        long = {part: weight for part, weight in parts.items() if len(part) >= SHORTEST_PART}
        lines, weights = _lines(long), np.fromiter(long.values(), float)
        return Weights(*_containing(*self._by_trigram, _ascii(lines), *self._text, code_points(lines), weights))

    @cached_property
    def _roman_words(self) -> list[str]:
        return self._roman.split("\n")[1:]


@njit(cache=True, nogil=True)
def _trigrams(text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct trigrams, 255 at most, of words that stand a line each, and the number of each one's word."""
    trigrams, owners = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
    size, first, word, is_number = 0, 0, 0, False
    for place in range(1, len(text)):
        digit = _DIGITS[text[place]]
        if digit == _EDGE:
            size = first if is_number else size
            first, word, is_number = size, word + 1, False
            continue
        is_number |= digit == _NUMERAL
        trigram = (_DIGITS[text[place - 1]] * _BASE + digit) * _BASE + _DIGITS[text[place + 1]]
        is_new = size - first < 255
        for earlier in range(first, size):
            is_new &= trigrams[earlier] != trigram
        trigrams[size], owners[size] = trigram, word
        size += is_new
    return trigrams[:size], owners[:size]


@njit(cache=True, nogil=True)
def _invert(trigrams: np.ndarray, owners: np.ndarray, num_words: int) -> tuple[np.ndarray, ...]:
    """Where each trigram's words start, those words, and how many trigrams each word has."""
    starts = np.zeros(_BASE**3 + 1, np.int64)
    for trigram in trigrams:
        starts[trigram + 1] += 1
    starts = starts.cumsum()
    words, places, sizes = np.empty(len(trigrams), np.uint32), starts.copy(), np.zeros(num_words, np.uint8)
    for entry, trigram in enumerate(trigrams):
        words[places[trigram]] = owners[entry]
        places[trigram] += 1
        sizes[owners[entry]] += 1
    return starts, words, sizes


@njit(cache=True, nogil=True)
def _alike(indptr: np.ndarray, indices: np.ndarray, sizes: np.ndarray, forms: np.ndarray) -> tuple[np.ndarray, ...]:
    trigrams, owners = _trigrams(forms)
    own = np.bincount(owners)
    shared = np.zeros((len(own), len(sizes)), np.uint8)
    found, size = np.empty(shared.size + 1, np.int64), np.uint64(0)
    for entry, trigram in enumerate(trigrams):
        counts, least = shared[owners[entry]], np.uint8(np.ceil(own[owners[entry]] * _LEAST_SHARE))
        for word in indices[indptr[trigram] : indptr[trigram + 1]]:
            found[size] = word
            counts[word] += 1
            size += np.uint64(counts[word] == least)
    words, dice = found[:size], np.zeros(size)
    for place, word in enumerate(words):
        for form in range(len(own)):
            dice[place] = max(dice[place], 2.0 * shared[form, word] / (own[form] + sizes[word]))
            shared[form, word] = 0  # it may have been found by two forms
    return words[dice >= LEAST_OVERLAP], dice[dice >= LEAST_OVERLAP] ** 3


@njit(cache=True, nogil=True)
def _containing(
    indptr: np.ndarray,
    indices: np.ndarray,
    letters: np.ndarray,
    text: np.ndarray,
    ends: np.ndarray,
    parts: np.ndarray,
    weights: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """`parts` stand a line each. Only the words with the rarest of a part's trigrams are read."""
    ids, values, breaks = [], [], np.flatnonzero(parts == ord("\n"))
    trigrams, owners = _trigrams(letters)
    for number, weight in enumerate(weights):
        part, rivals, fewest = parts[breaks[number] + 1 : breaks[number + 1]], indices[:0], len(indices) + 1
        for trigram in trigrams[owners == number]:
            is_inner = trigram // _BASE**2 != _EDGE and trigram % _BASE != _EDGE
            if is_inner and indptr[trigram + 1] - indptr[trigram] < fewest:
                rivals = indices[indptr[trigram] : indptr[trigram + 1]]
                fewest = len(rivals)
        for word in rivals:
            start, end = ends[word] + 1, ends[word + 1]
            for place in range(start, end - len(part) + 1 if end - start > len(part) else 0):
                matched = 0
                while matched < len(part) and text[place + matched] == part[matched]:
                    matched += 1
                if matched == len(part):
                    ids.append(np.int64(word))
                    values.append(weight * np.sqrt(len(part) / (end - start)))
                    break
    return np.array(ids, np.int64), np.array(values, np.float64)


def _lines(words: Iterable[str]) -> str:
    return "\n".join(["", *(word.replace("\n", " ") for word in words), ""])


def _letters(words: Iterable[str]) -> np.ndarray:
    return _ascii(_lines(words))


def _ascii(text: str) -> np.ndarray:
    return np.frombuffer(_romanized(text).encode("ascii"), np.uint8)


def _romanized(text: str) -> str:
    if not text.isascii():
        text = text.translate({ord(letter): _letter(letter) for letter in set(text)})
    return text.lower()


@cache
def _letter(letter: str) -> str:
    return letter if letter.isascii() else anyascii(letter).replace("\n", "")
