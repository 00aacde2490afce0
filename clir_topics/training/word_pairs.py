"""Which words of two languages may translate each other, going by dictionaries and by spelling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from anyascii import anyascii
from scipy import sparse

from clir_topics.corpus import Vocabulary
from clir_topics.lexicon import Cognates
from clir_topics.lexicon.dictionary import Side, open_dictionary
from clir_topics.lucene import Analyzer, AnalyzerSpec, TermEncoder
from clir_topics.storage.guard import StrPath
from clir_topics.tokens import Tokens
from clir_topics.training.members import Lexicons

# An entry of several words pairs each with each, and all those pairs together weigh this much.
PHRASE_WEIGHT = 0.3
COGNATES = 3
# The weight of a word as its own translation, where the other language is known to have it, and where not.
SHARED_WEIGHT, BORROWED_WEIGHT = 0.5, 0.05


@dataclass(frozen=True)
class WordPairs:
    """`weights` is the first language's words by the second's.

    The `vocabularies` begin as the given ones do, and go on with the unseen words that a seen one is paired with.
    """

    vocabularies: dict[str, Vocabulary]
    weights: sparse.csr_array

    @classmethod
    def find(
        cls,
        analyzers: Mapping[str, AnalyzerSpec],
        vocabularies: Mapping[str, Vocabulary],
        dictionaries: Sequence[StrPath],
        encoding: str | None = None,
        whole: bool = False,
    ) -> "WordPairs":
        """Unless the `whole` of each dictionary is wanted, a pair of two unseen words is left out."""
        first, second = (Side.of(analyzers[code], words) for code, words in vocabularies.items())
        tables = [open_dictionary(path, first, [second], encoding)[1] for path in dictionaries]
        entries = [entry for table in tables for entry in table.entries()]
        # Each word is also read as it is by the other language's analyzer, as names and numbers would be.
        own = [vocabulary.spellings for vocabulary in vocabularies.values()]
        texts = [
            ([entry.source for entry in entries], [*own[0], *map(anyascii, own[1])]),
            ([entry.target for entry in entries], [*map(anyascii, own[0]), *own[1]]),
        ]
        sides = [
            _Side(analyzers[code], vocabularies[code], *side) for code, side in zip(vocabularies, texts, strict=True)
        ]
        given = [1 if entry.probability is None else entry.probability for entry in entries]
        borrowed = sides[0].is_borrowed | sides[1].is_borrowed
        weights = np.append(given, np.where(borrowed, BORROWED_WEIGHT, SHARED_WEIGHT)[len(given) :])
        pairs = np.maximum(sides[0].counts.sum(axis=1) * sides[1].counts.sum(axis=1), 1)
        weights *= np.where(pairs > 1, PHRASE_WEIGHT / pairs, 1)
        found = sparse.csr_array(sides[0].counts.T @ sparse.diags_array(weights) @ sides[1].counts)
        found = found + _cognates(*sides).maximum(_cognates(*sides[::-1]).T)

        cells = found.tocoo()
        useful = whole | (cells.row < sides[0].known) | (cells.col < sides[1].known)
        kept = [
            np.union1d(np.arange(side.known), words[useful]) for side, words in zip(sides, cells.coords, strict=True)
        ]
        extended = {code: side.vocabulary(words) for code, side, words in zip(vocabularies, sides, kept, strict=True)}
        return cls(extended, found[kept[0]][:, kept[1]].sorted_indices())

    def fill(self, lexicons: Lexicons) -> Lexicons:
        """Both directions' lexicons, with what each row lacks of 1 shared among the word's pairs."""
        first, second = self.vocabularies
        filled = {}
        for (source, target), weights in ((first, second), self.weights), ((second, first), self.weights.T):
            learned = sparse.csr_array(lexicons.get((source, target), weights.shape), dtype=np.float32, copy=True)
            learned.resize(weights.shape)
            # Of two translations, the commoner word is the likelier.
            guesses = weights @ sparse.diags_array(np.sqrt(self.vocabularies[target].counts + 1))
            lacking = np.maximum(1 - learned.sum(axis=1), 0) * np.minimum(weights.sum(axis=1), 1)
            table = learned + sparse.diags_array(lacking / np.maximum(guesses.sum(axis=1), 1e-30)) @ guesses
            filled[source, target] = sparse.csr_array(table, dtype=np.float32).sorted_indices()
        return filled


class _Side:
    """Texts of one language, as `counts` of the `known` terms of a vocabulary and of further ones.

    The first `attested` terms are the vocabulary's and the `listed` texts'. A text `is_borrowed` if it has any other.
    """

    def __init__(
        self, analyzer: AnalyzerSpec, vocabulary: Vocabulary, listed: Sequence[str], copied: Sequence[str]
    ) -> None:
        encoder = TermEncoder(Analyzer(analyzer))
        tokens, listed_terms = encoder.encode(listed), len(encoder.terms)
        tokens = Tokens.concatenate([tokens, encoder.encode(copied)])
        ids, self.known, self._given = vocabulary.ids(encoder.terms), len(vocabulary), vocabulary
        new, spellings = np.flatnonzero(ids < 0), encoder.spellings()
        ids[new] = self.known + np.arange(len(new))
        self.terms = [*vocabulary.terms, *(encoder.terms[term] for term in new)]
        self._spellings = [*vocabulary.spellings, *(spellings[term] for term in new)]
        self.counts = Tokens(ids[tokens.ids], tokens.offsets).counts(len(self.terms)).sign()
        self.attested = self.known + np.count_nonzero(new < listed_terms)
        self.is_borrowed = self.counts[:, self.attested :].sum(axis=1) > 0

    def vocabulary(self, words: np.ndarray) -> Vocabulary:
        counts = (
            np.pad(own, (0, len(words) - self.known)) for own in (self._given.counts, self._given.document_counts)
        )
        return Vocabulary([self.terms[word] for word in words], [self._spellings[word] for word in words], *counts)


def _cognates(source: _Side, target: _Side) -> sparse.csr_array:
    """For each seen term of `source`, the few of `target` that are spelled most like it."""
    index = Cognates(target.terms[: target.attested])
    found = [index.alike(term).top(COGNATES) for term in source.terms[: source.known]]
    starts = np.cumsum([0, *(each.size for each in found), *[0] * (len(source.terms) - source.known)])
    ids, values = map(np.concatenate, zip(*found, strict=True))
    return sparse.csr_array((values, ids, starts), (len(source.terms), len(target.terms)))
