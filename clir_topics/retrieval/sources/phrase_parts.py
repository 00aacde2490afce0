"""What a dictionary's longer entries say of a word: "data mining" as "fouille de données" hints at "mining"."""

from functools import cached_property

import numpy as np
from scipy import sparse

from clir_topics.lexicon import Weights
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import Source
from clir_topics.retrieval.sources.listed import Listed


class PhraseParts(Source):
    name = "phrases"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        """For each index term, the share of the listed translations holding it whose entry holds the query term."""
        pairs = zip(self.pair.dictionaries, self._shares, strict=True)
        return Weights.total(dictionary.within_phrases(term.term).through(shares) for dictionary, shares in pairs)

    @cached_property
    def _shares(self) -> list[sparse.csr_array]:
        """Each dictionary's target phrases by the index's terms, with each term shared evenly among its phrases."""
        return [
            sparse.csr_array((1 / np.bincount(own.indices)[own.indices], own.indices, own.indptr), own.shape)
            for own in self.pair.part(Listed).to_index
        ]
