"""The pairs of words that a transliteration is learned from: a bounded sample, with the likeliest names first."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Protocol

import numpy as np
from scipy import sparse

from clir_topics.corpus import Vocabulary
from clir_topics.lexicon.dictionary import Dictionary
from clir_topics.lexicon.table import Weights
from clir_topics.lexicon.transliteration import is_spellable

MOST_PAIRS = 8000
_LINKS = 6


class Learned(Protocol):
    """The part of a model that translates."""

    @property
    def vocabularies(self) -> Mapping[str, Vocabulary]: ...

    @property
    def lexicons(self) -> Mapping[tuple[str, str], sparse.csr_array]: ...


def name_pairs(
    dictionaries: Sequence[Dictionary],
    model: Learned | None,
    way: tuple[str, str],
    unspaced: Collection[str],
    stems: bool = True,
) -> list[tuple[str, str]]:
    """Words of the language `way[0]`, each with a term or word of `way[1]`, or a run of its `unspaced` letters."""
    names, others = ([_listed(one, capitals, stems) for one in dictionaries] for capitals in (True, False))
    learned = _learned(model, way, unspaced, stems) if model and way in model.lexicons else ()
    usable = (pair for pair in chain(*names, learned, *others) if all(map(is_spellable, pair)))
    return list(dict.fromkeys(islice(usable, MOST_PAIRS)))


def _listed(dictionary: Dictionary, capitals: bool, stems: bool) -> Iterator[tuple[str, str]]:
    """The entries that have a capital on either side, or the others, shuffled. Unlikely translations are left out."""
    table = dictionary.table
    sources, targets = (np.char.isupper(np.array(words, "U1")) for words in (table.sources, table.targets))
    entries = np.flatnonzero((sources[table.rows] | targets[table.columns]) == capitals)
    entries = entries[~(table.weights[entries] < 0.3)]
    entries = np.random.default_rng(0).choice(entries, min(len(entries), 4 * MOST_PAIRS), replace=False)
    for row, column in zip(table.rows[entries].tolist(), table.columns[entries].tolist(), strict=True):
        term = dictionary.phrases[dictionary.columns[column]]
        yield table.sources[row].lower(), term if stems and " " not in term else table.targets[column].lower()


def _learned(model: Learned, way: tuple[str, str], unspaced: Collection[str], stems: bool) -> Iterator[tuple[str, str]]:
    """Words and their best translations, first those on which both directions agree. Overlapping terms are joined."""
    table = model.lexicons[way].multiply(model.lexicons[way[::-1]].T).tocsr()
    source, target = (model.vocabularies[code] for code in way)
    words, terms = source.spellings, target.terms if stems else target.spellings
    rows = np.flatnonzero(np.diff(table.indptr))
    for row in rows[Weights.ranked(np.maximum.reduceat(table.data, table.indptr[rows]), MOST_PAIRS)].tolist():
        own = slice(table.indptr[row], table.indptr[row + 1])
        word, *others = (terms[i] for i in table.indices[own][(-table.data[own]).argsort()[:_LINKS]].tolist())
        for other in others * 2 if word[0] in unspaced else ():
            if other not in word and other[0] == word[-1]:
                word += other[1:]
            elif other not in word and other[-1] == word[0]:
                word = other[:-1] + word
        yield words[row].lower(), word.lower()
