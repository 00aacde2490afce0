"""How much each word of a query counts."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import Annotated

from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.parameters import FACTORS, Parameters, Share, Tried, Weight
from clir_topics.retrieval.query import QueryTerm, Reading


@dataclass(frozen=True)
class Weighing(Parameters):
    burstiness: Share = 0
    """How much more a query term counts if it tends to recur within a document."""

    translated: Annotated[Weight, Tried(times=FACTORS)] = 0
    """The weight of translations of the whole query, against the query itself."""

    def weights(self, reading: Reading, pair: Pair) -> dict[QueryTerm, float]:
        """Each term's count, shifted towards terms that recur within a document: those say what it is about."""
        counts = Counter(reading.terms)
        weights = {
            term: count * pair.language.burstiness(term.term) ** self.burstiness for term, count in counts.items()
        }
        scale = counts.total() / (sum(weights.values()) or 1)
        weights = {term: weight * scale for term, weight in weights.items()}
        for fields in reading.translations:
            for term in chain(*fields):
                weights[term] = weights.get(term, 0) + self.translated / len(reading.translations)
        return weights
