"""Which words the topic model sees, and the row that each has in it."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from clir_topics.corpus import AlignedCorpus
from clir_topics.errors import InputError


def choose_topic_rows(
    corpus: AlignedCorpus, min_documents: int, max_document_share: float, concatenate: bool
) -> dict[str, np.ndarray]:
    """For each language, vocabulary id -> row of `word_topic`, or -1 for a word too rare or too frequent.

    Concatenated languages share one vocabulary, in which equal terms share a row.
    """
    rows: dict[str, int] = {}
    topic_rows = {}
    for language, vocabulary in corpus.vocabularies.items():
        most = max_document_share * np.count_nonzero(corpus.tokens[language].lengths)
        kept = np.flatnonzero((vocabulary.document_counts >= min_documents) & (vocabulary.document_counts <= most))
        if not len(kept):
            raise InputError(
                f"every {language} word is too rare or too frequent to model; "
                "pass --min-documents 1 --max-document-share 1"
            )
        if not concatenate:
            rows = {}
        topic_rows[language] = np.full(len(vocabulary), -1, np.int32)
        topic_rows[language][kept] = [rows.setdefault(vocabulary.terms[word], len(rows)) for word in kept]
    return topic_rows


def training_counts(
    corpus: AlignedCorpus, topic_rows: Mapping[str, np.ndarray], concatenate: bool
) -> list[sparse.csr_array]:
    """What an estimator is fitted on: one matrix for each language, or their sum if concatenated."""
    widths = {language: int(rows.max()) + 1 for language, rows in topic_rows.items()}
    sides = [
        move_columns(corpus.counts(language), rows, max(widths.values()) if concatenate else widths[language])
        for language, rows in topic_rows.items()
    ]
    return [sum(sides[1:], sides[0])] if concatenate else sides


def move_columns(counts: sparse.csr_array, columns: np.ndarray, width: int) -> sparse.csr_array:
    """`counts` with column j added into column `columns[j]`, or dropped where that is -1."""
    moved = columns[counts.indices]
    data = counts.data.astype(np.int32)
    data[moved < 0] = 0
    result = sparse.csr_array(
        (data, np.maximum(moved, 0, out=moved), counts.indptr.copy()), shape=(counts.shape[0], width)
    )
    result.eliminate_zeros()
    result.sum_duplicates()
    return result
