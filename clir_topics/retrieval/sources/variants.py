"""Other forms of a translation, which the documents' stemmer left apart: "définitoire" beside "définition"."""

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.aligned import Aligned
from clir_topics.retrieval.sources.base import Source
from clir_topics.retrieval.sources.listed import Listed

# What resembles a shorter term, or a pair of unspaced letters, is another word.
SHORTEST = 4


class Variants(Source):
    name = "variants"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        """Terms spelled like one of the two main translations."""
        index, known = self.index, Weights.total(self.pair.part(kind).believed(term) for kind in (Aligned, Listed))
        main = known.where(Weights.ranked(known.values * np.sqrt(index.term_counts[known.ids]), 2))
        found = []
        for own, weight in zip(*main, strict=True):
            if len(spelling := index.vocabulary[own]) < SHORTEST:
                continue
            places, likeness = self.pair.spellings.alike(spelling)
            ids = index.common_terms[0][places]
            found.append(Weights(ids, likeness * min(weight, 1)).where(ids != own))
        return Weights.total(found)
