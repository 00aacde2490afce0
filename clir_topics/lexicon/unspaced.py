"""Scripts without spaces, which an analyzer cuts into overlapping pairs of letters."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from clir_topics.lexicon.spelling_units import code_points
from clir_topics.lucene import Analyzer


def unspaced_letters(analyzer: Analyzer, text: str) -> set[str]:
    """The letters of `text` of which three in a row make two terms."""
    asked = [letter for letter in set(text) if not letter.isascii()]
    terms = np.diff(analyzer.columns([letter * 3 for letter in asked]).offsets)
    return {letter for letter, count in zip(asked, terms.tolist(), strict=True) if count == 2}


class Unspaced:
    """The `letters` that `analyzer` has paired to make some of `terms`."""

    def __init__(self, terms: Sequence[str], analyzer: Analyzer) -> None:
        self._places = np.flatnonzero(np.fromiter(map(len, terms), np.int32, len(terms)) == 2)
        self._pairs = "".join(map(terms.__getitem__, self._places.tolist()))
        self.letters = unspaced_letters(analyzer, self._pairs)

    def holding(self, letter: str) -> np.ndarray:
        """The places in `terms` of the pairs that one of `letters` is half of."""
        start, end = self._by_letter.indptr[ord(letter) : ord(letter) + 2]
        return self._by_letter.indices[start:end]

    @cached_property
    def _by_letter(self) -> sparse.csr_array:
        points = code_points(self._pairs)
        return sparse.csr_array((np.ones(len(points), bool), (points, self._places.repeat(2))))
