"""Invented names in two invented spellings: one with a Greek letter for each letter, one with a sign for a syllable."""

import random

SYLLABLES = [consonant + vowel for consonant in "bdgklmnprt" for vowel in "aiou"]
_GREEK = str.maketrans("bdgklmnprtaiou", "βδγκλμνπρταιου")
ALPHABET = {syllable: syllable.translate(_GREEK) for syllable in SYLLABLES}
SIGNS = {syllable: chr(0x5000 + 7 * number) for number, syllable in enumerate(SYLLABLES)}


def names(count, seed):
    rng = random.Random(seed)
    return ["".join(rng.choices(SYLLABLES, k=rng.randint(3, 4))) for _ in range(count)]


def spelled(name, script):
    return "".join(script[name[place : place + 2]] for place in range(0, len(name), 2))


def dictionary(script):
    """Of its 2,000 pairs, one in four spells one word twice."""
    words, others = names(2000, seed=10), names(2000, seed=11)
    return [(word, spelled(others[i] if i % 4 else word, script)) for i, word in enumerate(words)]
