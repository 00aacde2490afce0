"""Queries in one language on one index: all that sources and scorers may draw on."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, groupby, islice, pairwise
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from clir_topics.index import TopicIndex
from clir_topics.lexicon import Cognates, Dictionary, Weights
from clir_topics.lexicon.psq import psq_form
from clir_topics.lexicon.unspaced import Unspaced, unspaced_letters
from clir_topics.retrieval.language import QueryLanguage
from clir_topics.retrieval.query import Query, QueryTerm, Reading, fields_of, read_terms

SELDOM = 25

Part = TypeVar("Part")


class Pair:
    """`words` is the model's vocabulary of the documents' language, or None if no model links the two languages."""

    def __init__(self, index: TopicIndex, language: QueryLanguage, dictionaries: Sequence[Dictionary] = ()) -> None:
        self.index, self.language, self.dictionaries = index, language, dictionaries
        self.is_monolingual = language.code == index.language
        self.model = index.model if language.vocabulary else None
        self.words = self.model.vocabularies[index.language] if self.model else None
        self._parts: dict[type, Any] = {}

    def part(self, kind: type[Part]) -> Part:
        """The one `kind(pair)`, so that sources can read each other and all settings share what was looked up."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)  # type: ignore[call-arg]
        return self._parts[kind]

    def read(self, queries: Sequence[Query]) -> list[Reading]:
        own, reader = self.language.side.analyzer, self.index.reader
        texts = [field for query in queries for field in fields_of(query.text)]
        fields = (self._with_runs(terms) for terms in self._with_phrases(read_terms(texts, own, reader)))
        if self.model and self.model.settings["method"] == "bitam":
            fields = ([term._replace(context=tuple(each.term for each in own)) for term in own] for own in fields)
        others = [field for query in queries for text in query.translations for field in fields_of(text)]
        translated = ([term._replace(is_translated=True) for term in own] for own in read_terms(others, reader, reader))
        return [
            Reading(
                list(islice(fields, len(fields_of(query.text)))),
                [list(islice(translated, len(fields_of(text)))) for text in query.translations],
            )
            for query in queries
        ]

    def weights(self, terms: Sequence[str], value: float = 1) -> Weights:
        """`value` for each of `terms` that the index has."""
        ids = self.index.vocabulary.find(terms)
        return Weights(ids := ids[ids >= 0], np.full(len(ids), float(value)))

    def seen(self, terms: np.ndarray) -> np.ndarray:
        """How often training saw each of the index's terms."""
        if self.words is None:
            return np.zeros(len(terms), np.int64)
        words = self.index.model_terms[terms]
        return self.words.counts[words] * (words >= 0)

    def spelled(self, terms: Weights) -> list[tuple[str, float]]:
        """Index terms with their weights, written as people write them where the model knows."""
        spellings = self.index.vocabulary.take(terms.ids)
        if self.words:
            for place, word in enumerate(self.index.model_terms[terms.ids].tolist()):
                spellings[place] = self.words.spellings[word] if word >= 0 else spellings[place]
        return list(zip(spellings, terms.values.tolist(), strict=True))

    def held(self, terms: Weights, row: int, most: int) -> list[tuple[str, float]]:
        """The heaviest of `terms` that a document has, `spelled`."""
        return self.spelled(terms.where(np.isin(terms.ids, self.index.forward.tokens(np.array([row])).ids)).top(most))

    @cached_property
    def size(self) -> int:
        """The tokens of the documents' language that training saw, or 1."""
        return int(self.words.counts.sum()) if self.words else 1

    @cached_property
    def model_to_index(self) -> sparse.csr_array:
        """The model's words by the index's terms: one for one, unless the index has another analyzer."""
        words = self.index.model_terms
        terms = np.flatnonzero(words >= 0)
        return sparse.csr_array((np.ones(len(terms)), (words[terms], terms)), (len(self.words or ()), len(words)))

    @cached_property
    def spellings(self) -> Cognates:
        """An index of `index.common_terms` by their letters."""
        return Cognates(self.index.common_terms[1])

    @cached_property
    def unspaced(self) -> Unspaced:
        """The letters that `index.common_terms` holds in overlapping pairs, for want of spaces."""
        return Unspaced(self.index.common_terms[1], self.index.reader)

    def is_rare(self, term: QueryTerm) -> bool:
        """Whether training saw the term too seldom to know it well."""
        return self.language.seen(term.term) < SELDOM

    def is_new(self, term: QueryTerm) -> bool:
        """Whether it is rare, and no dictionary lists it."""
        return not term.phrases and self.is_rare(term)

    def _with_runs(self, terms: list[QueryTerm]) -> list[QueryTerm]:
        """Mark the new terms that are overlapping pairs of letters."""
        paired = [term.word for term in terms if len(term.word) == 2 and not term.word.isascii()]
        if self.is_monolingual or not paired:
            return terms
        letters, marked = unspaced_letters(self.language.side.analyzer, "".join(paired)), []
        for is_run, group in groupby(terms, lambda term: term.word[0] in letters and self.is_new(term)):
            own = list(group)
            run = "".join(
                word[1:] if before[-1] == word[0] else f" {word}"
                for before, word in pairwise([" ", *(term.word for term in own)])
            )
            marked += [term._replace(run=run) for term in own] if is_run else own
        return marked

    def _with_phrases(self, read: list[list[QueryTerm]]) -> list[list[QueryTerm]]:
        """Mark the terms that are a dictionary entry, or part of one."""
        forms = [[[term.term for term in terms] for terms in read]]
        if any(dictionary.is_bare for dictionary in self.dictionaries):
            words = [psq_form(term.word) for term in chain(*read)]
            bare = (tokens[0].term if tokens else "" for tokens in self.language.side.analyzer.tokens_of(words))
            forms.append([list(islice(bare, len(terms))) for terms in read])
        for dictionary in self.dictionaries:
            for terms, plain in zip(read, forms[dictionary.is_bare], strict=True):
                for stretch, phrase in dictionary.matches(plain):
                    for place in stretch:
                        if phrase not in terms[place].phrases:
                            terms[place] = terms[place]._replace(phrases=(*terms[place].phrases, phrase))
        return read
