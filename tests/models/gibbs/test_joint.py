"""The models that a dictionary ties together, against enumerated posteriors, brute force and planted topics."""

from collections import Counter
from functools import partial
from itertools import permutations, product

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.special import gammaln
from sklearn.base import clone

from clir_topics.errors import InputError
from clir_topics.models import PCLSA, BiTAM, JointLDA, MuTo
from clir_topics.models.entries import Entries
from clir_topics.models.gibbs.bitam import link
from clir_topics.models.gibbs.blocks import Blocks
from clir_topics.models.gibbs.joint import JointChain
from clir_topics.models.gibbs.muto import MatchingChain, best_matching, merging_gains
from tests.models.known_topics import Recorder, plant_unaligned, recovery_error

COUNTS, PHIS, DICTIONARY = plant_unaligned()
ESTIMATORS = [JointLDA(4, alpha=0.15), MuTo(4, alpha=0.15), PCLSA(4, strength=0.25)]


def polya(counts, prior):
    rows = gammaln(counts.sum(axis=1) + prior.sum()) - gammaln(prior.sum())
    return (gammaln(counts + prior) - gammaln(prior)).sum() - rows.sum()


def posterior(tokens, entries, alpha, beta):
    """P(counts by entry and topic), by enumerating each (document, language, word)'s entry and topic."""
    choices = [list(product(np.flatnonzero(entries.words[side] == word), range(2))) for _, side, word in tokens]
    chances = Counter()
    for state in product(*choices):
        by_document, by_entry = np.zeros((2, 2), int), np.zeros((len(entries), 2), int)
        for (document, _, _), (entry, topic) in zip(tokens, state, strict=True):
            by_document[document, topic] += 1
            by_entry[entry, topic] += 1
        chances[*by_entry.ravel()] += np.exp(polya(by_document, alpha) + polya(by_entry.T, beta * entries.priors))
    return {state: chance / chances.total() for state, chance in chances.items()}


@pytest.mark.parametrize("matched", [False, True])
def test_long_run_frequencies_match_the_enumerated_posterior(matched):
    sides = [sparse.csr_array([[2, 0], [0, 1]]), sparse.csr_array([[0, 0], [1, 0]])]
    tokens = [(0, 0, 0), (0, 0, 0), (1, 0, 1), (1, 1, 0)]
    pairs, alpha = sparse.csr_array([[1.0, 0.5], [1.0, 0]]), np.array([0.4, 0.9])
    start = Blocks.cut(sides, 1), alpha, np.full(2, 0.6), 0
    chain = MatchingChain(*start, pairs) if matched else JointChain(*start, Entries.listed(pairs))
    expected, seen = posterior(tokens, chain.entries, alpha, 0.6), Counter()
    for iteration in range(1, 4000, 2):  # the matching is learned only in some even sweeps
        chain.advance(iteration, 1, partial(chain.sweep, threads=1))
        if iteration % 4 == 3:
            seen[*chain.entry_topic(iteration + 1).toarray().ravel()] += 1
    assert seen.keys() <= expected.keys()
    observed, chances = np.array([(seen[state], chance) for state, chance in expected.items()]).T
    assert stats.chisquare(observed, chances * seen.total()).pvalue > 0.001


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_planted_topics_are_recovered_across_languages_from_a_partial_dictionary(estimator):
    fitted = clone(estimator).fit(COUNTS, dictionary=DICTIONARY)
    assert recovery_error(fitted.topics_, PHIS) < 0.3
    unlisted = [sparse.csr_array(50 * phi * (DICTIONARY.sum(axis=1 - side) == 0)) for side, phi in enumerate(PHIS)]
    first, second = (fitted.transform(counts, side).argmax(axis=1) for side, counts in enumerate(unlisted))
    assert first.tolist() == second.tolist() and len(set(first)) == 4


@pytest.mark.parametrize("estimator", [*ESTIMATORS, BiTAM(4)], ids=repr)
def test_threads_and_a_break_change_no_bit(estimator):
    estimator = clone(estimator).set_params(max_iter=14)
    if "n_samples" in estimator.get_params():
        estimator.set_params(n_samples=2, sample_spacing=4, n_blocks=2, learn_priors=True)
    recorder = Recorder()
    whole = clone(estimator).set_params(n_jobs=1).fit(COUNTS, dictionary=DICTIONARY, monitor=recorder)
    for start in (recorder.states[2], recorder.states[11]):
        resumed = clone(estimator).set_params(n_jobs=3).fit(COUNTS, dictionary=DICTIONARY, monitor=Recorder(start))
        assert np.array_equal(resumed.trace_, whole.trace_)
        for one, other in zip(resumed.samples_, whole.samples_, strict=True):
            assert (sparse.vstack(one.word_topic) != sparse.vstack(other.word_topic)).nnz == 0
            assert one.method == other.method and np.array_equal(one.pairs, other.pairs)


def test_muto_tells_true_pairs_from_equally_listed_false_ones():
    true = DICTIONARY.tocoo()
    false = sparse.csr_array((true.data, (true.row, np.roll(true.col, 7))), true.shape)
    sure = sparse.diags_array(np.arange(true.shape[0]) % 3 > 0, dtype=float) @ false
    found = MuTo(4, alpha=0.15).fit(COUNTS, dictionary=DICTIONARY + sure).topics_.pairs
    assert len(set(found[0])) == len(set(found[1])) == found.shape[1]
    assert DICTIONARY[found[0], found[1]].mean() > 0.9


def test_the_matching_is_the_best_of_all():
    random = np.random.default_rng(0)
    for _ in range(20):
        weights = random.integers(1, 9, (4, 5)) * (random.random((4, 5)) < 0.5) + np.eye(4, 5)
        best = max(weights[range(4), columns].sum() for columns in permutations(range(5), 4))
        assert (best_matching(sparse.csr_array(weights)).toarray() * weights).sum() == best


def test_a_merger_gains_what_the_likelihood_says():
    one, other = np.array([[3, 0, 1]]), np.array([[2, 5, 0]])

    def own(counts):
        return (gammaln(counts + 0.1) - gammaln(0.1)).sum()

    gains = merging_gains(*map(sparse.csr_array, ([[1.0]], one, other)), 0.1)
    assert gains == pytest.approx([own(one + other) - own(one) - own(other)])


def test_pclsa_raises_its_objective_as_written():
    recorder, weights = Recorder(), DICTIONARY.toarray()
    fitted = PCLSA(4, strength=0.7, max_iter=15).fit(COUNTS, dictionary=weights, monitor=recorder)
    assert np.diff(fitted.trace_[:, 1]).min() > -1e-5
    documents, words = (recorder.states[-2]["documents"].astype(float), recorder.states[-1]["words"].astype(float))
    theta = documents / documents.sum(axis=1, keepdims=True)
    first, second = (side / side.sum(axis=0) for side in np.split(words, [len(weights)]))
    counts = sparse.hstack(COUNTS).toarray()
    likelihood = (counts * np.log(theta @ np.vstack([first, second]).T + 1e-300)).sum()
    closeness = (np.sqrt(first) * (weights @ np.sqrt(second))).sum()  # each word has one pair at most
    assert fitted.trace_[-1, 1] == pytest.approx(likelihood / counts.sum() + 0.7 / 4 * closeness, abs=1e-4)


def test_the_surest_pair_is_linked_first_and_no_token_is_lost():
    entries = Entries.of(sparse.csr_array([[0.9, 0.2], [0.5, 0]]), np.ones((2, 2)))
    linked = link(entries, sparse.csr_array([[3, 1], [0, 1]]), sparse.csr_array([[2, 4], [1, 0]])).toarray()
    found = [{tuple(entries.words[:, entry]): row[entry] for entry in np.flatnonzero(row)} for row in linked]
    assert found == [{(0, 0): 2, (0, 1): 1, (1, -1): 1, (-1, 1): 3}, {(1, 0): 1}]


def test_bitam_gives_each_topic_its_own_translation():
    # bank, money, river; and bank, oever, geld, rivier
    english, dutch = np.array([[2, 4, 0], [2, 0, 4]] * 30), np.array([[2, 0, 4, 0], [0, 2, 0, 4]] * 30)
    dictionary = [[0.5, 0.5, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    topics = BiTAM(2, alpha=0.1).fit([english, dutch], dictionary=dictionary).topics_
    topic = dict(zip(map(tuple, topics.pairs.T), topics.pair_topic.toarray().argmax(axis=1), strict=True))
    assert topic[0, 0] == topic[1, 2] != topic[0, 1] == topic[2, 3]
    assert np.array_equal(topics.word_topic[1].sum(axis=1), dutch.sum(axis=0))


@pytest.mark.parametrize("dictionary", [None, np.ones((2, 2)), 0 * DICTIONARY, -DICTIONARY])
def test_a_dictionary_that_does_not_fit_is_refused(dictionary):
    with pytest.raises(InputError, match="dictionary"):
        JointLDA(2).fit(COUNTS, dictionary=dictionary)
