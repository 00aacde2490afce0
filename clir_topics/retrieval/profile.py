"""What a collection is like, as far as a scorer's defaults depend on it. No judgment or query enters."""

from dataclasses import dataclass

from clir_topics.retrieval.collection import Collection


@dataclass(frozen=True)
class Profile:
    """The defaults are those of a usual collection."""

    mean_length: float = 200
    has_topics: bool = True

    @classmethod
    def of(cls, collection: Collection, language: str) -> "Profile":
        model = collection.indexes[0].model
        has_topics = bool(model and language in model.languages and model.members and model.members[0].is_probabilistic)
        return cls(collection.mean_length, has_topics)
