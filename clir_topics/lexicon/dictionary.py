"""A dictionary that the user brings, with its entries analyzed as text is."""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count, repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from clir_topics.corpus import Vocabulary
from clir_topics.errors import InputError
from clir_topics.formats import DictionaryTable, read_dictionary_table
from clir_topics.lexicon.phrases import phrases_of
from clir_topics.lexicon.psq import accented_terms, psq_form
from clir_topics.lexicon.table import Weights
from clir_topics.lucene import Analyzer, AnalyzerSpec
from clir_topics.storage.guard import StrPath

_SAMPLE_ENTRIES = 2000
_LEAST_FIT = 0.1
_ENOUGH_TO_JUDGE = 100

logger = logging.getLogger(__name__)


class Side(NamedTuple):
    """A language as far as it is known: its analyzer and, from an index or a model, its terms.

    `has` tells how often each of some terms occurs, and `counts` gives the commonest with their frequencies.
    """

    analyzer: Analyzer
    has: Callable[[Sequence[str]], np.ndarray] | None = None
    counts: Callable[[], Mapping[str, int]] = dict

    @classmethod
    def of(cls, spec: AnalyzerSpec, words: Vocabulary) -> "Side":
        """A language of a model."""
        return cls(
            Analyzer(spec, words.__contains__),
            lambda terms: np.where((ids := words.ids(terms)) < 0, 0, np.maximum(words.counts[ids], 1)),
            lambda: dict(zip(words.terms, words.counts.tolist(), strict=True)),
        )


class Dictionary:
    """Source phrases by target phrases. A phrase is the terms of one side of an entry, joined by spaces."""

    def __init__(self, table: DictionaryTable, source: Side, target: Side) -> None:
        self.table = table
        sides = [phrases_of(table.sources, source.analyzer), phrases_of(table.targets, target.analyzer)]
        self.is_bare = table.is_psq and psq_form(letters := " ".join(table.targets)) == letters
        if self.is_bare:
            guesses = accented_terms(table.targets, target.analyzer, target.counts())
            # A stop word stays one.
            sides[1] = [phrase and (guess or phrase) for guess, phrase in zip(guesses, sides[1], strict=True)]
        (self._rows, rows), (columns, self.columns) = map(_numbered, sides)
        self.phrases = list(columns)
        rows, columns_ = rows[table.rows], self.columns[table.columns]
        weights = np.nan_to_num(table.weights, nan=1) * (rows > 0) * (columns_ > 0)
        self._matrix = sparse.csr_array((weights, (rows, columns_)), (len(self._rows), len(self.phrases)))
        self._matrix.eliminate_zeros()
        self._target_totals = self._matrix.sum(axis=0)
        self._longest = min(max(map(str.count, self._rows, repeat(" "))) + 1, 8)

    @cached_property
    def words(self) -> list[str]:
        """Each target phrase as the file first spells it."""
        spellings = dict(zip(self.columns.tolist()[::-1], self.table.targets[::-1], strict=True))
        return [spellings.get(column, "") for column in range(len(self.phrases))]

    @property
    def sources(self) -> Collection[str]:
        """The source phrases."""
        return self._rows.keys()

    def translations(self, phrase: str) -> Weights:
        """P(target phrase | phrase), over `words` and `phrases`."""
        return self._weights(phrase).normalized()

    def likelihoods(self, phrase: str) -> Weights:
        """P(phrase | target phrase), over `words` and `phrases`."""
        weights = self._weights(phrase)
        return weights.scaled(1 / self._target_totals[weights.ids])

    def within_phrases(self, term: str) -> Weights:
        """`likelihoods`, summed over the entries of two or three terms that hold this one."""
        rows = self._holders.get(term, [])
        weights = Weights.of(rows, np.ones(len(rows))).through(self._matrix)
        return weights.scaled(1 / self._target_totals[weights.ids])

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for phrase, row in self._rows.items():
            if " " in phrase and len(terms := phrase.split(" ")) <= 3:
                for term in terms:
                    holders[term].append(row)
        return holders

    def matches(self, terms: Sequence[str]) -> Iterator[tuple[range, str]]:
        """The stretches of `terms` that are an entry, and their phrases."""
        for start in range(len(terms)):
            for end in range(start + 1, min(start + self._longest, len(terms)) + 1):
                if self._rows.get(phrase := " ".join(terms[start:end])):
                    yield range(start, end), phrase

    def _weights(self, phrase: str) -> Weights:
        return Weights.row(self._matrix, self._rows.get(phrase, -1))


def open_dictionary(
    path: StrPath, source: Side, targets: Sequence[Side], encoding: str | None = None
) -> tuple[int, DictionaryTable]:
    """Which of `targets` a dictionary file translates `source` to or from, and its entries from `source`."""
    own, *others = (side.analyzer.spec.language for side in (source, *targets))
    table = read_dictionary_table(path, languages=(own, *others), encoding=encoding)
    every = slice(None, None, -(-len(table) // _SAMPLE_ENTRIES))
    pairs = zip(table.rows[every].tolist(), table.columns[every].tolist(), strict=True)
    sample = [(table.sources[row], table.targets[column]) for row, column in pairs]
    sample = [entry for entry in sample if entry[0].lower() != entry[1].lower()]

    def known(column: int, side: Side) -> np.ndarray:
        """How often each entry's rarest term occurs."""
        if side.has is None:
            return np.ones(len(sample))
        _, (terms, _, _, offsets) = side.analyzer.as_lines([entry[column] for entry in sample])
        return np.minimum.reduceat(np.append(side.has(terms), np.inf), offsets[:-1], dtype=float).clip(
            max=np.where(np.diff(offsets), np.inf, 0)
        )

    as_source = [known(column, source) for column in (0, 1)]
    fits = {
        (number, turned): np.sqrt(known(1 - turned, target)) * (as_source[turned] > 0)
        for turned in (0, 1)
        for number, target in enumerate(targets)
    }
    # Documents quote many words of other languages, but seldom, so commoner words count for more.
    # A few words that both languages happen to have must not turn a short list round. PSQ's run from the documents.
    number, turned = max(fits, key=lambda way: (fits[way].sum() + 0.1) * (1.5 if way[1] == table.is_psq else 1))
    recognised = max(map(np.count_nonzero, as_source)) if source.has else 0
    if recognised >= _ENOUGH_TO_JUDGE and np.count_nonzero(fits[number, turned]) < _LEAST_FIT * recognised:
        raise InputError(
            f"this does not look like a dictionary between {own} and {' or '.join(others)}; "
            "check its languages and encoding",
            path,
        )
    if turned and not table.is_psq:
        logger.warning("%s translates from %s to %s, so it is read the other way round.", path, others[number], own)
    return number, table.turned() if turned else table


def _numbered(phrases: list[str]) -> tuple[dict[str, int], np.ndarray]:
    """The distinct phrases' numbers, and that of each. The empty phrase of a stop word is 0."""
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    return numbers, np.fromiter(map(numbers.__getitem__, phrases), np.int32, len(phrases))
