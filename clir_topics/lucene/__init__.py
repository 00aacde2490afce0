"""The only code that touches Java: the JVM, analyzers, and Lucene indexes."""

from clir_topics.lucene.analyzer import Analyzer, Token
from clir_topics.lucene.background import start_in_background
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
    "is_lucene_index",
    "prebuilt_index",
    "rm3_weights",
    "start_in_background",
    "start_jvm",
]
