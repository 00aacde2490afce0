"""The only code that touches Java: the JVM, analyzers, and Lucene indexes."""

from typing import TYPE_CHECKING

from clir_topics.lazy import lazy_names

if TYPE_CHECKING:
    from clir_topics.lucene.analyzer import Analyzer, Token
    from clir_topics.lucene.background import in_background
    from clir_topics.lucene.encoder import TermEncoder
    from clir_topics.lucene.jvm import start_jvm
    from clir_topics.lucene.languages import LANGUAGES, AnalyzerSpec
    from clir_topics.lucene.postings import Postings
    from clir_topics.lucene.prebuilt import find_index, prebuilt_index
    from clir_topics.lucene.ranking import Similarity
    from clir_topics.lucene.reader import LuceneIndex, is_lucene_index
    from clir_topics.lucene.rm3 import rm3_weights
    from clir_topics.lucene.writer import LuceneWriter

__all__ = [
    "LANGUAGES",
    "Analyzer",
    "AnalyzerSpec",
    "LuceneIndex",
    "LuceneWriter",
    "Postings",
    "Similarity",
    "TermEncoder",
    "Token",
    "find_index",
    "in_background",
    "is_lucene_index",
    "prebuilt_index",
    "rm3_weights",
    "start_jvm",
]

# Java may have to start before numpy and scipy load.
_MODULES = {
    "Analyzer": "analyzer",
    "AnalyzerSpec": "languages",
    "LANGUAGES": "languages",
    "LuceneIndex": "reader",
    "LuceneWriter": "writer",
    "Postings": "postings",
    "Similarity": "ranking",
    "TermEncoder": "encoder",
    "Token": "analyzer",
    "find_index": "prebuilt",
    "is_lucene_index": "reader",
    "prebuilt_index": "prebuilt",
    "rm3_weights": "rm3",
    "in_background": "background",
    "start_jvm": "jvm",
}
__getattr__ = lazy_names(__name__, _MODULES)
