"""Translations read off the model's topics."""

from functools import cached_property

from clir_topics.lexicon import Lexicon, Weights
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import Source
from clir_topics.training.lexicons import induced_method, model_lexicon


class Induced(Source):
    name = "induced"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        if self._lexicon is None:
            return Weights.of()
        return self._lexicon.translations(term.term).through(self.pair.model_to_index)

    @cached_property
    def _lexicon(self) -> Lexicon | None:
        model = self.pair.model
        if model is None or not model.members:
            return None
        return model_lexicon(model, self.language.code, self.index.language, induced_method(model))
