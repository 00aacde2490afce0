"""How far `fused` believes what a source says of a query word and an index term:

    trusted value = exp(Σ_sign coefficient[source, sign] · sign)

The coefficients are fitted. A source that has none is believed as it stands.
"""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.retrieval.fitted import TRUST
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import REMEMBERED_TERMS, Source
from clir_topics.retrieval.sources.listed import Listed

# Each sign with the coefficient that leaves a value as it is.
SIGNS = {
    "base": 0,  # always 1
    "strength": 1,  # log of the source's own value
    "word_seen": 0,  # log(1 + how often training saw the query word)
    "term_seen": 0,  # the same of the term: where training saw both, a guess from spelling adds only noise
    "term_frequency": 0,  # log(1 + the term's occurrences in ten thousand words of the collection)
    "term_listed": 0,  # 1 if a dictionary says what the term means
    "other_script": 0,  # 1 if the query word is not in the collection's main script
}


class Trust:
    def __init__(self, pair: Pair) -> None:
        self._pair, index = pair, pair.index
        commonest = index.vocabulary.take(index.forward.by_frequency[:200].astype(np.int64))
        self._script = max(scripts := Counter(filter(None, map(_script, commonest))), key=scripts.get, default="")
        self._is_listed = np.zeros(len(index.vocabulary), bool)
        for table in pair.part(Listed).to_index:
            self._is_listed[table.indices] = True
        self.believed = lru_cache(REMEMBERED_TERMS)(self._believed)

    def clues(self, term: QueryTerm, kinds: tuple[type[Source], ...]) -> dict[str, Weights]:
        """What each of these sources offers, if anything."""
        return {kind.name: own for kind in kinds if (own := self._pair.part(kind).clues(term)).size}

    def signs(self, term: QueryTerm, clues: Mapping[str, Weights]) -> np.ndarray:
        """SIGNS by the entries of all the `clues`."""
        pair, (ids, values) = self._pair, map(np.concatenate, zip(*clues.values(), strict=True))
        signs = np.empty((len(SIGNS), len(ids)), np.float32)
        signs[0], signs[1], signs[2] = 1, values, 1 + pair.language.seen(term.term)
        signs[3], signs[4] = 1 + pair.seen(ids), 1 + 1e4 * pair.index.probabilities(ids)
        signs[5], signs[6] = self._is_listed[ids], _script(term.word) not in ("", self._script)
        np.log(np.maximum(signs[1:5], 1e-30), out=signs[1:5])
        return signs

    def _believed(self, term: QueryTerm, kinds: tuple[type[Source], ...]) -> dict[str, Weights]:
        if not (clues := self.clues(term, kinds)):
            return {}
        signs, start, believed = self.signs(term, clues), 0, {}
        for name, (ids, _) in clues.items():
            coefficients = np.array([TRUST.get(name, SIGNS)[sign] for sign in SIGNS], float)
            believed[name] = Weights(ids, np.exp(coefficients @ signs[:, start : (start := start + len(ids))]))
        return believed


def _script(word: str) -> str:
    """That of its first letter, such as LATIN. Japanese writes with three, which count as one."""
    name = unicodedata.name(next(filter(str.isalpha, word), "\0"), "").partition(" ")[0]
    return "CJK" if name in ("HIRAGANA", "KATAKANA") else name
