"""Texts as vectors that mean the same whatever their language."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import xxhash
from anyascii import anyascii
from scipy import sparse

from clir_topics.resources import map_threads
from clir_topics.training import Model

_LEAST_TRANSLATION = 0.02
_RUN_LETTERS = 4
# Runs of letters, and words that training never saw, match by spelling in one of this many columns.
_HASHED_COLUMNS = 2**17
_BATCH_TEXTS = 1000

logger = logging.getLogger(__name__)


class Vectors(NamedTuple):
    """Each document's features, at unit length if it has every kind. Either part may have no columns."""

    dense: np.ndarray
    rest: sparse.csr_array

    @classmethod
    def stack(cls, parts: Sequence["Vectors"]) -> "Vectors":
        return cls(np.vstack([part.dense for part in parts]), sparse.vstack([part.rest for part in parts], "csr"))


def count_known(model: Model, texts: Sequence[str], language: str) -> tuple[sparse.csr_array, list[str]]:
    """`Model.count_terms`, for texts of which the model can make something."""
    counts, terms = model.count_terms(texts, language)
    model.require_known(counts.sum(axis=0), terms, language)
    if empty := np.count_nonzero(np.diff(counts.indptr) == 0):
        logger.warning("%s %s documents are empty or all stop words.", f"{empty:,}", language)
    return counts, terms


class Features:
    """Some texts of one language, and the tables that take their terms to each kind of feature.

    `shares` gives the kinds that are wanted, and their parts of a vector's squared length:

        mixtures   √θ without its prior, under each member
        topics     the sum of √P(topic | term) over the terms, weighted by tf-idf, under each member
        words      tf-idf in each of the model's languages, translated through its lexicons
        letters    the terms' runs of four letters, weighted by tf-idf
    """

    def __init__(
        self, model: Model, texts: Sequence[str], language: str, shares: Mapping[str, float], threads: int | None
    ) -> None:
        counts, terms = count_known(model, texts, language)
        self.frequencies, self._shares, self._threads = counts.astype(np.float32), shares, threads
        self.frequencies.data = 1 + np.log(self.frequencies.data)
        language = model.language(language)
        vocabulary = model.vocabularies[language]
        ids = vocabulary.ids(terms)
        idf = sparse.diags_array(_idf(model, (ids >= 0) * vocabulary.document_counts[ids]))
        makers = {
            "mixtures": lambda: _mixtures(model, counts, terms, language, threads),
            "topics": lambda: [idf @ table for table in _topic_tables(model, terms, language)],
            "words": lambda: _word_tables(model, terms, ids, language),
            "letters": lambda: [idf @ _runs_of_letters(terms)],
        }
        self._tables = {kind: makers[kind]() for kind in shares}

    def __len__(self) -> int:
        return self.frequencies.shape[0]

    def batches(self) -> Iterator[slice]:
        return (slice(start, start + _BATCH_TEXTS) for start in range(0, len(self), _BATCH_TEXTS))

    def vectors(self, rows: slice) -> Vectors:
        frequencies = self.frequencies[rows]
        dense = [np.empty((frequencies.shape[0], 0), np.float32)]
        rest = [sparse.csr_array(dense[0])]
        for kind, tables in self._tables.items():
            for table in tables:
                block = table[rows] if kind == "mixtures" else frequencies @ table
                block = _scaled(block, self._shares[kind] / len(tables) / sum(self._shares.values()))
                if kind == "topics":
                    dense.append(block.toarray())
                else:
                    rest.append(block)
        return Vectors(np.hstack(dense), sparse.hstack(rest, "csr"))

    def all_vectors(self) -> list[Vectors]:
        return map_threads(self.vectors, self.batches(), self._threads)


def _mixtures(
    model: Model, counts: sparse.csr_array, terms: Sequence[str], language: str, threads: int | None
) -> list[sparse.csr_array]:
    weights = [each.weights for each in model.infer(counts, terms, language, threads=threads)]
    return [each.sqrt() for each in weights] if model.members[0].is_probabilistic else weights


def _idf(model: Model, documents: np.ndarray | int) -> np.ndarray:
    return np.log((model.settings["documents"] + 1) / np.maximum(documents, 1)).astype(np.float32)


def _topic_tables(model: Model, terms: Sequence[str], language: str) -> Iterator[sparse.csr_array]:
    """For each member, the terms' √P(topic | term), or LSA's loadings. Roots let a word's minor topics count."""
    rows = model.rows_of(terms, language)
    for topics in model.members:
        counts = topics.word_topic[model.side(language)]
        table = _one_hot(rows, counts.shape[0]) @ counts
        yield _scaled(table.sqrt() if topics.is_probabilistic else table, 1)


def _word_tables(model: Model, terms: Sequence[str], ids: np.ndarray, language: str) -> list[sparse.csr_array]:
    """For each of the model's languages, the terms by its words: the translation probability times idf."""
    spelled = np.array([xxhash.xxh32_intdigest(term.encode()) % _HASHED_COLUMNS for term in terms], np.int32)
    unseen = _idf(model, 0) * _one_hot(np.where(ids < 0, spelled, -1), _HASHED_COLUMNS)
    seen, tables = _one_hot(ids, len(model.vocabularies[language])), []
    for target, vocabulary in model.vocabularies.items():
        table = seen.copy() if target == language else seen @ model.lexicons[language, target]
        table.data *= (table.data >= _LEAST_TRANSLATION) * _idf(model, vocabulary.document_counts)[table.indices]
        table.eliminate_zeros()
        tables.append(sparse.hstack([table, unseen], "csr"))
    return tables


def _runs_of_letters(terms: Sequence[str]) -> sparse.csr_array:
    """Terms by the hashed runs of their romanised letters, by which names and cognates match without a lexicon."""
    padded = [f" {anyascii(term).lower()} ".encode() for term in terms]
    runs = [[word[at : at + _RUN_LETTERS] for at in range(max(len(word) - _RUN_LETTERS, 0) + 1)] for word in padded]
    columns = np.array([xxhash.xxh32_intdigest(run) % _HASHED_COLUMNS for own in runs for run in own], np.int32)
    starts = np.cumsum([0, *map(len, runs)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(terms), _HASHED_COLUMNS))


def _one_hot(columns: np.ndarray, width: int) -> sparse.csr_array:
    """Row i holds a 1 in `columns[i]`, or nothing where that is -1."""
    rows = np.flatnonzero(columns >= 0).astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns[rows])), (len(columns), width))


def _scaled(matrix: sparse.csr_array, squares: float) -> sparse.csr_array:
    """`matrix`, changed in place so that each row that is not empty has this squared length."""
    own = sparse.csr_array((np.square(matrix.data), matrix.indices, matrix.indptr), matrix.shape).sum(axis=1)
    matrix.data *= np.repeat(np.sqrt(squares / np.maximum(own, 1e-30), dtype=np.float32), np.diff(matrix.indptr))
    return matrix
