import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clir_topics.applications import b_cubed


def test_one_cluster_over_two_classes_has_full_recall():
    assert b_cubed([1, 1, 1, 1], list("aabb")) == pytest.approx((1 / 2, 1, 2 / 3))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from("abc")), min_size=1))
def test_scores_equal_the_definition_over_pairs(items):
    clusters, labels = map(np.array, zip(*items, strict=True))
    together, alike = clusters[:, None] == clusters, labels[:, None] == labels
    both = (together & alike).sum(axis=1)
    expected = np.mean(both / together.sum(axis=1)), np.mean(both / alike.sum(axis=1))
    assert b_cubed(clusters, labels)[:2] == pytest.approx(expected)
