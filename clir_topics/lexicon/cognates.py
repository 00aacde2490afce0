"""Words that are spelled alike, found by their character trigrams. Other scripts are romanised first."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from anyascii import anyascii
from numba import njit
from scipy import sparse

from clir_topics.lexicon.table import Weights

LEAST_OVERLAP = 0.4
SHORTEST_PART = 3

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
        trigrams, owners = _trigrams(_letters(words))
        entries = sparse.coo_array((np.ones(len(owners), bool), (trigrams, owners)), (_BASE**3, len(words)))
        self._by_trigram = entries.tocsr()
        self._sizes = np.bincount(self._by_trigram.indices, minlength=len(words)).astype(np.int32)
        text = _code_points(_lines(words))
        self._text = text, np.flatnonzero(text == ord("\n"))

    def translations(self, term: str) -> Weights:
        return self.alike(term).normalized()

    def alike(self, *forms: str) -> Weights:
        """The cube of Dice's coefficient over trigrams, which falls quickly as two spellings part.

        Of several forms of a word, the nearest counts.
        """
        index, nearest = self._by_trigram, dict[int, float]()
        for form in forms:
            ids, values = _alike(index.indptr, index.indices, self._sizes, _trigrams(_letters([form]))[0])
            nearest |= {
                i: max(value, nearest.get(i, 0)) for i, value in zip(ids.tolist(), values.tolist(), strict=True)
            }
        return Weights.of(list(nearest), list(nearest.values()))

    def containing(self, part: str) -> Weights:
        """The longer words that hold `part`, as compounds do, by the root of the share that it makes up."""
        if len(part) < SHORTEST_PART:
            return Weights.of()
        index, trigrams = self._by_trigram, _trigrams(_letters([part]))[0][1:-1]
        return Weights(*_containing(index.indptr, index.indices, trigrams, *self._text, _code_points(part)))


@njit(cache=True, nogil=True)
def _trigrams(text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every trigram of words that stand a line each, and the number of its word."""
    trigrams, owners = np.empty(len(text), np.int32), np.empty(len(text), np.int32)
    size, first, word, is_number = 0, 0, 0, False
    for place in range(1, len(text)):
        digit = _DIGITS[text[place]]
        if digit == _EDGE:
            size = first if is_number else size
            first, word, is_number = size, word + 1, False
            continue
        is_number |= digit == _NUMERAL
        trigrams[size] = (_DIGITS[text[place - 1]] * _BASE + digit) * _BASE + _DIGITS[text[place + 1]]
        owners[size] = word
        size += 1
    return trigrams[:size], owners[:size]


@njit(cache=True, nogil=True)
def _alike(indptr: np.ndarray, indices: np.ndarray, sizes: np.ndarray, trigrams: np.ndarray) -> tuple[np.ndarray, ...]:
    own, shared = np.unique(trigrams)[:255], np.zeros(len(sizes), np.uint8)
    least = np.uint8(np.ceil(len(own) * LEAST_OVERLAP / (2 - LEAST_OVERLAP)))
    found, size = np.empty(len(sizes) + 1, np.uint32), np.uint64(0)
    for trigram in own:
        for entry in range(np.uint64(indptr[trigram]), np.uint64(indptr[trigram + 1])):
            word = found[size] = np.uint32(indices[entry])
            shared[word] += 1
            size += np.uint64(shared[word] == least)
    words = found[:size]
    dice = 2.0 * shared[words] / (len(own) + sizes[words])
    return words[dice >= LEAST_OVERLAP], dice[dice >= LEAST_OVERLAP] ** 3


@njit(cache=True, nogil=True)
def _containing(
    indptr: np.ndarray, indices: np.ndarray, trigrams: np.ndarray, text: np.ndarray, ends: np.ndarray, part: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Only the words with the rarest of the part's trigrams are read."""
    rivals = indices[:0]
    if len(trigrams):
        rarest = trigrams[np.argmin(indptr[trigrams + 1] - indptr[trigrams])]
        rivals = indices[indptr[rarest] : indptr[rarest + 1]]
    ids, values, size = np.empty(len(rivals), np.int64), np.empty(len(rivals)), 0
    for word in rivals:
        start, end = ends[word] + 1, ends[word + 1]
        for place in range(start, end - len(part) + 1 if end - start > len(part) else 0):
            matched = 0
            while matched < len(part) and text[place + matched] == part[matched]:
                matched += 1
            if matched == len(part):
                ids[size], values[size] = word, np.sqrt(len(part) / (end - start))
                size += 1
                break
    return ids[:size], values[:size]


def _lines(words: Iterable[str]) -> str:
    return "\n".join(["", *(word.replace("\n", " ") for word in words), ""])


def _letters(words: Iterable[str]) -> np.ndarray:
    return np.frombuffer(_romanized(_lines(words)).encode("ascii"), np.uint8)


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def _romanized(text: str) -> str:
    if not text.isascii():
        text = text.translate({ord(letter): _letter(letter) for letter in set(text)})
    return text.lower()


@cache
def _letter(letter: str) -> str:
    return letter if letter.isascii() else anyascii(letter).replace("\n", "")
