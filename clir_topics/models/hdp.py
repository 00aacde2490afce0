"""The hierarchical Dirichlet process: LDA and BiLDA that find their own number of topics."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from clir_topics.errors import InputError
from clir_topics.models.estimator import Monitor, TopicEstimator
from clir_topics.models.hdp_franchise import Customers, Seating, reorder_dishes, reseat_customers
from clir_topics.models.parameters import Count, NumTopics, Prior, Whole
from clir_topics.models.topics import Topics
from clir_topics.resources import require_memory

# Spare topics die quickly, but a missing one is slow to be born.
_FEWEST_FIRST_TOPICS = 50
_NEW_TOPICS_PER_SWEEP = 32
_BYTES_PER_TOKEN = 64
# A generous first β gives broad topics that then divide. A small one gives fragments that hardly merge.
_FIRST_BETA, _BETA_STEP = 0.2, 0.1
# Shape and rate of the vague Gamma prior on each of α, β and γ.
_SHAPE, _RATE = 1.0, 0.1


class HDP(TopicEstimator):
    """Gibbs sampling in the Chinese restaurant franchise. It starts from max(`n_components`, 50) topics.

    `alpha` is a document's readiness to open a table and `gamma` the corpus's readiness to open a topic.
    They and each language's `beta`, on which the number of topics depends most, are sampled unless given.
    The objective is log P(words | topic assignments). Sampling takes one thread; `n_jobs` serves `transform`.
    """

    def __init__(
        self,
        n_components: NumTopics = 100,
        *,
        alpha: Prior | None = None,
        beta: Prior | None = None,
        gamma: Prior | None = None,
        max_iter: Count = 300,
        random_state: Whole = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, counts: list[sparse.csr_array], monitor: Monitor) -> tuple[list[Topics], np.ndarray]:
        needed = _BYTES_PER_TOKEN * sum(side.sum() for side in counts)
        needed += 16 * self.n_components * sum(side.shape[1] for side in counts)
        require_memory(needed, "HDP", "use fewer documents or start from fewer topics")
        customers = _customers(counts)
        state = monitor.restore() or self._random_start(customers)
        seating = _seat(customers, state["tables"], state["table_topics"])
        priors, trace = np.array(state["priors"]), state["trace"].tolist()
        for iteration in range(len(trace) + 1, self.max_iter + 1):
            random = np.random.default_rng([self.random_state, iteration])
            alpha, gamma, betas = priors[0], priors[1], priors[2:]
            reseat_customers(customers, seating, alpha, betas, gamma, random)
            by_table = customers.words[np.argsort(seating.tables, kind="stable")]
            reorder_dishes(customers, seating, by_table, betas, gamma, random)
            seating = _seat(customers, seating.tables, seating.table_topics)

            topics, tables = _topics(customers, seating, priors), seating.topic_tables.sum()
            sides = zip(topics.word_topic, betas, strict=True)
            priors = np.hstack([
                self.alpha or _concentration(alpha, np.diff(customers.offsets), tables, random),
                self.gamma or _concentration(gamma, np.array([tables]), topics.num_topics, random),
                *(self.beta or _smoothing(side, beta, random) for side, beta in sides),
            ], dtype=np.float64)  # fmt: skip
            objective = sum(map(_word_likelihood, topics.word_topic, priors[2:])) / len(by_table)
            trace.append([iteration, objective])
            if monitor.step(iteration, objective):
                monitor.save(_state(seating.tables, seating.table_topics, priors, trace))
        return [_topics(customers, seating, priors)], np.array(trace)

    def _random_start(self, customers: Customers) -> Mapping[str, np.ndarray]:
        """Each token alone at a table with a random topic."""
        tables = np.arange(len(customers.words))
        num_topics = max(self.n_components, _FEWEST_FIRST_TOPICS)
        topics = np.random.default_rng(self.random_state).integers(num_topics, size=len(tables))
        betas = [self.beta or _FIRST_BETA] * len(customers.vocabulary_sizes)
        return _state(tables, topics, np.array([self.alpha or 1, self.gamma or 1, *betas], np.float64), [])


def _state(
    tables: np.ndarray, table_topics: np.ndarray, priors: np.ndarray, trace: list[list[float]]
) -> dict[str, np.ndarray]:
    """`priors` holds α, γ and then each language's β."""
    return {"tables": tables, "table_topics": table_topics, "priors": priors, "trace": np.array(trace)}


def _topics(customers: Customers, seating: Seating, priors: np.ndarray) -> Topics:
    """The topics in use. A new document's prior on each is α·m[k] / (Σ m + γ)."""
    tables = np.trim_zeros(seating.topic_tables)
    word_topic = sparse.csr_array(seating.word_topic[:, : len(tables)], dtype=np.float32)
    sides = [word_topic[customers.word_languages == side] for side in range(len(seating.topic_totals))]
    return Topics("hdp", sides, priors[0] * tables / (tables.sum() + priors[1]), priors[2:])


def _customers(counts: list[sparse.csr_array]) -> Customers:
    merged = sparse.hstack(counts, format="csr")
    repeats = merged.data.astype(np.int64)
    if (repeats != merged.data).any():
        raise InputError("the HDP seats whole tokens and some counts are fractions; give raw counts")
    sizes = np.array([side.shape[1] for side in counts])
    return Customers(
        offsets=np.append(0, np.cumsum(repeats))[merged.indptr],
        words=np.repeat(merged.indices, repeats).astype(np.int32),
        word_languages=np.repeat(np.arange(len(counts), dtype=np.int32), sizes),
        vocabulary_sizes=sizes,
    )


def _seat(customers: Customers, tables: np.ndarray, table_topics: np.ndarray) -> Seating:
    """Count afresh, closing the gaps that empty tables and topics left and making room for new topics."""
    taken = np.bincount(tables, minlength=len(tables)) > 0
    before = np.append(0, np.cumsum(taken))
    firsts = np.repeat(customers.offsets[:-1], np.diff(customers.offsets))
    moved_to = firsts + before[:-1] - before[firsts]
    in_use = np.bincount(table_topics[taken]) > 0
    served = np.zeros(len(tables), np.int32)
    served[moved_to[taken]] = (np.cumsum(in_use) - 1)[table_topics[taken]]
    tables, capacity = moved_to[tables], int(in_use.sum()) + _NEW_TOPICS_PER_SWEEP

    def by_topic(rows: np.ndarray, num_rows: int) -> np.ndarray:
        return _tally(rows * np.int64(capacity) + served[tables], num_rows * capacity).reshape(-1, capacity)

    return Seating(
        tables=tables,
        table_topics=served,
        table_sizes=_tally(tables, len(tables)),
        topic_tables=_tally(served[moved_to[taken]], capacity),
        word_topic=by_topic(customers.words, len(customers.word_languages)),
        topic_totals=by_topic(customers.word_languages[customers.words], len(customers.vocabulary_sizes)),
    )


def _tally(values: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(values, minlength=size).astype(np.int32)


def _concentration(current: float, sizes: np.ndarray, tables: int, random: np.random.Generator) -> float:
    """Sample the concentration of restaurants of these `sizes` with `tables` in all, as Teh et al. do."""
    sizes = sizes[sizes > 0]
    shape = _SHAPE + tables - (random.random(len(sizes)) < sizes / (sizes + current)).sum()
    rate = _RATE - np.log(random.beta(current + 1, sizes)).sum()
    return random.gamma(shape, 1 / rate)


def _smoothing(word_topic: sparse.csr_array, current: float, random: np.random.Generator) -> float:
    """One Metropolis step for β. It is short, lest the random start's flat topics draw β up for good."""
    proposal = current * np.exp(random.normal(0, _BETA_STEP))
    gain = _word_likelihood(word_topic, proposal) - _word_likelihood(word_topic, current)
    gain += _SHAPE * np.log(proposal / current) - _RATE * (proposal - current)
    return proposal if gain > -random.standard_exponential() else current


def _word_likelihood(word_topic: sparse.csr_array, beta: float) -> float:
    """One language's log P(w | z) = Σ_k log [Γ(V·β) / Γ(v[k] + V·β) · Π_w Γ(v[k,w] + β) / Γ(β)]."""
    counts, mass = word_topic.data.astype(np.float64), word_topic.shape[0] * beta
    totals = np.bincount(word_topic.indices, counts)
    return (gammaln(counts + beta) - gammaln(beta)).sum() + (gammaln(mass) - gammaln(totals + mass)).sum()
