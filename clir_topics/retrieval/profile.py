"""What a collection is like, as far as a scorer's defaults depend on it. No judgment or query enters."""

from dataclasses import dataclass

import numpy as np

from clir_topics.retrieval.collection import Collection

_SAMPLE = 50_000


@dataclass(frozen=True)
class Profile:
    """The defaults are those of a usual collection."""

    mean_length: float = 200
    has_topics: bool = True
    has_own_topics: bool = False
    is_monolingual: bool = False
    unevenness: float = 0
    """By how many times their mean the standard deviation of the documents' lengths exceeds it, up to 1."""

    @classmethod
    def of(cls, collection: Collection, language: str) -> "Profile":
        model = collection.indexes[0].model
        has_topics = bool(model and language in model.languages and model.members and model.members[0].is_probabilistic)
        lengths = np.concatenate([index.lengths[:: len(collection) // _SAMPLE + 1] for index in collection.indexes])
        # A few giants must not decide.
        lengths = np.minimum(lengths, np.quantile(lengths, 0.998))
        has_own = all(index.own_topics for index in collection.indexes)
        unevenness = float(np.clip(lengths.std() / (lengths.mean() or 1) - 1, 0, 1))
        is_monolingual = all(index.language == language for index in collection.indexes)
        return cls(collection.mean_length, has_topics, has_own, is_monolingual, unevenness)
