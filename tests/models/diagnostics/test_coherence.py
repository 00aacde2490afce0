from itertools import combinations, product
from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from clir_topics.models.diagnostics.coherence import Side, coherence


def npmi(first, second):
    joint = np.mean((first > 0) & (second > 0))
    return log(joint / np.mean(first > 0) / np.mean(second > 0)) / -log(joint) if joint else -1


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 1000))
def test_coherence_is_the_mean_npmi_over_documents_that_have_text(seed):
    random = np.random.default_rng(seed)
    first, second = random.poisson(0.4, (2, 60, 7))
    second[:10] = 0
    words, others = random.permutation(7)[:4], random.permutation(7)[:3]
    alone, both = first.any(axis=1), first.any(axis=1) & second.any(axis=1)
    within = np.mean([npmi(first[alone, a], first[alone, b]) for a, b in combinations(words, 2)])
    across = np.mean([npmi(first[both, a], second[both, b]) for a, b in product(words, others)])
    first, second = Side(sparse.csr_array(first), [words]), Side(sparse.csr_array(second), [others])
    assert coherence(first) == pytest.approx([within])
    assert coherence(first, second) == pytest.approx([across])


def test_always_is_one_never_is_minus_one_and_absent_words_are_left_out():
    counts = sparse.csr_array([[1, 2, 0, 0, 1, 1], [0, 0, 1, 0, 1, 1]])
    topics = [np.array(words, int) for words in ([0, 1], [4, 5], [0, 2], [0, 1, 3], [0, 3], [])]
    assert coherence(Side(counts, topics)) == pytest.approx([1, 1, -1, 1, np.nan, np.nan], nan_ok=True)
