"""RM3 (Abdul-Jaleel et al. 2004), with Anserini's choice of terms and its single-precision arithmetic."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import islice

import numpy as np

from clir_topics.errors import InputError
from clir_topics.lucene.analyzer import Analyzer
from clir_topics.lucene.ranking import Similarity
from clir_topics.lucene.reader import LuceneIndex

_BM25 = Similarity()
_TOO_COMMON = np.float32(0.1)
# Pyserini asks this of every language, which leaves nothing of Russian or Chinese.
_ENGLISH_TERM = re.compile("[a-z0-9]{2,20}")
_ANY_TERM = re.compile(".{2,20}")


def rm3_weights(
    index: LuceneIndex,
    query: str,
    analyzer: Analyzer,
    term_counts: Callable[[str], Mapping[str, int]],
    terms: int = 10,
    documents: int = 10,
    original_weight: float = 0.5,
    similarity: Similarity = _BM25,
) -> dict[str, float]:
    """The expanded query, for `index.search`: λ·P(t|query) + (1 − λ)·P(t|R), where P(t|R) ∝ Σ_d score(d)·P(t|d).

    `term_counts` gives the terms of the document with a given id, so Lucene need store neither vectors nor text.
    """
    if terms < 1 or documents < 1 or not 0 <= original_weight <= 1:
        raise InputError("RM3 needs 1 or more terms and documents, and an original weight from 0 to 1")
    allowed = _ENGLISH_TERM if analyzer.spec.language == "en" else _ANY_TERM

    def is_telling(term: str) -> bool:
        return bool(allowed.fullmatch(term) and np.float32(index.document_frequency(term) / len(index)) <= _TOO_COMMON)

    asked = index.query_terms(query, analyzer)
    relevant: Counter[str] = Counter()
    for docid, score in zip(*index.top(asked, similarity, documents), strict=True):
        for term, share in _strongest(term_counts(docid), terms, is_telling).items():
            relevant[term] += share * score
    original, feedback = _strongest(asked, len(asked)), _strongest(relevant, terms)
    return {
        term: float(original_weight * original.get(term, 0) + (1 - original_weight) * feedback.get(term, 0))
        for term in original | feedback
    }


def _strongest(
    weights: Mapping[str, float], size: int, is_wanted: Callable[[str], bool] | None = None
) -> dict[str, np.float32]:
    """The `size` heaviest terms, scaled to sum to 1. Of equal ones, the first in sorted order."""
    ranked = sorted((term for term in weights if weights[term] > 0), key=lambda term: (-weights[term], term))
    kept = list(islice(filter(is_wanted, ranked), size))
    total = sum(float(weights[term]) for term in kept)
    return {term: np.float32(float(weights[term]) / total) for term in kept}
