"""A collection's terms and documents, with no model: all that a search by words needs."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy import sparse

from clir_topics.index.champions import Champions
from clir_topics.index.forward import ForwardIndex
from clir_topics.index.strings import Strings
from clir_topics.lucene import Analyzer, AnalyzerSpec
from clir_topics.tokens import Tokens

COMMON_TERMS = 200_000
# The length that each of `length_levels` stands for.
LEVEL_LENGTHS = np.round(2 ** (np.arange(256) / 12) - 1)


class TermIndex:
    """Documents are numbered by ascending id and terms in sorted order, whatever their order in Lucene.

    A document's number is its *row*. `has_order` is false if Lucene had neither positions nor the text.
    """

    def __init__(self, arrays: Mapping[str, np.ndarray], analyzer: AnalyzerSpec) -> None:
        self.analyzer, self.language = analyzer, analyzer.language
        self.ids, self.vocabulary = Strings(arrays, "docids"), Strings(arrays, "terms")
        self.forward, self.champions = ForwardIndex(arrays), Champions(arrays, "term_champions")
        self.lengths, self.has_order = arrays["lengths"], bool(arrays["has_order"][0])
        self.term_counts, self.document_counts = arrays["term_counts"], arrays["document_counts"]
        self.size = int(self.lengths.sum(dtype=np.int64))
        self.mean_length = self.size / len(self)

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def reader(self) -> Analyzer:
        """What makes this index's terms of a text."""
        return Analyzer(self.analyzer, self.vocabulary.__contains__)

    def probabilities(self, terms: np.ndarray) -> np.ndarray:
        """P(t|C)."""
        return self.term_counts[terms] / self.size

    def counts_of(self, row: int) -> dict[str, int]:
        terms, counts = np.unique(self.forward.tokens(np.array([row])).ids, return_counts=True)
        return dict(zip(self.vocabulary.take(terms), counts.tolist(), strict=True))

    def sample(self, documents: int) -> Tokens:
        """The terms of at most so many documents, evenly spread."""
        return self.forward.tokens(np.arange(0, len(self), -(-len(self) // documents)))

    @cached_property
    def rows(self) -> np.ndarray:
        return np.arange(len(self))

    @cached_property
    def length_levels(self) -> np.ndarray:
        """Each document's length, to within 3%, as one byte."""
        return np.minimum(12 * np.log2(self.lengths + 1, dtype=np.float32) + 0.5, 255).astype(np.uint8)

    @cached_property
    def common_terms(self) -> tuple[np.ndarray, list[str]]:
        """The ids and spellings of the commonest terms, in sorted order: those that a guess at a spelling may name."""
        ids = np.sort(self.forward.by_frequency[:COMMON_TERMS]).astype(np.int64)
        return ids, self.vocabulary.take(ids)

    @cached_property
    def docids(self) -> list[str]:
        return self.ids.take()

    @cached_property
    def terms(self) -> list[str]:
        return self.vocabulary.take()

    @cached_property
    def postings(self) -> sparse.csr_array:
        """Frequencies, terms by documents. They are made in memory, and no search needs them."""
        return self.sample(len(self)).counts(len(self.vocabulary)).T.tocsr()
