"""Word-to-word probabilities: aligned, induced from topics, imported, or guessed from spelling."""

from clir_topics.lexicon.cognates import Cognates
from clir_topics.lexicon.dictionary import Dictionary
from clir_topics.lexicon.induced import INDUCED_METHODS, InducedLexicon
from clir_topics.lexicon.table import Lexicon, TableLexicon, Weights

__all__ = ["INDUCED_METHODS", "Cognates", "Dictionary", "InducedLexicon", "Lexicon", "TableLexicon", "Weights"]
