"""The words of hltcoe's PSQ tables: Moses tokens in lower case, without accents or ASCII punctuation."""

import string
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from clir_topics.formats import DictionaryEntry
from clir_topics.lexicon.phrases import phrases_of
from clir_topics.lucene import Analyzer

# A stemmer looks at a word's last letters, so only their accents can change where it cuts.
_ENDING = 4
_ACCENTS_A_LETTER = 3


def psq_form(text: str) -> str:
    text = text.lower()
    return text.translate({ord(letter): _bare(letter) for letter in set(text)})


def psq_forms(terms: Sequence[str]) -> list[str]:
    return psq_form("\n".join([*terms, ""])).split("\n")[:-1]


def psq_entries(entries: Iterable[DictionaryEntry], counts: Mapping[str, int]) -> Iterator[DictionaryEntry]:
    """Weighted entries in PSQ's words. Sources that become one word are averaged, by their `counts`."""
    rows: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    merged: dict[str, set[str]] = defaultdict(set)
    for source, target, probability in entries:
        key, words = psq_form(source), psq_form(target).split()
        if key.split() == [key]:
            merged[key].add(source)
            for word in words:
                rows[key][word] += (probability or 0) * counts[source] / len(words)
    for key, row in rows.items():
        total = sum(counts[source] for source in merged[key])
        yield from (DictionaryEntry(key, word, float(f"{weight / total:.5g}")) for word, weight in row.items())


def accented_terms(words: Sequence[str], analyzer: Analyzer, counts: Mapping[str, int]) -> list[str | None]:
    """For each of PSQ's words, the commonest term in `counts` that it could give with its accents put back."""
    by_count = sorted(counts, key=counts.__getitem__)
    known = dict(zip(psq_forms(by_count), by_count, strict=True))
    accents = _accents(counts)
    guesses = [
        (number, guess) for number, word in enumerate(words) for guess in (word, *_with_an_accent(word, accents))
    ]
    terms = phrases_of([guess for _, guess in guesses], analyzer)
    found: list[str | None] = [None] * len(words)
    for (number, _), bare in zip(guesses, psq_forms(terms), strict=True):
        term = known.get(bare)
        if term and counts[term] > counts.get(found[number] or "", 0):
            found[number] = term
    return found


def _accents(terms: Iterable[str]) -> dict[str, list[str]]:
    """The commonest accented forms of each letter."""
    accents: dict[str, list[str]] = defaultdict(list)
    for letter, _ in Counter("".join(terms)).most_common():
        if len(bare := _bare(letter)) == 1 and bare != letter and len(accents[bare]) < _ACCENTS_A_LETTER:
            accents[bare].append(letter)
    return accents


def _with_an_accent(word: str, accents: Mapping[str, list[str]]) -> Iterator[str]:
    for place in range(max(len(word) - _ENDING, 0), len(word)):
        for letter in accents.get(word[place], ()):
            yield word[:place] + letter + word[place + 1 :]


@cache
def _bare(letter: str) -> str:
    parts = unicodedata.normalize("NFD", letter)
    return "".join(part for part in parts if unicodedata.category(part) != "Mn" and part not in string.punctuation)
