"""Whether each side of a corpus is in its own language: no copy of another side, and not swapped with it."""

from collections import Counter
from itertools import combinations

import numpy as np

from clir_topics.corpus.aligned import AlignedCorpus
from clir_topics.errors import InputError
from clir_topics.lucene import Analyzer

MOST_COPIES = 0.8  # localised help leaves many pages untranslated, but never this share
STOP_WORD_SHARE = 0.1  # of the words that a language's own analyzer keeps, another's drops a few per cent
FEWEST_WORDS = 200
_SAMPLE_ROWS = 2000
_COMMON_WORDS = 300
_REMEDY = "or pass --no-alignment-check"


def check_sides(corpus: AlignedCorpus, first: str, second: str) -> None:
    paired = (corpus.tokens[first].lengths > 0) & (corpus.tokens[second].lengths > 0)
    parts = np.zeros(len(corpus), int) if corpus.parts is None else corpus.parts
    words: dict[int, list[Counter[str]]] = {}
    for part in np.unique(parts[paired]).tolist():
        rows = np.flatnonzero(paired & (parts == part))
        name = "the corpus" if corpus.parts is None else f"corpus {part + 1}"
        hashes = corpus.text_hashes
        if hashes and (copies := np.mean(hashes[first][rows] == hashes[second][rows])) > MOST_COPIES:
            raise InputError(
                f"in {name}, {copies:.0%} of the {second} texts are the same as the {first} ones; "
                f"give each language its own text, a file of both as --corpus {first},{second}=FILE, {_REMEDY}"
            )
        ours, theirs = (_common_words(corpus, code, rows) for code in (first, second))
        if min(ours.total(), theirs.total()) < FEWEST_WORDS:
            continue
        words[part] = [ours, theirs]
        if min(_dropped(ours, corpus, second), _dropped(theirs, corpus, first)) > STOP_WORD_SHARE:
            raise InputError(
                f"{first} and {second} are swapped in {name}: each has the other's stop words; "
                f"exchange the languages in --corpus, {_REMEDY}"
            )
    # This needs no stop words, which some languages lack.
    for (one, (a, b)), (other, (c, d)) in combinations(words.items(), 2):
        if _overlap(a, d) + _overlap(b, c) > 0.1 + 1.5 * (_overlap(a, c) + _overlap(b, d)):
            raise InputError(
                f"{first} and {second} are swapped between corpus {one + 1} and corpus {other + 1}: the {first} "
                f"words of one are the {second} words of the other; exchange the languages in one, {_REMEDY}"
            )


def _common_words(corpus: AlignedCorpus, language: str, rows: np.ndarray) -> Counter[str]:
    """Counts by spelling, since two analyzers give one word different terms."""
    tokens, spellings = corpus.tokens[language], corpus.vocabularies[language].spellings
    counts = np.bincount(np.concatenate([tokens[row] for row in rows[:: -(-len(rows) // _SAMPLE_ROWS)]]))
    common = np.argsort(-counts)[:_COMMON_WORDS]
    return +Counter({spellings[term].lower(): int(counts[term]) for term in common[::-1]})


def _dropped(words: Counter[str], corpus: AlignedCorpus, language: str) -> float:
    tokens = Analyzer(corpus.analyzers[language]).tokens_of(list(words))
    return sum(count for count, kept in zip(words.values(), tokens, strict=True) if not kept) / words.total()


def _overlap(one: Counter[str], other: Counter[str]) -> float:
    return len(one.keys() & other.keys()) / min(len(one), len(other))
