"""Lucene does not record its analyzer. This notices one other than was said, from the terms that it made."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from clir_topics.errors import InputError
from clir_topics.lucene import LANGUAGES, Analyzer, AnalyzerSpec, LuceneIndex

COMMON_WORDS = 2000
OR_SKIP = "or pass --no-vocabulary-check if you are sure"

_BATCH_TERMS = 100_000
_SAMPLE_DOCUMENTS = 200
_ENGLISH_STOP_WORDS = ("a", "and", "in", "of", "the", "to")
_KEEP_CAPITALS = ("pl", "uk")  # their lemmas include names


class Witness:
    """An index's sorted `terms` and their `counts`, beside `voters`: common words of its language."""

    def __init__(self, terms: list[str], counts: np.ndarray, voters: list[str]) -> None:
        self._terms, self._counts, self._voters = terms, counts, voters

    def check(self, said: AnalyzerSpec, likely: Sequence[AnalyzerSpec] = ()) -> None:
        """Refuse an analyzer if a `likely` one, or another of Pyserini's, explains the terms clearly better."""
        if (best := self._best_analyzer(said, likely)) != said:
            raise InputError(
                f"the index's terms were not made by the analyzer `{said.flags}`; "
                f"they look like those of `{best.flags}`, so pass that, {OR_SKIP}"
            )

    def clearly_beats(self, rival: AnalyzerSpec, holder: AnalyzerSpec) -> bool:
        """Each common word votes for the analyzer whose term for it is the more frequent in the index."""
        theirs, ours = (np.array(main_terms(spec, self._voters), object) for spec in (rival, holder))
        contested = (theirs != ours) & (theirs != "") & (ours != "")
        theirs, ours = theirs[contested].tolist(), ours[contested].tolist()
        # A term that the rival would have changed speaks for the holder even where it is the rarer.
        weights = np.where(np.array(main_terms(rival, ours), object) == np.array(ours, object), 1, 20)
        lead = self.frequencies(theirs) - weights * self.frequencies(ours)
        return bool(np.count_nonzero(lead > 0) > 2 * np.count_nonzero(lead < 0) + 5)

    def frequencies(self, terms: Iterable[str]) -> np.ndarray:
        places = ((min(bisect_left(self._terms, term), len(self._terms) - 1), term) for term in terms)
        return np.array([self._counts[place] * (self._terms[place] == term) for place, term in places], np.int64)

    def _best_analyzer(self, said: AnalyzerSpec, likely: Sequence[AnalyzerSpec]) -> AnalyzerSpec:
        if said.analyzer == "whitespace":  # pretokenized text can look like any analyzer's output
            return said
        capitalized = self._counts[[term[:1].isupper() for term in self._terms]].sum()
        if capitalized > 0.01 * self._counts.sum() and said.analyzer not in _KEEP_CAPITALS:
            return AnalyzerSpec(said.language, "whitespace")
        best = said
        for rival in 2 * [*likely, *self._rivals(said.language)]:  # twice, so that the winner meets those before it
            if self.clearly_beats(rival, best) or (self._belies(best) and not self._belies(rival)):
                best = rival
        return best

    def _rivals(self, language: str) -> list[AnalyzerSpec]:
        """The analyzers that Pyserini's options can give, the likeliest first."""
        kept = self.frequencies(_ENGLISH_STOP_WORDS).sum() > 0.005 * self._counts.sum()
        own = [AnalyzerSpec(language)] if language in LANGUAGES else []
        english = [
            AnalyzerSpec(language, "en", stemmer, () if kept else None) for stemmer in ("porter", "none", "krovetz")
        ]
        return [*own, *english, AnalyzerSpec(language, "whitespace")]

    def _belies(self, spec: AnalyzerSpec) -> bool:
        """Whether the commonest terms are its stop words, or single letters that it would have joined in pairs.

        A few stems look like stop words, as "on" from "one", but not so many.
        """
        commonest = [self._terms[term] for term in np.argsort(-self._counts, kind="stable")[:12]]
        letters = sum(len(term) == 1 and not term.isascii() for term in commonest)
        return main_terms(spec, commonest).count("") >= 5 or (spec.analyzer == "zh" and letters >= 10)


def stored_words(lucene: LuceneIndex) -> list[str]:
    """The commonest words in a sample of the stored text; none if there is none."""
    texts = lucene.texts(range(0, len(lucene), -(-len(lucene) // _SAMPLE_DOCUMENTS)))
    words = Counter(word for text in texts for word in re.findall(r"[^\W\d_]+", (text or "")[:20_000]))
    return [word for word, _ in words.most_common(COMMON_WORDS)]


def main_terms(spec: AnalyzerSpec, words: Sequence[str]) -> list[str]:
    """The longest term that the analyzer makes of each word; "" for a stop word."""
    return [
        max((token.term for token in tokens), key=len, default="")
        for start in range(0, len(words), _BATCH_TERMS)
        for tokens in Analyzer(spec).tokens_of(words[start : start + _BATCH_TERMS])
    ]
