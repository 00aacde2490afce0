"""The tokens that every topic model in a benchmark is given, and the one formula that judges them all."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from clir_topics.corpus import AlignedCorpus
from clir_topics.formats import read_documents
from clir_topics.tokens import Tokens
from clir_topics.training.topic_words import choose_topic_rows

ALPHA_SUM, BETA = 50, 0.01


class Side(NamedTuple):
    """One language's documents. Every word of the vocabulary occurs in them."""

    tokens: Tokens
    num_words: int

    @classmethod
    def of(cls, documents: list[np.ndarray]) -> "Side":
        words, ids = np.unique(np.concatenate(documents), return_inverse=True)
        return cls(Tokens(ids.astype(np.int32), np.cumsum([0, *map(len, documents)])), len(words))

    def counts(self) -> sparse.csr_array:
        return self.tokens.counts(self.num_words)


class Fit(NamedTuple):
    """A sampler's time, and its last counts: each language's words by topics, and documents by topics."""

    seconds: float
    word_topic: list[sparse.csr_array]
    document_topic: sparse.csr_array

    @classmethod
    def of(cls, seconds: float, sides: list[Side], topics: list[np.ndarray], num_topics: int) -> "Fit":
        """From the topic of each token of each side."""
        by_word = [
            sparse.csr_array((np.ones(len(own), np.int32), (side.tokens.ids, own)), (side.num_words, num_topics))
            for side, own in zip(sides, topics, strict=True)
        ]
        by_document = [
            Tokens(own, side.tokens.offsets).counts(num_topics) for side, own in zip(sides, topics, strict=True)
        ]
        return cls(seconds, by_word, sum(by_document[1:], by_document[0]))

    def log_likelihood(self) -> float:
        """log P(words, assignments | α, β) per token, which is also what `BiLDA.trace_` holds."""
        total = _log_polya(self.document_topic, ALPHA_SUM / self.document_topic.shape[1])
        total += sum(_log_polya(side.T, BETA) for side in self.word_topic)
        return total / self.document_topic.sum()


def _log_polya(counts: sparse.sparray, prior: float) -> float:
    mass = counts.shape[1] * prior
    cells = gammaln(counts.data + prior) - gammaln(prior)
    return cells.sum() - (gammaln(counts.sum(axis=1) + mass) - gammaln(mass)).sum()


def training_texts(folder: Path, documents: int | None) -> dict[str, dict[str, str]]:
    """The first so many aligned documents of a data set, by language."""
    return {
        path.name.split(".")[0]: {document.id: document.text for document in islice(read_documents(path), documents)}
        for path in sorted((folder / "train").iterdir())
    }


def read_sides(folder: Path, documents: int | None) -> list[Side]:
    """The analyzed documents in their own word order, without very rare and very frequent words."""
    corpus = AlignedCorpus.from_texts(training_texts(folder, documents))
    sides = []
    for language, rows in choose_topic_rows(corpus, 2, 0.5, False).items():
        tokens = corpus.tokens[language]
        sides.append(Side.of([(row := rows[tokens[d]])[row >= 0] for d in range(len(tokens))]))
    return sides


def concatenated(sides: list[Side], step: int = 1) -> Side:
    """Every `step`-th tuple as one document. Empty ones are left out, since some peers would drop them."""
    firsts = np.cumsum([0, *(side.num_words for side in sides[:-1])])
    documents = [
        np.concatenate([side.tokens[d] + first for side, first in zip(sides, firsts, strict=True)])
        for d in range(0, len(sides[0].tokens), step)
    ]
    return Side.of([document for document in documents if len(document)])


def spelled(tokens: Tokens) -> list[list[str]]:
    """Documents as the peers take them: word 7 is "w7"."""
    words = np.array([f"w{word}" for word in range(tokens.ids.max() + 1)], object)
    return [words[tokens[d]].tolist() for d in range(len(tokens))]
