"""The hierarchical Dirichlet process: LDA and BiLDA that find their own number of topics."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from clir_topics.models.diagnostics.evidence import word_likelihood
from clir_topics.models.estimator import Monitor, TopicEstimator
from clir_topics.models.hdp_franchise import Customers, Seating, reorder_dishes, reseat_customers
from clir_topics.models.topics import Topics
from clir_topics.resources import require_memory

_NEW_TOPICS_PER_SWEEP = 32
_BYTES_PER_TOKEN = 64
# Shape and rate of the vague Gamma prior on each concentration.
_SHAPE, _RATE = 1.0, 0.1


class HDP(TopicEstimator):
    """Gibbs sampling in the Chinese restaurant franchise, starting from `n_components` topics.

    `alpha` is a document's readiness to open a table and `gamma` the corpus's readiness to open a topic.
    Each is sampled unless given. The objective is log P(words | topic assignments). Sampling takes one
    thread; `n_jobs` serves `transform`.
    """

    def __init__(
        self,
        n_components: int = 100,
        *,
        alpha: float | None = None,
        beta: float = 0.01,
        gamma: float | None = None,
        max_iter: int = 200,
        random_state: int = 0,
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
        (alpha, gamma), trace = state["concentrations"], state["trace"].tolist()
        for iteration in range(len(trace) + 1, self.max_iter + 1):
            random = np.random.default_rng([self.random_state, iteration])
            reseat_customers(customers, seating, alpha, float(self.beta), gamma, random)
            by_table = customers.words[np.argsort(seating.tables, kind="stable")]
            reorder_dishes(customers, seating, by_table, float(self.beta), gamma, random)
            seating = _seat(customers, seating.tables, seating.table_topics)
            tables, topics = seating.topic_tables.sum(), np.count_nonzero(seating.topic_tables)
            alpha = float(self.alpha or _concentration(alpha, np.diff(customers.offsets), tables, random))
            gamma = float(self.gamma or _concentration(gamma, np.array([tables]), topics, random))
            objective = word_likelihood(self._topics(customers, seating, alpha, gamma)) / len(by_table)
            trace.append([iteration, objective])
            if monitor.step(iteration, objective):
                monitor.save(_state(seating.tables, seating.table_topics, alpha, gamma, trace))
        return [self._topics(customers, seating, alpha, gamma)], np.array(trace)

    def _random_start(self, customers: Customers) -> Mapping[str, np.ndarray]:
        """Each token alone at a table with a random topic."""
        tables = np.arange(len(customers.words))
        topics = np.random.default_rng(self.random_state).integers(self.n_components, size=len(tables))
        return _state(tables, topics, self.alpha or 1.0, self.gamma or 1.0, [])

    def _topics(self, customers: Customers, seating: Seating, alpha: float, gamma: float) -> Topics:
        """The topics in use. A new document's prior on each is α·m[k] / (Σ m + γ)."""
        tables = np.trim_zeros(seating.topic_tables)
        word_topic = sparse.csr_array(seating.word_topic[:, : len(tables)], dtype=np.float32)
        sides = [word_topic[customers.word_languages == side] for side in range(len(seating.topic_totals))]
        return Topics(
            "hdp", sides, alpha * tables / (tables.sum() + gamma), np.full(len(sides), float(self.beta))
        )


def _state(
    tables: np.ndarray, table_topics: np.ndarray, alpha: float, gamma: float, trace: list[list[float]]
) -> dict[str, np.ndarray]:
    return {
        "tables": tables,
        "table_topics": table_topics,
        "concentrations": np.array([alpha, gamma], np.float64),
        "trace": np.array(trace),
    }


def _customers(counts: list[sparse.csr_array]) -> Customers:
    merged = sparse.hstack(counts, format="csr")
    repeats = np.ceil(merged.data).astype(np.int64)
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
    tables, capacity = moved_to[tables], in_use.sum() + _NEW_TOPICS_PER_SWEEP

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
    """Sample the concentration of restaurants of these `sizes` with `tables` in all (Teh et al., appendix A)."""
    sizes = sizes[sizes > 0]
    shape = _SHAPE + tables - (random.random(len(sizes)) < sizes / (sizes + current)).sum()
    rate = _RATE - np.log(random.beta(current + 1, sizes)).sum()
    return random.gamma(shape, 1 / rate)
