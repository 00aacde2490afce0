import numpy as np
import pytest
from scipy.stats import entropy

from clir_topics.models.diagnostics.stability import match_topics


def test_shuffled_topics_are_matched_closest_first_and_the_spare_one_comes_last():
    random = np.random.default_rng(0)
    shuffle = np.array([3, 0, 4, 1])
    runs = []
    for words in (30, 20):
        first = random.dirichlet(np.ones(words), 5).T
        runs.append((first, first[:, shuffle] * random.uniform(1, 2, (words, 4))))
    matching = match_topics(runs)
    assert shuffle[matching.second].tolist() == matching.first.tolist()
    assert (np.diff(matching.matched) >= 0).all()
    pairs = [(first[:, 2], second[:, 1]) for first, second in runs]
    expected = np.mean([entropy(p, q, base=2) + entropy(q, p, base=2) for p, q in pairs]) / 2
    assert matching.distances[2, 1] == pytest.approx(expected)
    assert matching.ordered().diagonal().tolist() == matching.matched.tolist()
    assert matching.ordered()[-1].tolist() == matching.distances[2, matching.second].tolist()
