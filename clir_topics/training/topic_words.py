"""Which words the topic model sees, and the row that each has in it."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from clir_topics.corpus import AlignedCorpus
from clir_topics.errors import InputError
from clir_topics.training.defaults import FEW_DOCUMENTS
from clir_topics.training.unaligned import corpus_numbers


def choose_topic_rows(
    corpus: AlignedCorpus,
    min_documents: int,
    max_document_share: float,
    concatenate: bool,
    pairs: sparse.csr_array | None = None,
) -> dict[str, np.ndarray]:
    """For each language, vocabulary id -> row of `word_topic`, or -1 for a word too rare or too frequent.

    Concatenated languages share one vocabulary, in which equal terms share a row. A word is never too rare if
    `pairs`, the first language's words by the second's, ties it to one that is kept.
    """
    allowed = [_document_shares(corpus, language) <= max_document_share for language in corpus.languages]
    attested = [words.document_counts >= min_documents for words in corpus.vocabularies.values()]
    chosen = [one & other for one, other in zip(allowed, attested, strict=True)]
    if pairs is not None:
        chosen = [chosen[0] | allowed[0] & (pairs @ chosen[1] > 0), chosen[1] | allowed[1] & (chosen[0] @ pairs > 0)]
    rows: dict[str, int] = {}
    topic_rows = {}
    for (language, vocabulary), kept in zip(corpus.vocabularies.items(), map(np.flatnonzero, chosen), strict=True):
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


def _document_shares(corpus: AlignedCorpus, language: str) -> np.ndarray:
    """The share of documents that hold each word. Each corpus counts by its tokens, and not by its documents."""
    tokens, vocabulary, numbers = corpus.tokens[language], corpus.vocabularies[language], corpus_numbers(corpus)
    present = tokens.lengths > 0
    if not np.ptp(numbers[present]):
        return vocabulary.document_counts / present.sum()
    weights = np.bincount(numbers, tokens.lengths) / np.maximum(np.bincount(numbers, present), FEW_DOCUMENTS)
    return np.minimum(weights[numbers] @ corpus.counts(language).sign() / len(tokens.ids), 1)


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


def move_columns(counts: sparse.csr_array, columns: np.ndarray, width: int, dtype: type = np.int32) -> sparse.csr_array:
    """`counts` with column j added into column `columns[j]`, or dropped where that is -1."""
    moved = columns[counts.indices]
    data = counts.data.astype(dtype)
    data[moved < 0] = 0
    result = sparse.csr_array(
        (data, np.maximum(moved, 0, out=moved), counts.indptr.copy()), shape=(counts.shape[0], width)
    )
    result.eliminate_zeros()
    result.sum_duplicates()
    return result
