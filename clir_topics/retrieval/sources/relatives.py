"""The translations of words like the query word: "author" for "authorship", "tag" and "set" for "tagsets"."""

from functools import cached_property
from itertools import chain

from clir_topics.lexicon import Weights
from clir_topics.lexicon.relatives import Relatives
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.aligned import Aligned
from clir_topics.retrieval.sources.base import MAIN, MOST_GUESSES, Source
from clir_topics.retrieval.sources.listed import Listed


class WordRelatives(Source):
    name = "relatives"
    serves_one_language = False

    def translations(self, term: QueryTerm) -> Weights:
        """Only a word that training saw seldom is taken apart."""
        known = self._known
        found = [known.alike({term.term: 1}).top(MAIN)]
        if self.pair.is_rare(term):
            found += [known.parts(term.word), known.parts(term.term)]
        words = {known.words[place]: value for own in found for place, value in zip(*own, strict=True)}
        words.pop(term.term, None)
        return Weights.total([self.pair.part(Aligned).of_words(words), self.pair.part(Listed).of_words(words)]).top(
            MOST_GUESSES
        )

    @cached_property
    def _known(self) -> Relatives:
        learned = self.language.vocabulary.terms if self.language.vocabulary else ()
        listed = (phrase for dictionary in self.pair.dictionaries for phrase in dictionary.sources if " " not in phrase)
        return Relatives(sorted(dict.fromkeys(chain(learned, listed))))
