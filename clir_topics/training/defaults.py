"""What training chooses when the user does not, from the size of the corpus."""

from typing import NamedTuple

import numpy as np

from clir_topics.corpus import AlignedCorpus
from clir_topics.models.topics import TOKENS_PER_PRIOR


class CorpusSize(NamedTuple):
    """Aligned documents, and tokens in an average language."""

    documents: int
    tokens: int

    @classmethod
    def of(cls, corpus: AlignedCorpus, chosen: np.ndarray) -> "CorpusSize":
        """Of the rows that are `chosen`, in the languages that they have."""
        tokens = [int(side.lengths[chosen].sum()) for side in corpus.tokens.values()]
        return cls(int(chosen.sum()), max(sum(tokens), 1) // max(int(np.count_nonzero(tokens)), 1) or 1)


# Below this many tokens one chain's topics are noisy, and three chains serve better.
LARGE = 2_000_000
# From this many tokens a document has the usual prior, 50/K.
FULL_LENGTH = 50 * TOKENS_PER_PRIOR
# Fewer documents than this cannot show that a word is in nearly all.
FEW_DOCUMENTS = 200
_SMALL = 50_000
_SIZES = (2, 5, 10, 20, 50, 100, 200, 400, 1000)


def num_topics(size: CorpusSize) -> list[int]:
    """One member's K each. A topic needs a couple of documents and, past the first 20, a few hundred tokens."""
    supported = [k for k in _SIZES if k <= min(size.documents / 2, max(size.tokens / 250, 20))] or [2]
    return supported[-3:] if size.tokens < LARGE else supported[-1:]


def sweeps(size: CorpusSize) -> int:
    """Gibbs sweeps. The more text there is, the more each one does."""
    return 100 if size.tokens < LARGE else 90


def burn_in(size: CorpusSize) -> int | None:
    """With the default sweeps. A large corpus needs the sampler's whole staged start, which lasts 2/5 of this."""
    return None if size.tokens < LARGE else 50


def unaligned_topics(size: CorpusSize, method: str) -> list[int]:
    """Unrelated texts share few topics, so each needs room for its own. EM's time and memory grow with K."""
    if method == "pclsa":
        return [min(num_topics(size)[-1], 400)]
    return [k * (5 if size.tokens >= _SMALL else 1) for k in num_topics(size)]


def alpha(size: CorpusSize, num_topics: int) -> float:
    """The symmetric prior on θ: 50/K, or less where that would drown the words of a short document."""
    return min(FULL_LENGTH, size.tokens / size.documents) / TOKENS_PER_PRIOR / num_topics


def inference_factor(size: CorpusSize) -> int:
    """A new document's α over the sampler's. A large corpus's one member has no others to temper its θ."""
    return 1 if size.tokens < LARGE else 2


def entry_beta(size: CorpusSize) -> float:
    """β for topics over dictionary entries. Much text has many, whose priors together must not outweigh a topic."""
    return min(max(400 / size.tokens, 0.001), 0.2)


def min_documents(size: CorpusSize) -> int:
    """A word in fewer documents than this says too little about its topics to be modelled."""
    return 1 if size.tokens < _SMALL else 2 if size.tokens < 20_000_000 else 5


def max_document_share(size: CorpusSize) -> float:
    """A word in more than this share of documents belongs to no topic."""
    return 1.0 if size.documents < FEW_DOCUMENTS else 0.5
