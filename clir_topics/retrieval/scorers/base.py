"""What every scorer is. A query is read, then prepared once, and can then rank, score or explain any document."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from clir_topics.lexicon import Weights
from clir_topics.retrieval.collection import Collection
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.parameters import Parameters
from clir_topics.retrieval.query import Query

if TYPE_CHECKING:
    from clir_topics.retrieval.settings import Settings

# Up to this many documents, scoring all is as quick as choosing among them.
SMALL = 8000


class Hit(NamedTuple):
    docid: str
    score: float


class TermExplanation(NamedTuple):
    """One part of a document's score: a query word's, or one named in brackets, such as "(feedback)".

    `probability` is P(word|document), or NaN where there is none, and `shares` are each source's share of it.
    `translations` are the document's words that stand for this one, with their weights. `topics` are those that add
    most: the topic's number in the model's last member, and its first words in the query language.
    """

    word: str
    probability: float
    shares: Mapping[str, float]
    translations: Sequence[tuple[str, float]]
    topics: Sequence[tuple[int, list[str]]]
    score: float

    @classmethod
    def named(cls, name: str, score: float, words: Sequence[tuple[str, float]] = ()) -> "TermExplanation":
        return cls(f"({name})", float("nan"), {name: 1.0}, words, [], float(score))


class Evidence(NamedTuple):
    """What is known of a query word in one index: each source's weights over the terms, and whether topics know it."""

    word: str
    sources: Mapping[str, Weights]
    in_topics: bool = False


@dataclass(frozen=True)
class Search:
    """All that a scorer is made from. With `exact` it scores every document."""

    collection: Collection
    pairs: Sequence[Pair]
    settings: "Settings"
    exact: bool = False

    def prunes(self, index: Sized) -> bool:
        return not self.exact and len(index) > SMALL


class Prepared(Protocol):
    def top(self, k: int) -> list[Hit]:
        """The best `k` documents, best first."""

    def score(self, docids: Sequence[str]) -> list[Hit]:
        """These documents, best first, with the scores that `top` would give them."""

    def explain(self, docid: str) -> list[TermExplanation]:
        """Parts that add up to the document's score."""


class Scorer:
    """`parameters` are the dataclasses that declare its settings."""

    parameters: Sequence[type[Parameters]] = ()

    def __init__(self, search: Search) -> None:
        self.search = search

    @property
    def prunes(self) -> bool:
        """Whether it scores candidates only, so that a ranking may lack a document of the exact one."""
        return any(map(self.search.prunes, self.search.collection.indexes))

    def read(self, queries: Sequence[Query]) -> list[Any]:
        """Each query as `prepare` takes it, whatever the settings. By default, its `Reading` by each index."""
        return list(zip(*(pair.read(queries) for pair in self.search.pairs), strict=True))

    def evidence(self, query: Any, index: int) -> list[Evidence]:
        """For each distinct word of a query from `read`, what stands for it in the index of this number."""
        raise NotImplementedError

    def prepare(self, query: Any) -> Prepared:
        raise NotImplementedError


def unmoved(docids: Sequence[str]) -> list[Hit]:
    """The documents in the order given, for a query of which no word is known."""
    return [Hit(docid, -float(rank)) for rank, docid in enumerate(docids, 1)]
