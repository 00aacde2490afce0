"""Bulk text to term ids.

Most analyzers read the stretches between white space independently of each other. So Lucene sees each
distinct stretch, a chunk, only once, and every later occurrence is an array look-up.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count, islice
from typing import Any

import numpy as np

from clir_topics.lucene.analyzer import Analyzer
from clir_topics.lucene.batches import batches
from clir_topics.tokens import Tokens

# These analyzers cut by context, or read text without spaces, whose chunks would seldom repeat.
_READ_WHOLE = ("ja", "ko", "th", "zh")
_BATCH_CHARACTERS = 1_000_000
_MAX_CHUNKS = 2_000_000
_APOSTROPHE = re.compile("['’]")


class TermEncoder:
    """Gives terms ids in order of first appearance, over any number of calls from one thread at a time."""

    _chunk_forms: Tokens

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self.terms: list[str] = []
        self._term_ids = _numbering()
        # A form is a term in one spelling.
        self._form_ids = _numbering()
        self._form_terms = np.empty(0, np.int32)
        self._form_counts = np.empty(0, np.int64)
        self._forget_chunks()

    def encode(self, texts: Sequence[str]) -> Tokens:
        read = self._read_whole if self.analyzer.spec.analyzer in _READ_WHOLE else self._look_up
        parts = []
        for batch in batches(texts, len, _BATCH_CHARACTERS):
            forms = read(batch)
            np.add.at(self._form_counts, forms.ids, 1)
            parts.append(Tokens(self._form_terms[forms.ids], forms.offsets))
        return Tokens.concatenate(parts)

    def spellings(self) -> list[str]:
        """Each term's commonest spelling in the texts so far; of equally common ones, the first."""
        counts: list[dict[str, int]] = [defaultdict(int) for _ in self.terms]
        for (term, spelling), seen in zip(self._form_ids, self._form_counts.tolist(), strict=True):
            counts[self._term_ids[term]][_without_clitic(spelling, term)] += seen
        return [max(spellings, key=spellings.__getitem__) for spellings in counts]

    def _look_up(self, texts: Sequence[str]) -> Tokens:
        """The forms of `texts`, by way of their chunks."""
        if self._chunks.count > _MAX_CHUNKS:
            self._forget_chunks()
        chunks, unseen = self._chunks.number(texts)
        lines, (terms, starts, ends, offsets) = self.analyzer.as_lines(unseen)
        new = self._forms(terms, [lines[start:end] for start, end in zip(starts, ends, strict=True)])
        self._chunk_forms = Tokens.concatenate([self._chunk_forms, Tokens(new, offsets)])
        forms = self._chunk_forms.take(chunks.ids)
        return Tokens(forms.ids, forms.offsets[chunks.offsets])

    def _read_whole(self, texts: Sequence[str]) -> Tokens:
        """The forms of `texts`, straight from Lucene."""
        texts = self.analyzer.normalized(texts)  # for the spellings
        terms, starts, ends, offsets = self.analyzer.columns(texts)
        owners = np.repeat(np.arange(len(texts)), np.diff(offsets)).tolist()
        spellings = [texts[owner][start:end] for owner, start, end in zip(owners, starts, ends, strict=True)]
        return Tokens(self._forms(terms, spellings), offsets)

    def _forms(self, terms: list[str], spellings: list[str]) -> np.ndarray:
        """The number of each token's form. New forms and terms are given theirs."""
        forms = np.fromiter(map(self._form_ids.__getitem__, zip(terms, spellings, strict=True)), np.int32)
        new = np.array([self._term_ids[term] for term, _ in _added(self._form_ids, len(self._form_terms))], "i4")
        self._form_terms = np.concatenate([self._form_terms, new])
        self._form_counts = np.concatenate([self._form_counts, np.zeros(len(new), np.int64)])
        self.terms += _added(self._term_ids, len(self.terms))
        return forms

    def _forget_chunks(self) -> None:
        from clir_topics.lucene.chunks import Chunks  # loading a model must not wait for numba

        self._chunks = Chunks()
        self._chunk_forms = Tokens.concatenate([])


def _numbering() -> dict[Any, int]:
    """A dictionary that gives each new key the next number."""
    return defaultdict(count().__next__)


def _added(numbering: dict[Any, int], known: int) -> list[Any]:
    """The keys after the first `known`."""
    return list(islice(reversed(numbering), len(numbering) - known))[::-1]


def _without_clitic(spelling: str, term: str) -> str:
    """The part of "l'eau" or "Europe's" that the analyzer kept."""
    if _APOSTROPHE.search(term) or not _APOSTROPHE.search(spelling):
        return spelling
    return max(_APOSTROPHE.split(spelling), key=lambda part: (part[:2].lower() == term[:2], len(part)))
