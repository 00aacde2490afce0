"""Ties an index's terms to a model's words, and notices when the analyzer or language is not what was said."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from clir_topics.errors import InputError
from clir_topics.lucene import LANGUAGES, Analyzer, AnalyzerSpec
from clir_topics.training import Model

_PROBE_WORDS = 2000
_BATCH_TERMS = 100_000
_ENGLISH_STOP_WORDS = ("a", "and", "in", "of", "the", "to")
_OR_SKIP = "or --no-vocabulary-check if you are sure"


class IndexVocabulary:
    """An index's sorted `terms` and their `counts`, said to be made by `analyzer`, beside a model."""

    def __init__(self, terms: list[str], counts: np.ndarray, analyzer: AnalyzerSpec, model: Model) -> None:
        self.terms, self.counts, self.analyzer, self.model = terms, counts, analyzer, model
        self.language = analyzer.language

    @cached_property
    def model_terms(self) -> np.ndarray:
        """For each index term, its id in the model's vocabulary or -1."""
        vocabulary, trained_with = self.model.vocabularies[self.language], self.model.analyzers[self.language]
        # Pretokenized text may have been through the model's analyzer, and stemming twice changes stems.
        if self.analyzer == trained_with or (
            self.analyzer.analyzer == "whitespace" and self._beats(trained_with)
        ):
            return vocabulary.ids(self.terms)
        ids = vocabulary.ids(_main_terms(trained_with, self.terms))
        if self.analyzer.analyzer not in ("plain", "whitespace") and self.analyzer.stemmer != "none":
            # Another analyzer's stem is no word. It means what the commonest word behind it means.
            by_count = np.argsort(vocabulary.counts, kind="stable").tolist()
            stems = _main_terms(self.analyzer, [vocabulary.spellings[word] for word in by_count])
            meanings = dict(zip(stems, by_count, strict=True))
            ids = np.array(
                [meanings.get(term, word) for term, word in zip(self.terms, ids, strict=True)], np.int32
            )
        return ids

    def check_analyzer(self) -> None:
        """Refuse an analyzer if another of Pyserini's explains the index's terms clearly better."""
        if self.analyzer.analyzer == "whitespace":  # pretokenized text can look like any analyzer's output
            return
        rivals = self._rivals()
        better = [rival for rival in rivals if self._beats(rival)]
        if not better and self._holds_own_stop_words(self.analyzer):
            better = [rival for rival in rivals if not self._holds_own_stop_words(rival)]
        if better:
            best = max(
                better,
                key=lambda one: sum(np.sign(np.subtract(*self._votes(one, other))) for other in better),
            )
            raise InputError(
                f"the index's terms were not made by the analyzer of `{self.analyzer.flags}`; they look like those "
                f"of `{best.flags}`, so pass that, {_OR_SKIP}"
            )

    def check_language(self) -> None:
        """Refuse a collection that is almost unknown to the model, or is in another of its languages."""
        words = np.array([not term[0].isdigit() for term in self.terms], bool)
        known, total = self.counts[words & (self.model_terms >= 0)].sum(), self.counts[words].sum()
        if known < 0.05 * total:
            raise InputError(
                f"the model knows only {known / total:.1%} of the collection's words as {self.language}; "
                f"the language or the encoding is probably wrong, so check --language and --encoding, {_OR_SKIP}"
            )
        overlaps = {language: self._overlap(language) for language in self.model.languages}
        likeliest = max(overlaps, key=overlaps.__getitem__)
        if overlaps[likeliest] > max(2 * overlaps[self.language], 0.1):
            raise InputError(
                f"the collection's language looks like {likeliest}, not {self.language}; "
                f"pass --language {likeliest}, {_OR_SKIP}"
            )

    def _rivals(self) -> list[AnalyzerSpec]:
        """The analyzers that Pyserini's options can give, the likeliest first."""
        kept = self._frequencies(_ENGLISH_STOP_WORDS).sum() > 0.005 * self.counts.sum()
        rivals = [self.model.analyzers[self.language]]
        if self.language in LANGUAGES:
            rivals.append(AnalyzerSpec(self.language))
        rivals += [
            AnalyzerSpec(self.language, "en", stemmer, () if kept else None)
            for stemmer in ("porter", "none", "krovetz")
        ]
        return list(dict.fromkeys([*rivals, AnalyzerSpec(self.language, "whitespace")]))

    def _beats(self, rival: AnalyzerSpec) -> bool:
        wins, losses = self._votes(rival, self.analyzer)
        return wins > 2 * losses + 5

    def _votes(self, first: AnalyzerSpec, second: AnalyzerSpec) -> tuple[int, int]:
        """A common word votes for the analyzer whose term for it is the more frequent in the index."""
        ours, theirs = (self._probe(spec) for spec in (first, second))
        both = (ours >= 0) & (theirs >= 0)
        return np.count_nonzero(both & (ours > theirs)), np.count_nonzero(both & (theirs > ours))

    def _probe(self, spec: AnalyzerSpec) -> np.ndarray:
        """How often the index holds the term that `spec` makes of each common word; -1 for a stop word."""
        terms = _main_terms(spec, self._probe_words)
        return np.where([bool(term) for term in terms], self._frequencies(terms), -1)

    @cached_property
    def _probe_words(self) -> list[str]:
        """A model trained on an index spells words as stems, which serve only if they stem to themselves."""
        vocabulary, common = self.model.vocabularies[self.language], self._common_words(self.language)
        spellings = [vocabulary.spellings[word] for word in common]
        stems = _main_terms(self.model.analyzers[self.language], spellings)
        return [
            word
            for word, stem, id in zip(spellings, stems, common, strict=True)
            if stem == vocabulary.terms[id]
        ]

    def _holds_own_stop_words(self, spec: AnalyzerSpec) -> bool:
        """A few stems look like stop words, as "on" from "one", but not so many of the commonest."""
        commonest = [self.terms[term] for term in np.argsort(-self.counts, kind="stable")[:12]]
        return _main_terms(spec, commonest).count("") >= 5

    def _overlap(self, language: str) -> float:
        """The probability mass that the collection shares with the common words of one of the model's languages."""
        vocabulary, common = self.model.vocabularies[language], self._common_words(language)
        terms = _main_terms(self.analyzer, [vocabulary.spellings[word] for word in common])
        in_index = self._frequencies(terms) / self.counts.sum()
        if language == self.language:
            known = self.model_terms >= 0
            in_index = (
                np.bincount(self.model_terms[known], self.counts[known], len(vocabulary))[common]
                / self.counts.sum()
            )
        return np.minimum(in_index, vocabulary.counts[common] / vocabulary.counts.sum()).sum()

    def _common_words(self, language: str) -> np.ndarray:
        return np.argsort(-self.model.vocabularies[language].counts, kind="stable")[:_PROBE_WORDS]

    def _frequencies(self, terms: Iterable[str]) -> np.ndarray:
        places = [(min(bisect_left(self.terms, term), len(self.terms) - 1), term) for term in terms]
        return np.array(
            [self.counts[place] * (self.terms[place] == term) for place, term in places], np.int64
        )


def _main_terms(spec: AnalyzerSpec, words: Sequence[str]) -> list[str]:
    """The longest term that the analyzer makes of each word; "" for a stop word."""
    return [
        max((token.term for token in tokens), key=len, default="")
        for start in range(0, len(words), _BATCH_TERMS)
        for tokens in Analyzer(spec).tokens_of(words[start : start + _BATCH_TERMS])
    ]
