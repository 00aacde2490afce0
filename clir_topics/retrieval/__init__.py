"""Ranking documents for a query. `presets` names the scorers, and `searcher` is the way in."""

from clir_topics.retrieval.presets import PRESETS
from clir_topics.retrieval.query import Query, QueryTerm
from clir_topics.retrieval.runs import explain_topic, rerank_run, search_topics
from clir_topics.retrieval.scorers.base import Hit
from clir_topics.retrieval.searcher import TopicSearcher
from clir_topics.retrieval.settings import SCORERS, Settings
from clir_topics.retrieval.sources.base import Source

__all__ = [
    "PRESETS",
    "SCORERS",
    "Hit",
    "Query",
    "QueryTerm",
    "Settings",
    "Source",
    "TopicSearcher",
    "explain_topic",
    "rerank_run",
    "search_topics",
]
