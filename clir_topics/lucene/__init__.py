"""The only code that touches Java: the JVM, analyzers, and Lucene indexes."""

from clir_topics.lucene.analyzer import Analyzer, Token
from clir_topics.lucene.encoder import TermEncoder
from clir_topics.lucene.jvm import start_jvm
from clir_topics.lucene.languages import LANGUAGES, AnalyzerSpec

__all__ = ["LANGUAGES", "Analyzer", "AnalyzerSpec", "TermEncoder", "Token", "start_jvm"]
