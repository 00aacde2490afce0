"""Words that are spelled alike, found by their character trigrams. Other scripts are romanised first."""

from collections.abc import Sequence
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
        trigrams, owners = _trigrams(_romanized("\n".join([word.replace("\n", " ") for word in words])))
        entries = sparse.coo_array((np.ones(len(owners), bool), (trigrams, owners)), (_BASE**3, len(words)))
        self._by_trigram = entries.tocsr()
        self._sizes = np.bincount(self._by_trigram.indices, minlength=len(words))

    def translations(self, term: str) -> Weights:
        return self.alike(term).normalized()

    def alike(self, word: str) -> Weights:
        """The cube of Dice's coefficient over trigrams, which falls quickly as two spellings part."""
        trigrams = np.unique(_trigrams(_romanized(word))[0])[:255]
        ids, shared = self._sharing(trigrams, np.ceil(len(trigrams) * LEAST_OVERLAP / (2 - LEAST_OVERLAP)))
        dice = 2 * shared / (len(trigrams) + self._sizes[ids])
        return Weights.of(ids, dice**3).where(dice >= LEAST_OVERLAP)

    def containing(self, part: str) -> Weights:
        """The longer words that hold `part`, as compounds do, by the root of the share that it makes up."""
        trigrams = np.unique(_trigrams(_romanized(part))[0][1:-1])[:255]
        if len(part) < SHORTEST_PART or not len(trigrams):
            return Weights.of()
        words = self.words
        ids = [i for i in self._sharing(trigrams, len(trigrams))[0].tolist() if part in words[i] != part]
        return Weights.of(ids, np.sqrt([len(part) / len(words[i]) for i in ids]))

    def _sharing(self, trigrams: np.ndarray, least: float) -> tuple[np.ndarray, np.ndarray]:
        """The words with at least `least` of the trigrams, and how many each has."""
        index = self._by_trigram
        return _count_shared(index.indptr, index.indices, trigrams, int(least), len(self.words))


@njit(cache=True, nogil=True)
def _count_shared(
    indptr: np.ndarray, indices: np.ndarray, trigrams: np.ndarray, least: int, num_words: int
) -> tuple[np.ndarray, np.ndarray]:
    shared = np.zeros(num_words, np.uint8)
    found, size = np.empty(num_words, np.int64), 0
    for trigram in trigrams:
        for word in indices[indptr[trigram] : indptr[trigram + 1]]:
            shared[word] += 1
            if shared[word] == least:
                found[size] = word
                size += 1
    ids, counts = found[:size].copy(), np.empty(size)
    for i in range(size):
        counts[i] = shared[ids[i]]
    return ids, counts


def _romanized(text: str) -> str:
    if not text.isascii():
        text = text.translate({ord(letter): _letter(letter) for letter in set(text)})
    return text.lower()


@cache
def _letter(letter: str) -> str:
    return letter if letter.isascii() else anyascii(letter).replace("\n", "")


def _trigrams(text: str) -> tuple[np.ndarray, np.ndarray]:
    """Every trigram of words that stand a line each, and the number of its word."""
    digits = _DIGITS[np.frombuffer(f"\n{text}\n".encode("ascii"), np.uint8)]
    owners = np.cumsum(digits == _EDGE, dtype=np.int32) - 1
    numbers = np.zeros(owners[-1] + 1, bool)
    numbers[owners[digits == _NUMERAL]] = True
    kept = (digits[1:-1] != _EDGE) & ~numbers[owners[1:-1]]
    return ((digits[:-2] * _BASE + digits[1:-1]) * _BASE + digits[2:])[kept], owners[1:-1][kept]
