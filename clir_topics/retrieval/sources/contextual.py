"""The aligned table, shifted towards the translations that suit the query's topics. It needs a `bitam` model."""

import numpy as np

from clir_topics.errors import InputError
from clir_topics.lexicon import Weights
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.aligned import Aligned
from clir_topics.retrieval.sources.base import Source
from clir_topics.training.lexicons import pair_lexicon


class Contextual(Source):
    name = "contextual"
    serves_one_language = False

    def __init__(self, pair: Pair) -> None:
        super().__init__(pair)
        if not (pair.model and pair.model.settings["method"] == "bitam") or pair.is_monolingual:
            raise InputError("this needs a translation table for each topic; index with a model of --method bitam")
        self._lexicon = pair_lexicon(pair.model, self.language.code, self.index.language)

    def translations(self, term: QueryTerm) -> Weights:
        """P(q|t) · P(t | q, the query's other terms) / P(t|q)."""
        general = self._lexicon.translations(term.term).through(self.pair.model_to_index)
        suited = self._lexicon.in_context(term.term, term.context).through(self.pair.model_to_index)
        terms = self.pair.part(Aligned).said(term)
        _, places, own = np.intersect1d(terms.ids, general.ids, return_indices=True)
        factors = np.ones(terms.size)
        factors[places] = suited.values[own] / general.values[own]
        return terms.scaled(factors)
