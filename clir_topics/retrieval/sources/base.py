"""What every source is."""

from functools import lru_cache
from typing import ClassVar

from clir_topics.lexicon import Weights
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm

REMEMBERED_TERMS = 50_000
# A source that builds on other words follows so many of them, and keeps so many terms. That bounds its work.
MAIN = 6
MOST_GUESSES = MAIN**2


class Source:
    """Says which terms t of one index stand for a query term q. `name` is also the setting that weighs it.

    Callers use `said`, which remembers `translations`.
    """

    name: ClassVar[str]
    # Whether it has anything to add when queries and documents share a language.
    serves_one_language = True

    def __init__(self, pair: Pair) -> None:
        self.pair, self.index, self.language = pair, pair.index, pair.language
        self.said = lru_cache(REMEMBERED_TERMS)(self.translations)

    def translations(self, term: QueryTerm) -> Weights:
        """P(q|t), over the ids of the index's terms."""
        raise NotImplementedError

    def clues(self, term: QueryTerm) -> Weights:
        """What it offers when all the sources are added up, each as far as it is trusted."""
        return self.said(term)
