"""The state of a Markov chain over topic assignments."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from clir_topics.models.gibbs.blocks import Blocks
from clir_topics.models.gibbs.kernel import sample_block
from clir_topics.models.gibbs.rows import Rows
from clir_topics.models.topics import Topics
from clir_topics.resources import map_threads


class Chain:
    """Each token's topic, and the counts that follow from them. Before the first sweep no token has one."""

    def __init__(self, blocks: Blocks, alpha: np.ndarray, beta: np.ndarray, seed: int) -> None:
        self.blocks, self.alpha, self.beta, self.seed = blocks, alpha, beta, seed
        self.assignments = [np.full(len(shard.words), len(alpha), np.uint16) for shard in blocks.shards]
        self.rows = [Rows.empty(blocks.frequencies[group], len(alpha)) for group in blocks.groups]
        self.totals = np.zeros((len(beta), len(alpha)), np.int64)

    def sweep(self, iteration: int, threads: int | None) -> None:
        """Draw every token's topic anew."""
        steps = self.blocks.steps
        seeds = np.random.default_rng([self.seed, iteration]).integers(2**63, size=steps.shape)

        def sample(block: tuple[int, int, int]) -> np.ndarray:
            shard, group, seed = block
            return sample_block(
                self.blocks.shards[shard],
                self.assignments[shard],
                group,
                self.rows[group],
                self.totals,
                self.alpha,
                self.beta,
                self.blocks.vocabulary_sizes,
                seed,
            )

        for groups, step_seeds in zip(steps, seeds, strict=True):
            self.totals += sum(
                map_threads(sample, zip(range(len(groups)), groups, step_seeds, strict=True), threads)
            )

    def word_topic(self) -> list[sparse.csr_array]:
        """Each language's counts, words by topics."""
        grouped = sparse.vstack([rows.matrix(len(self.alpha)) for rows in self.rows], format="csr")
        places = np.argsort(np.concatenate(self.blocks.groups))
        return [grouped[words] for words in np.split(places, np.cumsum(self.blocks.vocabulary_sizes)[:-1])]

    def topics(self) -> Topics:
        sides = [side.sorted_indices().astype(np.float32) for side in self.word_topic()]
        return Topics("gibbs", sides, self.alpha.copy(), self.beta.copy())

    def arrays(self) -> Mapping[str, np.ndarray]:
        """All that sampling changes, by name and not copied: writing to them restores a chain."""
        arrays = {"alpha": self.alpha, "beta": self.beta, "totals": self.totals}
        for part, (assignments, rows) in enumerate(zip(self.assignments, self.rows, strict=True)):
            arrays[f"assignments-{part}"] = assignments
            arrays |= {f"row-{name}-{part}": array for name, array in rows._asdict().items()}
        return arrays
