from collections import Counter
from itertools import product
from math import factorial, prod

import numpy as np
import pytest
from scipy import sparse
from scipy.special import poch

from clir_topics.errors import InputError
from clir_topics.models import HDP
from clir_topics.models.hdp import _concentration, _smoothing
from tests.models.known_topics import Recorder, plant, recovery_error


@pytest.mark.parametrize("planted", [4, 10])
@pytest.mark.parametrize("sizes", [(300,), (300, 250)])
@pytest.mark.parametrize("start", [2, 150])
def test_about_the_planted_number_of_topics_is_found(planted, sizes, start):
    counts, phis, _ = plant(planted, sizes, length=80 // len(sizes))
    topics = HDP(start).fit(counts).topics_
    shares = topics.topic_totals.sum(axis=0) / topics.topic_totals.sum()
    assert planted <= np.count_nonzero(shares > 0.01) <= planted + 2
    assert topics.num_topics <= 2 * planted
    assert recovery_error(topics, phis) < 0.35
    for side, fitted in zip(counts, topics.word_topic, strict=True):
        assert np.array_equal(side.sum(axis=0), fitted.sum(axis=1))


def partitions(size):
    """Every way to group `size` things, as labels in order of first appearance."""
    return {relabel(labels) for labels in product(range(size), repeat=size)}


def relabel(labels):
    numbers = {}
    return tuple(numbers.setdefault(label, len(numbers)) for label in labels)


def restaurant(labels, concentration):
    weights = (concentration * factorial(size - 1) for size in Counter(labels).values())
    return prod(weights) / poch(concentration, len(labels))


def test_long_run_frequencies_match_the_enumerated_posterior():
    alpha, beta, gamma, sizes = 0.8, 0.4, 1.5, (2, 3)
    counts = [np.array([[2, 0], [0, 1]]), np.array([[0, 1, 0], [0, 1, 0]])]
    tokens = [(0, 0), (0, 0), (1, 1), (0, 1), (1, 1)]  # (language, word); the first document has three
    exact = Counter()
    for first, second in product(partitions(3), partitions(2)):
        tables = (*first, *(max(first) + 1 + table for table in second))
        for dishes in partitions(max(tables) + 1):
            served = [(dishes[table], *token) for table, token in zip(tables, tokens, strict=True)]
            weight = restaurant(first, alpha) * restaurant(second, alpha) * restaurant(dishes, gamma)
            weight *= prod(poch(beta, n) for n in Counter(served).values())
            totals = Counter((topic, language) for topic, language, _ in served)
            weight /= prod(poch(beta * sizes[language], n) for (_, language), n in totals.items())
            exact[len(dishes), max(dishes) + 1] += weight

    recorder = Recorder()
    HDP(2, alpha=alpha, beta=beta, gamma=gamma, max_iter=4000).fit(counts, monitor=recorder)
    seen = Counter(
        (len(set(state["tables"])), len(set(state["table_topics"][state["tables"]]))) for state in recorder.states
    )
    for tables_and_topics, weight in exact.items():
        assert seen[tables_and_topics] / 4000 == pytest.approx(weight / exact.total(), abs=0.022)


def chain_mean(step, rounds):
    value, total = 1.0, 0.0
    for _ in range(rounds):
        total += (value := step(value))
    return total / rounds


def test_the_priors_are_drawn_from_their_posteriors():
    random, grid = np.random.default_rng(0), np.linspace(0.005, 20, 4000)
    sizes, tables = np.array([5, 0, 9, 14]), 8
    density = np.exp(-0.1 * grid) * grid**tables / np.prod([poch(grid, size) for size in sizes], axis=0)
    mean = chain_mean(lambda alpha: _concentration(alpha, sizes, tables, random), 3000)
    assert mean == pytest.approx(np.average(grid, weights=density), rel=0.05)

    counts = np.array([[9, 0, 1, 7], [1, 6, 0, 0], [0, 2, 8, 1], [0, 0, 3, 0], [0, 4, 0, 2]])
    density = np.exp(-0.1 * grid) * np.prod([poch(grid, n) for n in counts.ravel()], axis=0)
    density /= np.prod([poch(5 * grid, n) for n in counts.sum(axis=0)], axis=0)
    counts = sparse.csr_array(counts)
    mean = chain_mean(lambda beta: _smoothing(counts, beta, random), 8000)
    assert mean == pytest.approx(np.average(grid, weights=density), rel=0.2)


def test_fractional_counts_are_refused():
    with pytest.raises(InputError, match="fractions"):
        HDP().fit(np.array([[0.5, 2]]))
