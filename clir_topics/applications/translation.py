"""A model's lexicons in real words: a word's translations, or the whole table as a file."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clir_topics.formats import DictionaryEntry, write_dictionary
from clir_topics.lexicon import Dictionary, Lexicon, Weights
from clir_topics.lexicon.dictionary import Side, open_dictionary
from clir_topics.lexicon.name_pairs import name_pairs
from clir_topics.lexicon.psq import psq_entries
from clir_topics.lexicon.spelling_units import learn_units
from clir_topics.lexicon.transliteration import free_spellings
from clir_topics.lexicon.unspaced import unspaced_letters
from clir_topics.lucene import Analyzer
from clir_topics.normalization import normalize
from clir_topics.progress import progress_bar
from clir_topics.storage.guard import StrPath, check_outputs
from clir_topics.training import Model
from clir_topics.training.lexicons import model_lexicon, pair_lexicon

_TOPIC_WORDS = 5


class TopicalTranslation(NamedTuple):
    """A translation's probability in the topic where it is commonest, and that topic's first words."""

    translation: str
    probability: float
    topic: int
    topic_words: list[str]


class Translator:
    """P(target word | source word) by one `method`, averaged with a `dictionary` file where both know a word.

    With `source` equal to `target`, the translations are associated words.
    """

    def __init__(
        self,
        model: Model,
        source: str,
        target: str,
        method: str | None = None,
        dictionary: StrPath | None = None,
        encoding: str | None = None,
    ) -> None:
        self._source, self._target = model.language(source), model.language(target)
        self._model, self._method, self._inputs = model, method, [dictionary]
        self._lexicon: Lexicon = model_lexicon(model, source, target, method)
        self._dictionary = None
        if dictionary is not None:
            own, other = (
                Side.of(model.analyzers[code], model.vocabularies[code]) for code in (self._source, self._target)
            )
            self._dictionary = Dictionary(open_dictionary(dictionary, own, [other], encoding)[1], own, other)

    def translate(self, text: str, top: int = 10) -> dict[str, list[tuple[str, float]]]:
        """For each word of `text`, its likeliest translations. Stop words are left out, and unknown ones have none."""
        tokens = Analyzer(self._model.analyzers[self._source]).tokens(text)
        found = {text[start:end]: self._translations(term, text[start:end])[:top] for term, start, end in tokens}
        phrase = " ".join(token.term for token in tokens)
        if self._dictionary and len(tokens) > 1 and (whole := self._dictionary.translations(phrase)).size:
            words = self._dictionary.words
            found[text] = [(words[i], float(p)) for i, p in zip(*whole.top(top), strict=True)]
        return found

    def transliterate(self, name: str, top: int = 10) -> list[tuple[str, float]]:
        """A name's likeliest spellings in the target language, as the model and the dictionary spell other names."""
        return free_spellings(normalize(name).lower(), self._units)[:top]

    def by_topic(self, word: str, top: int = 10) -> list[TopicalTranslation]:
        """How a word's translation depends on the topic, under the last member of a `bitam` or `jointlda` model."""
        model, source = self._model, self._source
        lexicon = pair_lexicon(model, source, self._target)
        terms = Analyzer(model.analyzers[source]).columns([word]).terms
        if not terms:
            return []
        (partners, counts), (_, tables) = lexicon.counts(terms[0], -1), lexicon.tables(terms[0], -1)
        words, modelled = (
            model.members[-1].word_topic[model.side(source)],
            np.flatnonzero(model.topic_rows[source] >= 0),
        )
        found = []
        for partner in np.argsort(-counts.sum(axis=1), kind="stable")[:top]:
            topic = int(counts[partner].argmax())
            first = Weights.row(words[:, [topic]].T.tocsr(), 0).top(_TOPIC_WORDS).ids
            spellings = [model.vocabularies[source].spellings[each] for each in modelled[first]]
            found.append(
                TopicalTranslation(lexicon.words[partners[partner]], float(tables[partner, topic]), topic, spellings)
            )
        return found

    def entries(self, top: int | None = None) -> Iterator[DictionaryEntry]:
        """The table for every word of the model's source vocabulary, in alphabetical order."""
        vocabulary = self._model.vocabularies[self._source]
        with progress_bar("Translating", "words", len(vocabulary)) as bar:
            for word, term in sorted(zip(vocabulary.spellings, vocabulary.terms, strict=True)):
                for translation, probability in self._translations(term, word)[:top]:
                    yield DictionaryEntry(word, translation, float(f"{probability:.5g}"))
                bar.update()

    def export(self, path: StrPath, top: int | None = None) -> None:
        """Write TSV or, if `path` ends in `.json` or `.json.gz`, a PSQ table."""
        check_outputs([path], self._inputs)
        entries = self.entries(top)
        if str(path).lower().endswith((".json", ".json.gz")):
            vocabulary = self._model.vocabularies[self._source]
            entries = psq_entries(entries, dict(zip(vocabulary.spellings, vocabulary.counts.tolist(), strict=True)))
        write_dictionary(path, entries)

    @cached_property
    def _units(self) -> dict[tuple[str, str], float]:
        model, dictionaries = self._model, [self._dictionary] if self._dictionary else []
        letters = "".join(model.vocabularies[self._target].terms)
        unspaced = unspaced_letters(Analyzer(model.analyzers[self._target]), letters)
        return learn_units(name_pairs(dictionaries, model, (self._source, self._target), unspaced, stems=False))

    def _translations(self, term: str, word: str) -> list[tuple[str, float]]:
        sources = [(self._lexicon, self._lexicon.translations(word if self._method == "cognates" else term))]
        if self._dictionary:
            sources.append((self._dictionary, self._dictionary.translations(term)))
        sources = [(lexicon, weights) for lexicon, weights in sources if weights.size]
        merged: Counter[str] = Counter()
        for lexicon, (ids, values) in sources:
            for i, probability in zip(ids.tolist(), values.tolist(), strict=True):
                merged[lexicon.words[i]] += probability / len(sources)
        return list(merged.most_common())
