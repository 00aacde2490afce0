"""Ranking documents for a query. `mixture` holds the formula, and `searcher` is the way in."""

from clir_topics.retrieval.runs import rerank_run, search_topics
from clir_topics.retrieval.searcher import Hit, TopicSearcher
from clir_topics.retrieval.settings import SCORERS, Settings

__all__ = ["SCORERS", "Hit", "Settings", "TopicSearcher", "rerank_run", "search_topics"]
