"""The chain against the posterior that it should sample."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats
from scipy.special import gammaln, softmax

from clir_topics.models.gibbs.blocks import Blocks
from clir_topics.models.gibbs.chain import Chain
from clir_topics.models.gibbs.evidence import Evidence
from clir_topics.models.gibbs.kernel import sample_block
from tests.models.known_topics import plant


def start(sides, parts, alpha, beta, sweeps, scales=None):
    chain = Chain(
        Blocks.cut([sparse.csr_array(side) for side in sides], parts, scales), np.array(alpha), np.array(beta), 0
    )
    for iteration in range(sweeps):
        chain.sweep(chain.schedule(iteration), 1)
    return chain


def tokens_of(chain):
    """Each token's document (numbered shard by shard) and word (numbered through all languages)."""
    documents, words, languages = [], [], len(chain.beta)
    for bounds, places, _ in chain.blocks.shards:
        for row in bounds:
            documents.append(row[-1] - row[0])
            for number, group in enumerate(chain.blocks.groups):
                words += group[places[row[number * languages] : row[(number + 1) * languages]]].tolist()
    return np.repeat(np.arange(len(documents)), documents), np.array(words)


def tabulate(rows, topics, height, width):
    table = np.zeros((height, width), int)
    np.add.at(table, (rows, topics), 1)
    return table


def log_joint(chain, documents, words, topics):
    """log P(words, topics), as Griffiths and Steyvers give it."""

    def polya(counts, prior):
        rows = gammaln(counts.sum(axis=1) + prior.sum()) - gammaln(prior.sum())
        return (gammaln(counts + prior) - gammaln(prior)).sum() - rows.sum()

    sizes, width = chain.blocks.vocabulary_sizes, len(chain.alpha)
    sides = np.split(tabulate(words, topics, sizes.sum(), width), sizes.cumsum()[:-1])
    scales = np.concatenate([shard.alpha_scales for shard in chain.blocks.shards]).astype(float)
    by_document = tabulate(documents, topics, len(scales), width)
    total = sum(polya(by_document[scales == scale], scale * chain.alpha) for scale in set(scales))
    return total + sum(polya(side.T, np.full(len(side), beta)) for side, beta in zip(sides, chain.beta, strict=True))


def test_long_run_frequencies_match_the_enumerated_posterior():
    chain = start([[[2, 0], [0, 1]], [[1, 0, 0], [1, 0, 1]]], 1, [0.4, 0.9], [0.3, 0.6], 10, [1, 0.5])
    states, tokens = list(product(range(2), repeat=6)), tokens_of(chain)
    posterior = softmax([log_joint(chain, *tokens, list(state)) for state in states])
    seen = Counter()
    for iteration in range(10, 30_010):
        chain.sweep(chain.schedule(iteration), 1)
        if iteration % 3 == 0:
            seen[tuple(chain.assignments[0].tolist())] += 1
    assert stats.chisquare([seen[state] for state in states], posterior * seen.total()).pvalue > 0.001


def test_a_word_in_many_topics_is_drawn_from_its_conditional():
    alpha = np.linspace(0.5, 2, 70)
    chain = start([[[150, 200], [1, 0]]], 2, alpha, [0.7], 3)
    block = next(step[1] for step in chain.schedule(0) if 0 in chain.blocks.groups[step[1].group])
    others = chain.word_topic()[0].toarray()
    others[0, chain.assignments[1]] -= 1
    assert np.count_nonzero(others[0]) > 32
    conditional = alpha * (others[0] + 0.7) / (others.sum(axis=0) + 2 * 0.7)
    state, seen = (chain.blocks.shards[1], chain.assignments[1], chain.rows[block.group]), np.zeros(70)
    for seed in range(20_000):
        chain.totals += sample_block(block._replace(seed=seed), *state, chain.totals)
        seen[chain.assignments[1]] += 1
    assert stats.chisquare(seen, conditional / conditional.sum() * seen.sum()).pvalue > 0.001


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    seed=st.integers(0, 2**32),
    sizes=st.lists(st.integers(1, 9), min_size=1, max_size=3),
    parts=st.integers(1, 5),
    num_topics=st.sampled_from([1, 2, 15, 16, 17, 50]),
    alpha=st.sampled_from([1e-9, 0.1, 1e9]),
    beta=st.sampled_from([1e-9, 0.1, 1e9]),
)
def test_the_counts_always_agree_with_the_assignments(seed, sizes, parts, num_topics, alpha, beta):
    random = np.random.default_rng(seed)
    sides = [random.choice([0, 0, 0, 0, 1, 1, 2, 15, 16], (4, size)) for size in sizes]
    sides[0][0, 0] += 1
    chain = start(sides, parts, [alpha] * num_topics, [beta] * len(sizes), 4)
    counted = tabulate(tokens_of(chain)[1], np.concatenate(chain.assignments), sum(sizes), num_topics)
    assert np.array_equal(sparse.vstack(chain.word_topic()).toarray(), counted)
    assert np.array_equal(counted.sum(axis=1), np.hstack(sides).sum(axis=0))
    assert np.array_equal(chain.totals, [side.sum(axis=0) for side in chain.word_topic()])


def test_the_likelihood_equals_its_formula():
    chain = start(plant()[0], 3, np.linspace(0.1, 1, 7), [0.02, 0.3], 5, [1, 0.25] * 150)
    topics = np.concatenate(chain.assignments)
    expected = log_joint(chain, *tokens_of(chain), topics) / len(topics)
    assert Evidence(chain).log_likelihood(chain.alpha, chain.beta) == pytest.approx(expected, rel=1e-12)


def test_the_learned_priors_maximise_the_likelihood():
    chain = start(plant()[0], 3, [0.3] * 6, [0.01] * 2, 30, [1, 0.25] * 150)
    evidence, alpha, beta = Evidence(chain), chain.alpha, chain.beta
    for _ in range(5):
        alpha, beta = evidence.better_alpha(alpha), evidence.better_beta(beta)
    for change in 1 + 0.02 * np.vstack([np.eye(8), -np.eye(8)]):
        assert evidence.log_likelihood(alpha * change[:6], beta * change[6:]) < evidence.log_likelihood(alpha, beta)
