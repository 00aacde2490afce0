import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy

from clir_topics.corpus import Vocabulary
from clir_topics.lexicon import INDUCED_METHODS, InducedLexicon
from clir_topics.lexicon.induced import TopicWords
from clir_topics.models.topics import Topics

K, WORDS, BETA = 8, 12, 0.01


def cosine(one, other):
    return one @ other / np.linalg.norm(one) / np.linalg.norm(other)


def tf_itf(counts):
    return counts / counts.sum(axis=0) * np.log(K / (1 + (counts > 0).sum(axis=1, keepdims=True)))


def by_formula(method, source, target, word, other):
    given, candidate = source[word] / source[word].sum(), target[other] / target[other].sum()
    cue = (target[other] + BETA) / (target.sum(axis=0) + WORDS * BETA) @ given
    ti = cosine(tf_itf(source)[word], tf_itf(target)[other])
    shared = given @ candidate > 0
    return {
        "cue": cue,
        "ti": ti,
        "ti+cue": 0.1 * ti + 0.9 * cue,
        "cosine": cosine(given, candidate),
        "hellinger": 1 - np.linalg.norm(np.sqrt(given) - np.sqrt(candidate)) / np.sqrt(2),
        "js": shared * np.exp(-(jensenshannon(given, candidate) ** 2)),
        "kl": shared * np.exp(-entropy(given, target[other] + BETA)),
    }[method]


@pytest.mark.parametrize("method", INDUCED_METHODS)
def test_each_method_equals_its_formula(method):
    random = np.random.default_rng(1)
    counts = random.integers(1, 9, (2, WORDS, K)) * (random.random((2, WORDS, K)) < 0.3)
    counts[:, np.arange(WORDS), np.arange(WORDS) % K] += 1
    sides = [sparse.csr_array(side.astype(np.float32)) for side in counts]
    topics = Topics("gibbs", sides, np.ones(K), np.full(2, BETA))
    names, ones = [f"w{word}" for word in range(WORDS)], np.ones(WORDS)
    source, target = (TopicWords(Vocabulary(names, names, ones, ones), np.arange(WORDS), side) for side in (0, 1))
    lexicon = InducedLexicon([topics], source, target, method, candidates=WORDS)
    for word in range(WORDS):
        expected = np.maximum([by_formula(method, *counts, word, other) for other in range(WORDS)], 0)
        found = np.bincount(*lexicon.translations(names[word]), WORDS)
        np.testing.assert_allclose(found, expected / expected.sum(), atol=1e-6)
    assert not lexicon.translations("unseen").size
