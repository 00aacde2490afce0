"""A dictionary that the user brings, with its entries analyzed as text is."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy import sparse

from clir_topics.corpus import Vocabulary
from clir_topics.errors import InputError
from clir_topics.formats import DictionaryEntry, read_dictionary
from clir_topics.lexicon.table import Weights
from clir_topics.lucene import Analyzer, AnalyzerSpec, TermEncoder
from clir_topics.storage.atomic import StrPath

Phrase = tuple[str, ...]

_SAMPLE_ENTRIES = 5000
_LEAST_FIT = 0.1
_ENOUGH_TO_JUDGE = 100

logger = logging.getLogger(__name__)


class Dictionary:
    """Source phrases by target phrases. A phrase is the terms of one side of an entry: most often just one."""

    def __init__(self, entries: Sequence[DictionaryEntry], source: AnalyzerSpec, target: AnalyzerSpec) -> None:
        self._rows: dict[Phrase, int] = {}
        columns: dict[Phrase, int] = {}
        self.words: list[str] = []
        weights: dict[tuple[int, int], float] = defaultdict(float)
        sides = (
            _phrases([entry.source for entry in entries], source),
            _phrases([entry.target for entry in entries], target),
        )
        for entry, first, second in zip(entries, *sides, strict=True):
            if first and second and entry.probability != 0:
                pair = self._rows.setdefault(first, len(self._rows)), columns.setdefault(second, len(columns))
                weights[pair] += entry.probability or 1
                if len(self.words) < len(columns):
                    self.words.append(entry.target)
        self.phrases = list(columns)
        places = np.array(list(weights), np.int64).reshape(-1, 2).T
        self._table = sparse.csr_array((list(weights.values()), tuple(places)), (len(self._rows), len(columns)))
        self._target_totals = self._table.sum(axis=0)
        self._longest = max(map(len, self._rows), default=0)

    def translations(self, term: str) -> Weights:
        return self.of_phrase((term,)).normalized()

    def of_phrase(self, phrase: Phrase) -> Weights:
        """The file's own weights, over `words` and `phrases`."""
        return Weights.row(self._table, self._rows.get(phrase, -1))

    def likelihoods(self, phrase: Phrase) -> Weights:
        """P(phrase | target phrase), over `words` and `phrases`."""
        weights = self.of_phrase(phrase)
        return weights.scaled(1 / self._target_totals[weights.ids])

    def matches(self, terms: Sequence[str]) -> Iterator[range]:
        """The stretches of `terms` that are an entry."""
        for start in range(len(terms)):
            for end in range(start + 1, min(start + self._longest, len(terms)) + 1):
                if tuple(terms[start:end]) in self._rows:
                    yield range(start, end)


def read_oriented(
    path: StrPath,
    source: str,
    targets: Sequence[str],
    analyzers: Mapping[str, AnalyzerSpec],
    vocabularies: Mapping[str, Vocabulary],
    encoding: str | None = None,
) -> tuple[str, list[DictionaryEntry]]:
    """Which of `targets` a dictionary file translates `source` to or from, and its entries from `source`."""
    entries = read_dictionary(path, languages=(source, *targets), encoding=encoding)
    sample = entries[:: -(-len(entries) // _SAMPLE_ENTRIES)]
    sample = [entry for entry in sample if entry.source.lower() != entry.target.lower()]

    def known(column: int, language: str) -> np.ndarray:
        phrases = _phrases([entry[column] for entry in sample], analyzers[language])  # type: ignore[misc]
        return np.array([bool(phrase) and vocabularies[language].ids(phrase).min() >= 0 for phrase in phrases], bool)

    as_source = [known(column, source) for column in (0, 1)]
    fits = {
        (target, turned): np.count_nonzero(as_source[turned] & known(1 - turned, target))
        for turned in (0, 1)
        for target in targets
    }
    # A few words that both languages happen to have must not turn a short list round.
    target, turned = max(fits, key=lambda way: (fits[way] + 1) / (1.5 if way[1] else 1))
    recognised = max(map(np.count_nonzero, as_source))
    if recognised >= _ENOUGH_TO_JUDGE and fits[target, turned] < _LEAST_FIT * recognised:
        raise InputError(
            f"this does not look like a dictionary between {source} and {' or '.join(targets)}; "
            "check its languages and encoding",
            path,
        )
    if turned:
        logger.warning("%s translates from %s to %s, so it is read the other way round.", path, target, source)
        entries = [DictionaryEntry(entry.target, entry.source, entry.probability) for entry in entries]
    return target, entries


def _phrases(texts: Sequence[str], analyzer: AnalyzerSpec) -> list[Phrase]:
    encoder = TermEncoder(Analyzer(analyzer))
    tokens = encoder.encode(texts)
    terms, offsets = [encoder.terms[term] for term in tokens.ids.tolist()], tokens.offsets.tolist()
    return [tuple(terms[offsets[text] : offsets[text + 1]]) for text in range(len(texts))]
