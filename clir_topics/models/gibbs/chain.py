"""The state of a Markov chain over topic assignments."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.models.gibbs.blocks import Blocks
from clir_topics.models.gibbs.kernel import Block, sample_block
from clir_topics.models.gibbs.rows import Rows
from clir_topics.models.topics import Topics
from clir_topics.resources import map_threads

Schedule = list[list[Block]]
Runner = Callable[[Schedule], None]

_FLAT_PRIOR = 1e9


class Chain:
    """Each token's topic, and the counts that follow from them. At first no token has one."""

    method = "gibbs"

    def __init__(self, blocks: Blocks, alpha: np.ndarray, beta: np.ndarray, seed: int) -> None:
        self.blocks, self.alpha, self.beta, self.seed = blocks, alpha, beta, seed
        self.assignments = [np.full(len(shard.words), len(alpha), np.uint16) for shard in blocks.shards]
        self.rows = [Rows.empty(blocks.frequencies[group], len(alpha)) for group in blocks.groups]
        self.totals = np.zeros((len(beta), len(alpha)), np.int64)

    def advance(self, iteration: int, stride: int, run: Runner) -> None:
        """One sweep, whose schedule `run` carries out here or on a cluster."""
        run(self.schedule(iteration, stride))

    def schedule(
        self, iteration: int, stride: int = 1, languages: range | None = None, sizes: np.ndarray | None = None
    ) -> Schedule:
        """A sweep's steps, each with one block for every shard.

        A sweep over every `stride`-th document passes over those `stride` times, and so costs about the same.
        It may be kept to some `languages`. `sizes` stands in for the number of words in each.
        """
        languages = languages or range(len(self.beta))
        sizes = self.blocks.vocabulary_sizes if sizes is None else sizes
        groups = np.tile(self.blocks.steps, (stride, 1))
        seeds = np.random.default_rng([self.seed, iteration]).integers(2**63, size=groups.shape)
        priors = [(self.alpha, self.beta)] * len(groups)
        if not self.totals.any():
            # The first topics are drawn uniformly. Under the true β, a word would cling to its first one.
            flat = np.full_like(self.alpha, _FLAT_PRIOR), np.full_like(self.beta, _FLAT_PRIOR)
            priors[: len(self.rows)] = [flat] * len(self.rows)
        return [
            [Block(group, languages, stride, seed, alpha, beta, sizes) for group, seed in step]
            for step, (alpha, beta) in zip(np.dstack([groups, seeds]).tolist(), priors, strict=True)
        ]

    def sweep(self, schedule: Schedule, threads: int | None = None) -> None:
        """Run the steps in turn, and the blocks of each side by side."""

        def sample(task: tuple[int, Block]) -> np.ndarray:
            part, block = task
            shard, assignments = self.blocks.shards[part], self.assignments[part]
            return sample_block(block, shard, assignments, self.rows[block.group], self.totals)

        for step in schedule:
            self.totals += sum(map_threads(sample, enumerate(step), threads))

    def word_topic(self) -> list[sparse.csr_array]:
        """Each language's counts, words by topics."""
        grouped = sparse.vstack([rows.matrix(len(self.alpha)) for rows in self.rows], format="csr")
        places = np.argsort(np.concatenate(self.blocks.groups))
        return [grouped[words] for words in np.split(places, np.cumsum(self.blocks.vocabulary_sizes)[:-1])]

    def topics(self) -> Topics:
        sides = [side.sorted_indices().astype(np.float32) for side in self.word_topic()]
        return Topics(self.method, sides, self.alpha.copy(), self.beta.copy())

    def state(self) -> dict[str, np.ndarray]:
        """Copies of all that sampling changes, by name."""
        arrays = {"alpha": self.alpha, "beta": self.beta, "totals": self.totals}
        for part, (assignments, rows) in enumerate(zip(self.assignments, self.rows, strict=True)):
            arrays[f"assignments-{part}"] = assignments
            arrays |= {f"row-{name}-{part}": array for name, array in rows._asdict().items()}
        return {name: array.copy() for name, array in arrays.items()}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        parts = range(len(self.rows))
        shapes = {"totals": self.totals.shape} | {f"assignments-{part}": self.assignments[part].shape for part in parts}
        shapes |= {f"row-sizes-{part}": self.rows[part].sizes.shape for part in parts}
        if any(np.shape(state.get(name, 0)) != shape for name, shape in shapes.items()):
            raise InputError("the checkpoint is of another corpus or other settings; train afresh")
        self.alpha, self.beta, self.totals = (np.array(state[name]) for name in ("alpha", "beta", "totals"))
        self.assignments = [np.array(state[f"assignments-{part}"]) for part in parts]
        self.rows = [Rows(*(np.array(state[f"row-{name}-{part}"]) for name in Rows._fields)) for part in parts]
