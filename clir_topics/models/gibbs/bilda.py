"""The Gibbs estimator: its settings, and what happens after which sweep."""

from contextlib import nullcontext
from functools import partial

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.models.estimator import Monitor, TopicEstimator
from clir_topics.models.gibbs.blocks import Blocks
from clir_topics.models.gibbs.chain import Chain
from clir_topics.models.gibbs.evidence import Evidence
from clir_topics.models.gibbs.progress import Progress
from clir_topics.models.gibbs.remote import remote_sweeps
from clir_topics.models.parameters import Count, NumBlocks, NumTopics, Prior, Whole
from clir_topics.models.topics import Topics
from clir_topics.resources import require_memory

_MEASURE_EVERY = 10
_STAGED_DOCUMENTS_PER_TOPIC = 10


class BiLDA(TopicEstimator):
    """LDA in which aligned documents share one θ and each language has its own φ (Mimno et al., 2009).

    One language gives plain LDA. `alpha` (50/K by default) is one topic's prior, and `beta` one word's.
    `alpha_scales` multiplies α for each document, for a corpus that mixes long and short ones.
    Of the `max_iter` sweeps, the last gives a sample, as do `n_samples - 1` earlier ones, `sample_spacing`
    apart. During the first `burn_in` (a quarter by default) no sample is kept and no prior is learned.

    `n_blocks` blocks are sampled at a time, on `n_jobs` threads or on the Dask cluster at `scheduler`. The
    corpus decides their number by default, and 1 gives the exact serial sampler. `parallelism_` is the ratio
    of a sweep's work to its critical path, and `trace_` holds log P(words, assignments) per token.
    """

    def __init__(
        self,
        n_components: NumTopics = 100,
        *,
        alpha: Prior | None = None,
        alpha_scales: np.ndarray | None = None,
        beta: Prior = 0.01,
        max_iter: Count = 200,
        learn_priors: bool = False,
        burn_in: Whole | None = None,
        n_samples: Count = 1,
        sample_spacing: Count = 10,
        n_blocks: NumBlocks | None = None,
        random_state: Whole = 0,
        n_jobs: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.alpha_scales = alpha_scales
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
        self._check_samples()
        check_counts(counts)
        alpha = 50 / self.n_components if self.alpha is None else self.alpha
        priors = np.full(self.n_components, alpha, float), np.full(len(counts), self.beta, float)
        chain = self._chain(Blocks.cut(counts, self.n_blocks, self.alpha_scales), *priors)
        progress = Progress(chain)
        if (state := monitor.restore()) is not None:
            progress.restore(state)

        local = nullcontext(partial(chain.sweep, threads=self.n_jobs))
        with remote_sweeps(chain, self.scheduler) if self.scheduler else local as sweep:
            while progress.sweeps < self.max_iter:
                progress.sweeps += 1
                chain.advance(progress.sweeps, self._stride(chain, progress.sweeps), sweep)
                objective = self._measure(progress)
                if progress.sweeps in self._sampled_sweeps:
                    progress.samples.append(chain.topics())
                if monitor.step(progress.sweeps, objective):
                    monitor.save(progress.state())
        self.n_iter_, self.parallelism_ = self.max_iter, chain.blocks.parallelism
        return progress.samples, np.array(progress.trace)

    def _chain(self, blocks: Blocks, alpha: np.ndarray, beta: np.ndarray) -> Chain:
        return Chain(blocks, alpha, beta, self.random_state)

    @property
    def _burn_in(self) -> int:
        return self.max_iter // 4 if self.burn_in is None else self.burn_in

    @property
    def _sampled_sweeps(self) -> range:
        return range(self.max_iter, self._burn_in, -self.sample_spacing)[: self.n_samples]

    def _stride(self, chain: Chain, sweep: int) -> int:
        """Topics form in as few passes over part of a large corpus as over all, so they start on a part."""
        shards = chain.blocks.shards
        documents = sum(len(shard.bounds) for shard in shards)
        large = len(shards) > 1 and documents >= _STAGED_DOCUMENTS_PER_TOPIC * self.n_components
        stage = min(10, self._burn_in // 5) if large else 0
        return 4 if sweep <= stage else 2 if sweep <= 2 * stage else 1

    def _measure(self, progress: Progress) -> float | None:
        """Now and then, once all tokens have a topic: learn the priors and trace the likelihood."""
        chain, sweep = progress.chain, progress.sweeps
        due = sweep % _MEASURE_EVERY == 0 or sweep == self.max_iter or not progress.trace
        if not due or self._stride(chain, sweep) > 1:
            return None
        objective = self._objective(chain, self.learn_priors and sweep > self._burn_in)
        progress.trace.append([sweep, objective])
        return objective

    def _objective(self, chain: Chain, learn: bool) -> float:
        evidence = Evidence(chain, self.n_jobs)
        if learn:
            chain.alpha, chain.beta = evidence.better_alpha(chain.alpha), evidence.better_beta(chain.beta)
        return evidence.log_likelihood(chain.alpha, chain.beta)

    def _check_samples(self) -> None:
        if len(self._sampled_sweeps) < self.n_samples:
            raise InputError(
                f"{self.max_iter} iterations with a burn-in of {self._burn_in} leave room for "
                f"{len(self._sampled_sweeps)} samples {self.sample_spacing} apart, not {self.n_samples}; "
                "give more iterations, or a shorter burn-in or spacing"
            )


def check_counts(counts: list[sparse.csr_array]) -> None:
    if any(side.dtype.kind == "f" and np.any(side.data % 1) for side in counts):
        raise InputError("Gibbs sampling assigns whole tokens and some counts are fractions; give raw counts")
    tokens = sum(side.data.sum(dtype=np.float64) for side in counts)
    # A token takes 6 bytes, and as much again in rows and checkpoints. Cutting copies the matrices once.
    needed = 12 * tokens + sum(8 * side.nnz + 100 * sum(side.shape) for side in counts)
    require_memory(needed, f"sampling {tokens:,.0f} tokens", "train on fewer documents")
