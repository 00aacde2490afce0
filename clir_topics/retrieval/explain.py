"""Why a document scored as it did, term by term."""

from typing import NamedTuple

import numpy as np

from clir_topics.errors import InputError
from clir_topics.lexicon import Weights
from clir_topics.retrieval.mixture import Mixture
from clir_topics.retrieval.query import Query, QueryTerm

_SHOWN = 3


class TermExplanation(NamedTuple):
    """P(word|document) before feedback, and each source's share of it. The shares sum to 1.

    `translations` are the document's words that stand for this one, with P(word|translation). `topics` are those
    that add most: the topic's number in the model's last member, and its first words in the query language.
    """

    word: str
    probability: float
    shares: dict[str, float]
    translations: list[tuple[str, float]]
    topics: list[tuple[int, list[str]]]


def explain(mixture: Mixture, query: Query, document: int) -> list[TermExplanation]:
    if mixture.topic_weight and not mixture.topics.is_probabilistic:
        raise InputError("a cosine of LSA has no parts to explain; use the scorer fused")
    return [_explain_term(mixture, term, document) for term in query]


def _explain_term(mixture: Mixture, term: QueryTerm, document: int) -> TermExplanation:
    sources, words, topic_row = mixture.evidence(term)
    parts = {
        name: float(mixture.documents.probabilities(terms.scaled(mixture.word_weight))[document])
        for name, terms in sources.items()
    }
    if topic_row >= 0:
        totals = np.zeros(len(mixture.index), np.float32)
        mixture.topics.add(topic_row, mixture.topic_weight, totals)
        parts["topics"] = float(totals[document])
    parts["background"] = mixture.constant(term)
    total = sum(parts.values()) or 1
    present = words.where(np.isin(words.ids, Weights.row(mixture.index.document_terms, document).ids))
    return TermExplanation(
        term.word,
        float(mixture.probabilities(term)[document]),
        {name: part / total for name, part in sorted(parts.items(), key=lambda item: -item[1]) if part},
        [(spelling(mixture, i), float(weight)) for i, weight in zip(*present.top(_SHOWN), strict=True)],
        _topics(mixture, topic_row, document) if topic_row >= 0 else [],
    )


def spelling(mixture: Mixture, term: int) -> str:
    """An index term as people write it, where the model knows."""
    index = mixture.index
    word = index.model_terms[term]
    return index.terms[term] if word < 0 else index.model.vocabularies[index.language].spellings[word]


def _topics(mixture: Mixture, row: int, document: int) -> list[tuple[int, list[str]]]:
    model, language = mixture.index.model, mixture.words.language
    phi = mixture.topics.counted(row, -1)
    matched = phi.scaled(mixture.index.mixtures[-1].weights[[document]].toarray()[0, phi.ids])
    matched = matched.where(matched.values > 0.1 * matched.values.sum()).top(2)
    words = np.flatnonzero(model.topic_rows[language] >= 0)
    counts = model.members[-1].word_topic[model.side(language)][:, matched.ids].toarray()
    spellings = model.vocabularies[language].spellings
    return [
        (int(topic), [spellings[i] for i in Weights.of(words, column).top(_SHOWN + 1).ids])
        for topic, column in zip(matched.ids, counts[model.topic_rows[language][words]].T, strict=True)
    ]
