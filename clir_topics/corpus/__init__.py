"""Training text as term ids: vocabularies, and documents aligned across languages."""

from clir_topics.corpus.aligned import AlignedCorpus, Sources, source_pairs
from clir_topics.corpus.vocabulary import Vocabulary

__all__ = ["AlignedCorpus", "Sources", "Vocabulary", "source_pairs"]
