"""Corpora drawn from known topics, for tests of the estimators and their diagnostics."""

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment


def plant(num_topics=6, sizes=(120, 90), documents=300, length=40, alpha=0.15, seed=0):
    """Each language's counts and φ (topics by words), and the θ that they share."""
    random = np.random.default_rng(seed)
    theta = random.dirichlet(np.full(num_topics, alpha), documents)
    phis = [random.dirichlet(np.full(size, 0.05), num_topics) for size in sizes]
    return [sparse.csr_array(random.multinomial(length, theta @ phi)) for phi in phis], phis, theta


def plant_unaligned(num_topics=4, size=80, documents=120, listed=0.5):
    """Unrelated documents in two languages whose words translate one for one, each φ, and part of the dictionary."""
    random = np.random.default_rng(0)
    phi = random.dirichlet(np.full(size, 2), num_topics) * (
        np.arange(size) % num_topics == np.arange(num_topics)[:, None]
    )
    phi /= phi.sum(axis=1, keepdims=True)
    meaning = random.permutation(size)
    phis, counts = [phi, phi[:, meaning]], np.zeros((2, 2 * documents, size), int)
    for side in (0, 1):
        theta = random.dirichlet(np.full(num_topics, 0.15), documents)
        counts[side, side::2] = random.multinomial(40, theta @ phis[side])
    dictionary = np.eye(size)[:, meaning] * (random.random(size) < listed)
    return list(map(sparse.csr_array, counts)), phis, sparse.csr_array(dictionary)


def recovery_error(topics, phis):
    """The worst total variation distance of a planted topic from its match, one match for all languages."""
    distances = np.max(
        [np.abs(phi[:, None] - topics.phi(side).T).sum(axis=2) / 2 for side, phi in enumerate(phis)], axis=0
    )
    return distances[linear_sum_assignment(distances)].max()


class Recorder:
    """A monitor that keeps every state, and starts the fit from `start`."""

    def __init__(self, start=None):
        self.start, self.states, self.steps = start, [], []

    def restore(self):
        return self.start

    def step(self, iteration, objective):
        self.steps.append([iteration, objective])
        return True

    def save(self, state):
        self.states.append({name: np.array(array) for name, array in state.items()})
        for array in self.states[-1].values():
            array.flags.writeable = False  # as a checkpoint's memory-mapped arrays are
