"""How far a fit has come, and its form in a checkpoint."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.models.gibbs.chain import Chain
from clir_topics.models.topics import Topics

_CSR_PARTS = ("data", "indices", "indptr")


@dataclass
class Progress:
    """A chain after so many sweeps, with the samples and the trace gathered on the way."""

    chain: Chain
    sweeps: int = 0
    samples: list[Topics] = field(default_factory=list)
    trace: list[list[float]] = field(default_factory=list)

    def state(self) -> dict[str, np.ndarray]:
        state = {name: array.copy() for name, array in self.chain.arrays().items()}
        state |= {"progress": np.array([self.sweeps, len(self.samples)]), "trace": np.array(self.trace)}
        for number, sample in enumerate(self.samples):
            state |= {f"sample-{number}-alpha": sample.alpha, f"sample-{number}-beta": sample.beta}
            for language, side in enumerate(sample.word_topic):
                state |= {f"sample-{number}-{language}-{part}": getattr(side, part) for part in _CSR_PARTS}
        return state

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        for name, array in self.chain.arrays().items():
            if name not in state or state[name].shape != array.shape:
                raise InputError("the checkpoint is of another corpus or other settings; train afresh")
            array[...] = state[name]
        self.sweeps, kept = state["progress"].tolist()
        self.samples = [self._sample(state, f"sample-{number}") for number in range(kept)]
        self.trace = state["trace"].tolist()

    def _sample(self, state: Mapping[str, np.ndarray], name: str) -> Topics:
        alpha, beta = state[f"{name}-alpha"], state[f"{name}-beta"]
        sides = [
            sparse.csr_array(tuple(state[f"{name}-{language}-{part}"] for part in _CSR_PARTS), (size, len(alpha)))
            for language, size in enumerate(self.chain.blocks.vocabulary_sizes)
        ]
        return Topics("gibbs", sides, alpha, beta)
