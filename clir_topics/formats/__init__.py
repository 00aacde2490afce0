"""Documents, topics, qrels, runs and dictionaries, to and from files."""

from clir_topics.formats.dictionaries import DictionaryTable, read_dictionary, read_dictionary_table, write_dictionary
from clir_topics.formats.documents import read_documents
from clir_topics.formats.ids import clef_form
from clir_topics.formats.qrels import read_qrels
from clir_topics.formats.records import DictionaryEntry, Document
from clir_topics.formats.runs import read_run, trec_order, write_run
from clir_topics.formats.tables import write_table
from clir_topics.formats.topics import read_topic_fields, read_topics, topic_sources
from clir_topics.formats.training import read_training

__all__ = [
    "DictionaryEntry",
    "DictionaryTable",
    "Document",
    "clef_form",
    "read_dictionary",
    "read_dictionary_table",
    "read_documents",
    "read_qrels",
    "read_run",
    "read_topic_fields",
    "read_topics",
    "read_training",
    "topic_sources",
    "trec_order",
    "write_dictionary",
    "write_run",
    "write_table",
]
