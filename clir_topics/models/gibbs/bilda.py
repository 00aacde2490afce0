"""The Gibbs estimator: its settings, and what happens after which sweep."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.limits import MAX_TOPICS
from clir_topics.models.estimator import Monitor, TopicEstimator
from clir_topics.models.gibbs.blocks import Blocks
from clir_topics.models.gibbs.chain import Chain
from clir_topics.models.gibbs.evidence import Evidence
from clir_topics.models.topics import Topics

_MEASURE_EVERY = 10
_CSR_PARTS = ("data", "indices", "indptr")


class BiLDA(TopicEstimator):
    """LDA in which aligned documents share one θ and each language has its own φ."""

    def __init__(
        self,
        n_components: int = 100,
        *,
        alpha: float | None = None,
        beta: float = 0.01,
        max_iter: int = 200,
        learn_priors: bool = False,
        burn_in: int | None = None,
        n_samples: int = 1,
        sample_spacing: int = 10,
        n_blocks: int | None = None,
        random_state: int = 0,
        n_jobs: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.beta = beta
        self.max_iter = max_iter
        self.learn_priors = learn_priors
        self.burn_in = burn_in
        self.n_samples = n_samples
        self.sample_spacing = sample_spacing
        self.n_blocks = n_blocks
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.scheduler = scheduler

    def _fit(self, counts: list[sparse.csr_array], monitor: Monitor) -> tuple[list[Topics], np.ndarray]:
        if not 1 <= self.n_components <= MAX_TOPICS:
            raise InputError(f"the number of topics is {self.n_components}; give 1 to {MAX_TOPICS}")
        burn_in = self.max_iter // 4 if self.burn_in is None else self.burn_in
        kept = range(self.max_iter, 0, -self.sample_spacing)[: self.n_samples]
        alpha = np.full(
            self.n_components, 50 / self.n_components if self.alpha is None else self.alpha, float
        )
        blocks = Blocks.cut(counts, self.n_blocks)
        chain = Chain(blocks, alpha, np.full(len(counts), self.beta, float), self.random_state)
        done, samples, trace = 0, [], []
        if (state := monitor.restore()) is not None:
            done, samples, trace = _restore(state, chain)

        for iteration in range(done + 1, self.max_iter + 1):
            chain.sweep(iteration, self.n_jobs)
            objective = None
            if iteration % _MEASURE_EVERY == 0 or iteration in (1, self.max_iter):
                evidence = Evidence(chain, self.n_jobs)
                if self.learn_priors and iteration >= burn_in:
                    chain.alpha, chain.beta = (
                        evidence.better_alpha(chain.alpha),
                        evidence.better_beta(chain.beta),
                    )
                objective = evidence.log_likelihood(chain.alpha, chain.beta)
                trace.append([iteration, objective])
            if iteration in kept:
                samples.append(chain.topics())
            if monitor.step(iteration, objective):
                monitor.save(_state(chain, iteration, samples, trace))
        self.n_iter_, self.parallelism_ = self.max_iter, blocks.parallelism
        return samples, np.array(trace)


def _state(chain: Chain, done: int, samples: list[Topics], trace: list[list[float]]) -> dict[str, np.ndarray]:
    state = {name: array.copy() for name, array in chain.arrays().items()}
    state |= {"progress": np.array([done, len(samples)]), "trace": np.array(trace)}
    for number, sample in enumerate(samples):
        state |= {f"sample-{number}-alpha": sample.alpha, f"sample-{number}-beta": sample.beta}
        for language, side in enumerate(sample.word_topic):
            state |= {f"sample-{number}-{language}-{part}": getattr(side, part) for part in _CSR_PARTS}
    return state


def _restore(state: Mapping[str, np.ndarray], chain: Chain) -> tuple[int, list[Topics], list[list[float]]]:
    for name, array in chain.arrays().items():
        if name not in state or state[name].shape != array.shape:
            raise InputError("the checkpoint is of another corpus or other settings; train afresh")
        array[...] = state[name]

    def sample(name: str) -> Topics:
        sides = [
            sparse.csr_array(
                tuple(state[f"{name}-{language}-{part}"] for part in _CSR_PARTS),
                shape=(size, len(chain.alpha)),
                copy=True,
            )
            for language, size in enumerate(chain.blocks.vocabulary_sizes)
        ]
        return Topics("gibbs", sides, np.array(state[f"{name}-alpha"]), np.array(state[f"{name}-beta"]))

    done, count = state["progress"].tolist()
    return done, [sample(f"sample-{number}") for number in range(count)], state["trace"].tolist()
