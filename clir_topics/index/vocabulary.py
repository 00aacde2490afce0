"""Ties an index's terms to a model's words, and notices a language other than was said."""

import logging
from functools import cached_property
from itertools import compress

import numpy as np

from clir_topics.errors import InputError
from clir_topics.index.analyzer_check import COMMON_WORDS, OR_SKIP, Witness, main_terms
from clir_topics.lucene import AnalyzerSpec
from clir_topics.normalization import normalize
from clir_topics.training import Model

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
            and self._witness.clearly_beats(self._trained_with, AnalyzerSpec(self._language, "plain"))
        ):
            ids = self._words.ids(self._terms)
            return np.where(ids < 0, self._words.ids(map(normalize, self._terms)), ids)
        ids = self._words.ids(main_terms(self._trained_with, self._terms))
        if self._analyzer.analyzer in ("plain", "whitespace") or self._analyzer.stemmer == "none":
            return ids
        # Another analyzer's stem is no word. It means what the commonest word behind it means.
        by_count = np.argsort(self._words.counts, kind="stable").tolist()
        stems = main_terms(self._analyzer, [self._words.spellings[word] for word in by_count])
        meanings = dict(zip(stems, by_count, strict=True))
        return np.fromiter(map(meanings.get, self._terms, ids), np.int32)

    def check_analyzer(self) -> None:
        self._witness.check(self._analyzer, [self._trained_with])

    def check_language(self) -> None:
        """Refuse a collection that is almost unknown to the model, or is in another of its languages."""
        words = np.array([not term[:1].isdigit() for term in self._terms], bool)
        known, total = self._counts[words & (self.model_terms >= 0)].sum(), self._counts[words].sum()
        if known < 0.05 * total:
            raise InputError(
                f"the model knows only {known / total:.1%} of the collection's words as {self._language}, so "
                f"the language or encoding is probably wrong; check --language and --encoding, {OR_SKIP}"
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
                f"check --language and the collection's path, {OR_SKIP}"
            )

    @cached_property
    def _witness(self) -> Witness:
        """A model trained on an index spells words as stems, which serve only if they stem to themselves."""
        common = self._common_words(self._language)
        spellings = [self._words.spellings[word] for word in common]
        sound = self._words.ids(main_terms(self._trained_with, spellings)) == common
        return Witness(self._terms, self._counts, list(compress(spellings, sound)))

    def _overlap(self, language: str) -> float:
        """The probability mass that the collection shares with the model's common words of `language`."""
        words, common = self._model.vocabularies[language], self._common_words(language)
        here = self._witness.frequencies(main_terms(self._analyzer, [words.spellings[word] for word in common]))
        return np.minimum(here / self._counts.sum(), words.counts[common] / words.counts.sum()).sum()

    def _common_words(self, language: str) -> np.ndarray:
        return np.argsort(-self._model.vocabularies[language].counts, kind="stable")[:COMMON_WORDS]
