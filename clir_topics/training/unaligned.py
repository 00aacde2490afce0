"""Text that has no counterparts, made into a corpus of its own or joined to an aligned one."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from clir_topics.corpus import AlignedCorpus, Sources, Vocabulary, source_pairs
from clir_topics.errors import InputError
from clir_topics.lucene import AnalyzerSpec
from clir_topics.tokens import Tokens


def read_apart(sources: Sources, analyzers: Iterable[AnalyzerSpec], **reading: Any) -> list[AlignedCorpus]:
    """Each source as a corpus of one language, whatever its ids. Any of them may be a Lucene index."""
    analyzers = list(analyzers)
    corpora = [AlignedCorpus.read([source], analyzers=analyzers, **reading) for source in source_pairs(sources)]
    return [side for corpus in corpora for side in taken_apart(corpus)]


def taken_apart(corpus: AlignedCorpus) -> list[AlignedCorpus]:
    """Each language's documents, without their ties to the others'."""
    sides = []
    for code, tokens in corpus.tokens.items():
        rows = np.flatnonzero(tokens.lengths)
        sides.append(
            AlignedCorpus(
                [corpus.ids[row] for row in rows.tolist()],
                {code: corpus.analyzers[code]},
                {code: corpus.vocabularies[code]},
                {code: tokens.take(rows)},
                parts=None if corpus.parts is None else corpus.parts[rows],
            )
        )
    return sides


def joined(corpora: Sequence[AlignedCorpus]) -> AlignedCorpus:
    """The corpora one after another, over one vocabulary for each language."""
    if len(corpora) == 1:
        return corpora[0]
    analyzers: dict[str, AnalyzerSpec] = {}
    for corpus in corpora:
        for code, spec in corpus.analyzers.items():
            if analyzers.setdefault(code, spec) != spec:
                raise InputError(f"the {code} texts were read with different analyzers; use one for all")
    vocabularies, tokens = {}, {}
    for code in analyzers:
        spellings: dict[str, str] = {}
        for vocabulary in (corpus.vocabularies[code] for corpus in corpora if code in corpus.tokens):
            for term, spelling in zip(vocabulary.terms, vocabulary.spellings, strict=True):
                spellings.setdefault(term, spelling)
        ids = {term: number for number, term in enumerate(spellings)}
        tokens[code] = Tokens.concatenate([_renumbered(corpus, code, ids) for corpus in corpora])
        vocabularies[code] = Vocabulary.of(tokens[code], list(spellings), list(spellings.values()))
    parts = [corpus_numbers(corpus) for corpus in corpora]
    firsts = np.cumsum([0, *(own.max() + 1 for own in parts[:-1])])
    return AlignedCorpus(
        [f"{number}:{docid}" for number, corpus in enumerate(corpora, 1) for docid in corpus.ids],
        analyzers,
        vocabularies,
        tokens,
        parts=np.concatenate([first + own for first, own in zip(firsts, parts, strict=True)]),
    )


def corpus_numbers(corpus: AlignedCorpus) -> np.ndarray:
    """For each row, the number of the corpus that it came from."""
    return np.zeros(len(corpus), np.int64) if corpus.parts is None else corpus.parts


def _renumbered(corpus: AlignedCorpus, language: str, ids: dict[str, int]) -> Tokens:
    if language not in corpus.tokens:
        return Tokens(np.empty(0, np.int32), np.zeros(len(corpus) + 1, np.int64))
    numbers = np.array([ids[term] for term in corpus.vocabularies[language].terms], np.int32)
    return Tokens(numbers[corpus.tokens[language].ids], corpus.tokens[language].offsets)
