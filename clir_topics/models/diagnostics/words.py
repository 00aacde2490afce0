"""Topics as people judge them: by their top words, by spotting an intruder, and by the words of a text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from clir_topics.models.topics import Topics

QUESTION_WORDS = 5


class Question(NamedTuple):
    """A topic's top words and the `intruder`, shuffled together in `words`."""

    topic: int
    words: np.ndarray
    intruder: int


def top_words(word_topic: sparse.csr_array, count: int) -> list[np.ndarray]:
    """Each topic's heaviest rows, heaviest first: `count` of them, or as many as have positive weight."""
    by_topic = word_topic.tocsc()
    tops = []
    for start, stop in zip(by_topic.indptr[:-1], by_topic.indptr[1:], strict=True):
        weights = by_topic.data[start:stop]
        least = np.partition(weights, -count)[-count] if len(weights) > count else 0
        kept = np.flatnonzero((weights >= least) & (weights > 0))
        tops.append(by_topic.indices[start + kept[np.argsort(-weights[kept], kind="stable")[:count]]])
    return tops


def intrusion_questions(
    word_topic: sparse.csr_array, tops: Sequence[np.ndarray], random: np.random.Generator
) -> Iterator[Question]:
    """Word intrusion (Chang et al. 2009): the intruder leads another topic and is improbable in this one.

    It is drawn from the half of the other topics' top words that weigh least here. A topic of too few words,
    or with no such stranger, gets no question.
    """
    leaders = np.unique(np.concatenate([words[:QUESTION_WORDS] for words in tops]))
    weights = word_topic[leaders].toarray()
    for topic, words in enumerate(tops):
        strangers = ~np.isin(leaders, words)
        if len(words) >= QUESTION_WORDS and strangers.any():
            improbable = weights[:, topic] <= np.median(weights[strangers, topic])
            intruder = random.choice(leaders[strangers & improbable])
            yield Question(topic, random.permutation([*words[:QUESTION_WORDS], intruder]), int(intruder))


def word_topics(topics: Topics, language: int, words: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """P(k | w, d) ∝ φ[k,w]·θ[d,k] for `words` of one document: words by topics."""
    joint = topics.phi(language, words) * theta
    return joint / joint.sum(axis=1, keepdims=True)
