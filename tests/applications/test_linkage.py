import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from clir_topics.applications.linkage import LINKAGES, merges


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("size", [2, 3, 60])
def test_clusters_form_in_scipys_order(linkage, size):
    apart = pdist(np.random.default_rng(size).random((size, 3)))
    last = list(range(size))
    expected = []
    for children in hierarchy.linkage(apart, linkage)[:, :2].astype(int):
        expected.append(sorted(last[child] for child in children))
        last.append(expected[-1][1])
    assert merges(squareform(apart), linkage).tolist() == expected


@pytest.mark.parametrize("linkage", LINKAGES)
def test_among_ties_no_cluster_merges_after_it_is_gone(linkage):
    apart = squareform(pdist(np.random.default_rng(0).integers(3, size=(80, 3)))).astype(np.float32)
    left = set(range(80))
    for gone, kept in merges(apart, linkage).tolist():
        left.remove(gone)
        assert kept in left
    assert left == {79}
