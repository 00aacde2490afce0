"""A relevance model over words and topics, estimated from the best documents of a first ranking.

    P(x|R) = Σ_d P(x|d)·P(d|query)        x is a word or a topic

Only the x that most set R apart from the collection are kept, weighted by P(x|R)·log(P(x|R) / P(x|C)). A document
gains Σ_x weight·log(1 + P(x|d) / (SMOOTHING·P(x|C))), which is -KL(R ‖ d) over those x, up to a constant.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from clir_topics.lexicon import Weights
from clir_topics.retrieval.kernels import add_entries
from clir_topics.retrieval.mixture import Mixture
from clir_topics.retrieval.ranking import best

SMOOTHING = 4
SHARPNESS = 2
TOPICS = 25


def add_feedback(mixtures: Sequence[Mixture], scores: np.ndarray, query_length: int) -> np.ndarray:
    """`scores`, which run over the documents of all the indexes in turn, after feedback."""
    settings = mixtures[0].settings
    top = best(scores, settings.feedback_documents)
    if not len(top):
        return scores
    # Likelihoods grow apart with the query's length, and untempered would leave only the first document.
    posterior = Weights.of(top, np.exp((scores[top] - scores[top[0]]) * SHARPNESS / np.sqrt(query_length)))
    ends = np.cumsum([len(mixture.index) for mixture in mixtures])
    documents = []
    for mixture, end in zip(mixtures, ends, strict=True):
        start = end - len(mixture.index)
        own = posterior.normalized().where((start <= top) & (top < end))
        documents.append(Weights(own.ids - start, own.values))
    gains = np.concatenate([_gains(mixture, mixtures, documents) for mixture in mixtures])
    # A known item is most often among the first hits, and others that resemble it must not pass it.
    gains[best(scores, settings.feedback_keeps)] = gains.max()
    gains *= np.float32(settings.feedback * query_length)
    return scores + gains


def _gains(target: Mixture, mixtures: Sequence[Mixture], documents: Sequence[Weights]) -> np.ndarray:
    index, settings = target.index, target.settings
    gains = np.zeros(len(index), np.float32)
    words = Weights.total(_words(source, own, target) for source, own in zip(mixtures, documents, strict=True))
    usual = target.documents.collection
    _add_gains(
        index.postings, _distinctive(words, usual, settings.feedback_words), usual, gains, target.inverse_lengths
    )
    if settings.feedback_topics and target.topic_weight:
        # The last member has the most topics, and the others would add little for their cost.
        topics = Weights.total(
            own.through(source.index.mixtures[-1].weights) for source, own in zip(mixtures, documents, strict=True)
        )
        usual = target.topics.usual[-1]
        topics = _distinctive(topics, usual, TOPICS).scaled(settings.feedback_topics)
        _add_gains(index.topic_postings[-1], topics, usual, gains)
    return gains


def _words(source: Mixture, documents: Weights, target: Mixture) -> Weights:
    """Σ_d weight·P(t|d) over documents of `source`, in the terms of `target`."""
    index = source.index
    words = documents.scaled(source.inverse_lengths[documents.ids]).through(index.document_terms)
    if source is target:
        return words
    words = Weights.of(index.model_terms[words.ids], words.values).where(index.model_terms[words.ids] >= 0)
    if index.language != target.index.language:
        words = words.through(index.model.lexicons[index.language, target.index.language])
    return words.through(target.words.model_to_index)


def _distinctive(relevant: Weights, usual: np.ndarray, count: int) -> Weights:
    relevant = relevant.where((relevant.values > usual[relevant.ids]) & (usual[relevant.ids] > 0))
    return relevant.scaled(np.log(relevant.values / usual[relevant.ids])).top(count).normalized()


def _add_gains(
    postings: sparse.csr_array,
    kept: Weights,
    usual: np.ndarray,
    gains: np.ndarray,
    inverse_lengths: np.ndarray | None = None,
) -> None:
    for row, weight in zip(kept.ids.tolist(), kept.values.tolist(), strict=True):
        entries = slice(postings.indptr[row], postings.indptr[row + 1])
        documents = postings.indices[entries]
        lifts = postings.data[entries] * np.float32(1 / (SMOOTHING * usual[row]))
        if inverse_lengths is not None:
            lifts *= inverse_lengths.take(documents)
        lifts += 1
        add_entries(documents, np.log(lifts, out=lifts), weight, gains)
