"""What every source is."""

from functools import lru_cache
from typing import ClassVar

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm

REMEMBERED_TERMS = 50_000


class Source:
    """Says which terms t of one index stand for a query term q. `name` is also the setting that weighs it.

    Callers use `said` and `believed`, which remember `translations` and `trusted`.
    """

    name: ClassVar[str]
    # Whether it has anything to add when queries and documents share a language.
    serves_one_language = True

    def __init__(self, pair: Pair) -> None:
        self.pair, self.index, self.language = pair, pair.index, pair.language
        self.said, self.believed = (lru_cache(REMEMBERED_TERMS)(ask) for ask in (self.translations, self.trusted))

    def translations(self, term: QueryTerm) -> Weights:
        """P(q|t), over the ids of the index's terms."""
        raise NotImplementedError

    def trusted(self, term: QueryTerm) -> Weights:
        """The part of that which is worth adding to what other sources say."""
        return self.said(term)


def novelty(seen: int | np.ndarray, half: float = 25) -> float | np.ndarray:
    """1 for a word that training never saw, and a half for one that it saw `half` times.

    Where training saw both words often, the aligned lexicon has had its say, and a guess adds only noise.
    """
    return half / (half + seen)
