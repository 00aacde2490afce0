"""How far `fused` believes what a source says of a query word and an index term:

    trusted value = exp(Σ_sign coefficient[source, sign] · sign)

The coefficients are fitted. A source that has none is believed as it stands.
"""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.retrieval.fitted import TRUST
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.aligned import Aligned
from clir_topics.retrieval.sources.base import REMEMBERED_TERMS, Source
from clir_topics.retrieval.sources.listed import Listed

# Each sign with the coefficient that leaves a value as it is.
SIGNS = {
    "base": 0,  # always 1
    "strength": 1,  # log of the source's own value
    "word_seen": 0,  # log(1 + how often training saw the query word)
    "term_seen": 0,  # the same of the term: where training saw both, a guess from spelling adds only noise
    "term_frequency": 0,  # log(1 + the term's occurrences in ten thousand words of the collection)
    "word_covered": 0,  # the same as term_frequency, of all that the lexicon and the dictionaries give for the word
    "rivals": 0,  # log of the sum of the source's values for the word, over the largest
    "term_listed": 0,  # 1 if a dictionary says what the term means
    "capital": 0,  # 1 if the query word begins with one
    "other_script": 0,  # 1 if it is not in the collection's main script
}
_in_order = itemgetter(*SIGNS)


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

    def signs(self, term: QueryTerm, clues: Mapping[str, Weights]) -> dict[str, np.ndarray]:
        """For each source, SIGNS by its clues."""
        pair, (ids, values) = self._pair, map(np.concatenate, zip(*clues.values(), strict=True))
        sizes, frequencies = [own.size for own in clues.values()], 1e4 * pair.index.probabilities(ids)
        starts = [0, *accumulate(sizes)][:-1]
        masses = dict(zip(clues, np.add.reduceat(values * frequencies, starts).tolist(), strict=True))
        signs = np.empty((len(SIGNS), len(ids)), np.float32)
        signs[1], signs[2], signs[3] = values + 1e-30, 1 + pair.language.seen(term.term), 1 + pair.seen(ids)
        signs[4], signs[5] = 1 + frequencies, 1 + masses.get(Aligned.name, 0) + masses.get(Listed.name, 0)
        signs[6] = (np.add.reduceat(signs[1], starts) / np.maximum.reduceat(signs[1], starts)).repeat(sizes)
        np.log(signs[1:7], out=signs[1:7])
        signs[0], signs[7], signs[8] = 1, self._is_listed[ids], term.has_capital
        signs[9] = _script(term.word) not in ("", self._script)
        return {name: signs[:, start : start + size] for name, start, size in zip(clues, starts, sizes, strict=True)}

    def _believed(self, term: QueryTerm, kinds: tuple[type[Source], ...]) -> dict[str, Weights]:
        if not (clues := self.clues(term, kinds)):
            return {}
        return {
            name: Weights(clues[name].ids, np.exp(np.dot(_in_order(TRUST.get(name, SIGNS)), signs)))
            for name, signs in self.signs(term, clues).items()
        }


def _script(word: str) -> str:
    """That of its first letter, such as LATIN. Japanese writes with three, which count as one."""
    name = unicodedata.name(next(filter(str.isalpha, word), "\0"), "").partition(" ")[0]
    return "CJK" if name in ("HIRAGANA", "KATAKANA") else name
