"""`fused` before feedback, as a function of its numbers that has a gradient, and their fit to judged pools."""

from collections.abc import Mapping, Sequence

import autograd.numpy as np
from autograd import value_and_grad
from autograd.extend import defvjp, primitive
from scipy import optimize, sparse

from clir_topics.index.forward import OPENING, STRIDE
from clir_topics.retrieval.sources.trust import TRUST, Signs
from scripts.fitting.pools import Pools

# Where each constant starts, and the most that it may be. The start is a plain guess that owes nothing to the last fit.
CONSTANTS = {
    "sharpening": (1, 3),
    "topic_length": (10, 1000),
    "mu": (1, 100),
    "floor": (1e-6, 1e-3),
    "lead": (3, 100),
    "passage": (0.5, 1),
    "passage_mu": (100, 10_000),
    "length_prior": (0.5, 10),
    "burstiness": (0.5, 1),
    "function_words": (0.5, 1),
    "repeats": (0.5, 1),
}
# How hard a constant is pulled towards its start, and a coefficient of trust towards the one that changes nothing.
PULL = 5e-4

Constants = Mapping[str, float]
Coefficients = Mapping[str, np.ndarray]


@primitive
def _times(matrix: sparse.csc_array, vector: np.ndarray) -> np.ndarray:
    return matrix @ vector


@primitive
def _sums(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(groups, values, size)


defvjp(_times, None, lambda result, matrix, vector: lambda slope: matrix.T @ slope)
defvjp(_sums, None, lambda result, groups, values, size: lambda slope: slope[groups])


def scores(pools: Pools, constants: Constants, trust: Coefficients) -> tuple[np.ndarray, np.ndarray]:
    """Queries by documents, as `scorers.likelihood` has them, and each query's length."""
    profile, queries, count = pools.profile, pools.row_queries, len(pools.lengths)
    values = np.ones(len(pools.words))
    if pools.clues:
        trusted = np.concatenate([np.exp(_times(signs, trust[name])) for name, (signs, _) in pools.clues.items()])
        links = np.concatenate([links for _, links in pools.clues.values()])
        values = np.clip(_sums(links, trusted, len(values)), 1e-30, 1) ** constants["sharpening"]
    usual, bursts = (
        _sums(pools.words, values * own, pools.row_words.max() + 1)[pools.row_words]
        for own in (pools.shares, pools.shares * pools.bursts)
    )

    said = pools.repeats ** constants["repeats"] * constants["function_words"] ** pools.is_function.astype(float)
    length, weights = _sums(queries, said, count), said * np.exp(constants["burstiness"] * bursts / (usual + 1e-30))
    weights = weights * (length / _sums(queries, weights, count))[queries]
    passage = (constants["passage"] * (1 - _sums(queries, weights**2, count) / length**2))[queries][:, None]

    mean, lead, openings = profile.mean_length, constants["lead"], np.append(0, OPENING.cumsum())
    words, mu = mean / (mean + constants["topic_length"] * profile.has_topics), constants["mu"] * mean
    lengths, average = (
        own + lead * openings.take(own.astype(int), mode="clip") for own in (pools.lengths, np.array([mean]))
    )
    whole, opening, best = (np.reshape(_times(own, values), (len(queries), -1)) for own in pools.counts)
    rest, usual = (1 - words) * pools.topics + constants["floor"], usual[:, None]
    whole = words * (whole + lead * opening + mu * usual) / (lengths + mu)[queries] + rest[:, :-1]
    best = words * best + constants["passage_mu"] * (words * usual + rest[:, -1:])
    logs = (1 - passage) * np.log(whole) + passage * np.log(best / (2 * STRIDE + constants["passage_mu"]))
    prior = constants["length_prior"] * profile.unevenness * np.log((lengths + 1) / (average + 1))
    by_query = sparse.csc_array((np.ones(len(queries)), queries, np.arange(len(queries) + 1)))
    return _times(by_query, weights[:, None] * logs) + prior * np.sqrt(length)[:, None], length


def loss(pools: Pools, constants: Constants, trust: Coefficients, steepness: float) -> float:
    """A smooth stand-in for MAP: each relevant document's chance of beating the others. A lost cause counts little."""
    own, length = scores(pools, constants, trust)
    own = own * steepness / np.sqrt(length)[:, None]
    odds = np.exp(own - np.max(own, axis=1, keepdims=True))
    relevant = pools.is_relevant.sum(axis=1, keepdims=True)
    others = np.sum(odds * ~pools.is_relevant, axis=1, keepdims=True) / relevant
    return -np.sum(np.log(odds / (odds + others + 1e-100) + 0.1) * pools.is_relevant / relevant) / len(own)


def fit(cases: Sequence[tuple[Pools, float]], steps: int = 80) -> tuple[Constants, Coefficients]:
    """The numbers with the least weighted loss over the cases. Each case has a steepness of its own."""
    plain, (starts, highest) = np.array(Signs(), float), np.log(list(CONSTANTS.values())).T
    size, total = len(CONSTANTS) + len(TRUST) * len(plain), sum(weight for _, weight in cases)
    # The optimiser's steps suit all numbers alike if the signs that run to large values are scaled down.
    scales = np.array([0.4 if sign.endswith(("seen", "covered", "rivals")) else 1 for sign in Signs._fields])

    def unpack(point: np.ndarray) -> tuple[Constants, Coefficients]:
        changes = np.reshape(point[len(CONSTANTS) : size], (len(TRUST), -1)) * scales
        constants = {name: np.exp(point[number]) for number, name in enumerate(CONSTANTS)}
        return constants, {name: plain + changes[number] for number, name in enumerate(TRUST)}

    def objective(point: np.ndarray) -> float:
        (constants, trust), steepnesses = unpack(point), 2 * np.exp(3 * point[size:])
        losses = (weight * loss(own, constants, trust, steepnesses[n]) for n, (own, weight) in enumerate(cases))
        strays = [point[: len(starts)] - starts, *((own - plain)[1:] for own in trust.values())]
        return sum(losses) / total + PULL * sum(np.sum(own**2) for own in strays)

    start = np.concatenate([starts, np.tile([-1.0] + [0] * (len(plain) - 1), len(TRUST)), np.zeros(len(cases))])
    bounds = [(None, most) for most in highest] + [(-5, 5)] * (size - len(CONSTANTS)) + [(-1, 1)] * len(cases)
    options = {"maxiter": steps, "maxcor": 50}
    found = optimize.minimize(value_and_grad(objective), start, jac=True, bounds=bounds, options=options)
    constants, trust = unpack(found.x)
    return (
        {name: float(f"{value:.3g}") for name, value in constants.items()},
        {name: own.round(2) + 0 for name, own in trust.items()},
    )
