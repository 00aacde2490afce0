"""The auxiliary index, which holds each document's terms and perhaps its θ, and its tie to a Lucene index."""

from clir_topics.index.export import export_vectors
from clir_topics.index.topic_index import TopicIndex

__all__ = ["TopicIndex", "export_vectors"]
