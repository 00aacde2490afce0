"""How much each word of a query counts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from clir_topics.index import TopicIndex
from clir_topics.lexicon import Weights
from clir_topics.retrieval.parameters import FACTORS, Parameters, Share, Tried, Weight
from clir_topics.retrieval.query import QueryTerm, Reading

# Lucene's analyzers drop such words in other languages. For English they keep all but 33.
_FUNCTION_WORDS = """
    about above after again against all also am among any because been before being below between both can could did do
    does doing down during each few from further had has have having he her here hers herself him himself his how i its
    itself many me more most much must my nor off once only other our out over own same she should so some than them
    themselves those through too under until up very we were what when where which while who whom whose why would you
    your
"""
ENGLISH_FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


@dataclass(frozen=True)
class Weighing(Parameters):
    burstiness: Annotated[Share, Tried(among=(0, 1))] = 0
    """How much more a query term counts if its translations tend to recur within a document."""
    function_words: Share = 1
    """The weight of words such as "which" and "did"."""
    repeats: Share = 1
    """A word that a field has n times counts n to this power."""
    description: Annotated[Weight, Tried(times=FACTORS)] = 1
    """The weight of each field of a topic against the one before it."""
    translated: Annotated[Weight, Tried(times=FACTORS)] = 0
    """The weight of translations of the whole query, against the query itself."""

    def weights(self, reading: Reading, language: str, bursts: Callable[[QueryTerm], float]) -> dict[QueryTerm, float]:
        """Each term's weight, heaviest first. `bursts` gives a term's `burstiness`."""
        counts: dict[QueryTerm, float] = defaultdict(float)
        self._count(reading.fields, 1, counts)
        for fields in reading.translations:
            self._count(fields, self.translated / len(reading.translations), counts)
        for term in counts:
            if is_function_word(term, language):
                counts[term] *= self.function_words
        weights = {term: count * bursts(term) ** self.burstiness for term, count in counts.items() if count}
        scale = sum(counts.values()) / (sum(weights.values()) or 1)
        return {term: weights[term] * scale for term in sorted(weights, key=weights.__getitem__, reverse=True)}

    def _count(self, fields: Sequence[list[QueryTerm]], weight: float, counts: dict[QueryTerm, float]) -> None:
        for field in filter(None, fields):
            for term, count in Counter(field).items():
                counts[term] += weight * count**self.repeats
            weight *= self.description


def is_function_word(term: QueryTerm, language: str) -> bool:
    return language == "en" and term.word in ENGLISH_FUNCTION_WORDS and not term.is_acronym


def burstiness(index: TopicIndex, translations: Weights) -> float:
    """How many times fewer documents hold a query term's translations than would if their tokens fell at random.

    Words that say what a document is about come in bursts.
    """
    shares = translations.values * index.term_counts[translations.ids]
    return float(np.exp(shares @ log_bursts(index, translations.ids) / (shares.sum() or 1)))


def log_bursts(index: TopicIndex, terms: np.ndarray) -> np.ndarray:
    """For each of the index's terms. Two made-up documents steady the figure for rare ones."""
    at_random = -len(index) * np.expm1(-index.term_counts[terms] / len(index))
    return np.log((at_random + 2) / (index.document_counts[terms] + 2))
