"""The translations that the user's dictionaries list."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy import sparse

from clir_topics.lexicon import Dictionary, Weights
from clir_topics.lexicon.table import NOTHING
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import Source


class Listed(Source):
    name = "dictionary"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        return self.of_words(dict.fromkeys(term.phrases, 1))

    def of_words(self, phrases: Mapping[str, float]) -> Weights:
        """The weighted sum over these entries, as the mean over the dictionaries that know any."""
        if not (phrases and self.to_index):
            return NOTHING
        found = [
            Weights.total(dictionary.likelihoods(own).scaled(weight) for own, weight in phrases.items()).through(table)
            for dictionary, table in zip(self.pair.dictionaries, self.to_index, strict=True)
        ]
        return Weights.total(found).scaled(1 / max(sum(one.size > 0 for one in found), 1))

    @cached_property
    def to_index(self) -> list[sparse.csr_array]:
        return list(map(self._shared_out, self.pair.dictionaries))

    def _shared_out(self, dictionary: Dictionary) -> sparse.csr_array:
        """Phrases by index terms. One of several words is shared out among them, most to the rarest."""
        phrases = dictionary.phrases
        owners = np.arange(len(phrases)).repeat([phrase.count(" ") + 1 for phrase in phrases])
        ids = self.index.vocabulary.find(" ".join(phrases).split(" "))
        whole = np.bincount(owners, ids < 0)[owners] == 0
        owners, ids = owners[whole], ids[whole]
        shares = 1 / self.index.term_counts[ids]
        shares /= np.bincount(owners, shares)[owners]
        return sparse.csr_array((shares, (owners, ids)), (len(phrases), len(self.index.vocabulary)))
