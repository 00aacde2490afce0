"""Ties an index's terms to a model's words, and notices an analyzer or language other than was said."""

import logging
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from clir_topics.errors import InputError
from clir_topics.lucene import LANGUAGES, Analyzer, AnalyzerSpec
from clir_topics.training import Model

_COMMON_WORDS = 2000
_BATCH_TERMS = 100_000
_ENGLISH_STOP_WORDS = ("a", "and", "in", "of", "the", "to")
_KEEP_CAPITALS = ("pl", "uk")  # their lemmas include names
_OR_SKIP = "or pass --no-vocabulary-check if you are sure"

logger = logging.getLogger(__name__)


class IndexVocabulary:
    """An index's sorted `terms` and their `counts`, said to be made by `analyzer`, beside a model."""

    def __init__(self, terms: list[str], counts: np.ndarray, analyzer: AnalyzerSpec, model: Model) -> None:
        self._terms, self._counts, self._analyzer, self._model = terms, counts, analyzer, model
        self._language = analyzer.language
        self._words, self._trained_with = model.vocabularies[self._language], model.analyzers[self._language]

    @cached_property
    def model_terms(self) -> np.ndarray:
        """For each index term, its id in the model's vocabulary or -1."""
        # Pretokenized text may have been through the model's analyzer, and stemming twice changes stems.
        if self._analyzer == self._trained_with or (
            self._analyzer.analyzer == "whitespace"
            and self._clearly_beats(self._trained_with, AnalyzerSpec(self._language, "plain"))
        ):
            return self._words.ids(self._terms)
        ids = self._words.ids(_main_terms(self._trained_with, self._terms))
        if self._analyzer.analyzer in ("plain", "whitespace") or self._analyzer.stemmer == "none":
            return ids
        # Another analyzer's stem is no word. It means what the commonest word behind it means.
        by_count = np.argsort(self._words.counts, kind="stable").tolist()
        stems = _main_terms(self._analyzer, [self._words.spellings[word] for word in by_count])
        meanings = dict(zip(stems, by_count, strict=True))
        return np.fromiter(map(meanings.get, self._terms, ids), np.int32)

    def check_analyzer(self) -> None:
        """Refuse an analyzer if another of Pyserini's explains the index's terms clearly better."""
        if (best := self._best_analyzer()) != self._analyzer:
            raise InputError(
                f"the index's terms were not made by the analyzer `{self._analyzer.flags}`; "
                f"they look like those of `{best.flags}`, so pass that, {_OR_SKIP}"
            )

    def check_language(self) -> None:
        """Refuse a collection that is almost unknown to the model, or is in another of its languages."""
        words = np.array([not term[:1].isdigit() for term in self._terms], bool)
        known, total = self._counts[words & (self.model_terms >= 0)].sum(), self._counts[words].sum()
        if known < 0.05 * total:
            raise InputError(
                f"the model knows only {known / total:.1%} of the collection's words as {self._language}, so "
                f"the language or encoding is probably wrong; check --language and --encoding, {_OR_SKIP}"
            )
        if known < 0.3 * total:  # another language and another subject can both cause this
            logger.warning(
                "The model knows only %.0f%% of the collection's words as %s. Check --language and "
                "--encoding; if they are right, train on text that is more like the collection.",
                100 * known / total,
                self._language,
            )
        overlaps = {language: self._overlap(language) for language in self._model.languages}
        likeliest = max(overlaps, key=overlaps.__getitem__)
        if overlaps[likeliest] > max(2 * overlaps[self._language], 0.1):
            raise InputError(
                f"the collection's language looks like {likeliest}, not {self._language}; "
                f"check --language and the collection's path, {_OR_SKIP}"
            )

    def _best_analyzer(self) -> AnalyzerSpec:
        if self._analyzer.analyzer == "whitespace":  # pretokenized text can look like any analyzer's output
            return self._analyzer
        capitalized = self._counts[[term[:1].isupper() for term in self._terms]].sum()
        if capitalized > 0.01 * self._counts.sum() and self._analyzer.analyzer not in _KEEP_CAPITALS:
            return AnalyzerSpec(self._language, "whitespace")
        best = self._analyzer
        for rival in 2 * self._rivals():  # twice, so that the winner also meets those before it
            if self._clearly_beats(rival, best) or (
                self._holds_stop_words_of(best) and not self._holds_stop_words_of(rival)
            ):
                best = rival
        return best

    def _rivals(self) -> list[AnalyzerSpec]:
        """The analyzers that Pyserini's options can give, the likeliest first."""
        kept = self._frequencies(_ENGLISH_STOP_WORDS).sum() > 0.005 * self._counts.sum()
        own = [AnalyzerSpec(self._language)] if self._language in LANGUAGES else []
        english = [
            AnalyzerSpec(self._language, "en", stemmer, () if kept else None)
            for stemmer in ("porter", "none", "krovetz")
        ]
        return [self._trained_with, *own, *english, AnalyzerSpec(self._language, "whitespace")]

    def _clearly_beats(self, rival: AnalyzerSpec, holder: AnalyzerSpec) -> bool:
        """Each common word votes for the analyzer whose term for it is the more frequent in the index."""
        theirs, ours = (np.array(_main_terms(spec, self._voters), object) for spec in (rival, holder))
        contested = (theirs != ours) & (theirs != "") & (ours != "")
        theirs, ours = theirs[contested].tolist(), ours[contested].tolist()
        # A term that the rival would have changed speaks for the holder even where it is the rarer.
        weights = np.where(np.array(_main_terms(rival, ours), object) == np.array(ours, object), 1, 20)
        lead = self._frequencies(theirs) - weights * self._frequencies(ours)
        return bool(np.count_nonzero(lead > 0) > 2 * np.count_nonzero(lead < 0) + 5)

    @cached_property
    def _voters(self) -> list[str]:
        """A model trained on an index spells words as stems, which serve only if they stem to themselves."""
        common = self._common_words(self._language)
        spellings = [self._words.spellings[word] for word in common]
        sound = self._words.ids(_main_terms(self._trained_with, spellings)) == common
        return [spelling for spelling, keep in zip(spellings, sound, strict=True) if keep]

    def _holds_stop_words_of(self, spec: AnalyzerSpec) -> bool:
        """A few stems look like stop words, as "on" from "one", but not so many of the commonest."""
        commonest = [self._terms[term] for term in np.argsort(-self._counts, kind="stable")[:12]]
        return _main_terms(spec, commonest).count("") >= 5

    def _overlap(self, language: str) -> float:
        """The probability mass that the collection shares with the model's common words of `language`."""
        words, common = self._model.vocabularies[language], self._common_words(language)
        here = self._frequencies(_main_terms(self._analyzer, [words.spellings[word] for word in common]))
        return np.minimum(here / self._counts.sum(), words.counts[common] / words.counts.sum()).sum()

    def _common_words(self, language: str) -> np.ndarray:
        return np.argsort(-self._model.vocabularies[language].counts, kind="stable")[:_COMMON_WORDS]

    def _frequencies(self, terms: Iterable[str]) -> np.ndarray:
        ids = find_terms(self._terms, terms)
        return np.where(ids < 0, 0, self._counts[ids]).astype(np.int64)


def find_terms(known: list[str], terms: Iterable[str]) -> np.ndarray:
    """Each term's place among the sorted `known`, or -1."""
    places = ((bisect_left(known, term), term) for term in terms)
    return np.array([place if known[place : place + 1] == [term] else -1 for place, term in places], np.int64)


def _main_terms(spec: AnalyzerSpec, words: Sequence[str]) -> list[str]:
    """The longest term that the analyzer makes of each word; "" for a stop word."""
    return [
        max((token.term for token in tokens), key=len, default="")
        for start in range(0, len(words), _BATCH_TERMS)
        for tokens in Analyzer(spec).tokens_of(words[start : start + _BATCH_TERMS])
    ]
