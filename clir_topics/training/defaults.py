"""What training chooses when the user does not, from the size of the corpus."""

from typing import NamedTuple


class CorpusSize(NamedTuple):
    """Aligned documents, and tokens in an average language."""

    documents: int
    tokens: int


# Below this many tokens one chain's topics are noisy, and three short chains serve better than a long one.
_LARGE = 2_000_000
_SIZES = (2, 5, 10, 20, 50, 100, 200, 400, 1000)


def num_topics(size: CorpusSize) -> list[int]:
    """One member's K each. A topic needs a couple of documents and, past the first 20, a few hundred tokens."""
    supported = [k for k in _SIZES if k <= min(size.documents / 2, max(size.tokens / 250, 20))] or [2]
    return supported[-3:] if size.tokens < _LARGE else supported[-1:]


def sweeps(size: CorpusSize) -> int:
    """Gibbs sweeps."""
    return 100 if size.tokens < _LARGE else 200


def alpha(size: CorpusSize, num_topics: int) -> float:
    """The symmetric prior on θ: 50/K, or less where that would drown the words of a short document."""
    return min(50, size.tokens / size.documents / 3) / num_topics


def min_documents(size: CorpusSize) -> int:
    """A word in fewer documents than this says too little about its topics to be modelled."""
    return 1 if size.tokens < 50_000 else 2 if size.tokens < 20_000_000 else 5


def max_document_share(size: CorpusSize) -> float:
    """A word in more than this share of documents belongs to no topic. Few documents cannot show that."""
    return 1.0 if size.documents < 200 else 0.5
