"""What training chooses when the user does not, from the size of the corpus."""

from typing import NamedTuple


class CorpusSize(NamedTuple):
    """Aligned documents, and tokens in an average language."""

    documents: int
    tokens: int


def num_topics(size: CorpusSize) -> list[int]:
    """One member's K each. Topics need a few documents and a few hundred tokens apiece."""
    supported = min(size.documents / 2, size.tokens / 250)
    return (
        [max((k for k in (5, 10, 20, 50, 100, 200, 400) if k <= supported), default=2)]
        if (size.tokens < 2_000_000 or supported < 1000)
        else [1000]
    )


def sweeps(size: CorpusSize) -> int:
    """Gibbs sweeps."""
    return 200


def alpha(size: CorpusSize, num_topics: int) -> float:
    """The symmetric prior on θ."""
    return 50 / num_topics


def min_documents(size: CorpusSize) -> int:
    """A word in fewer documents than this says too little about its topics to be modelled."""
    return 1 if size.tokens < 50_000 else 2 if size.tokens < 20_000_000 else 5


def max_document_share(size: CorpusSize) -> float:
    """A word in more than this share of documents belongs to no topic. Few documents cannot show that."""
    return 1.0 if size.documents < 200 else 0.5
