"""How far a fit has come, and its form in a checkpoint."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from clir_topics.models.gibbs.chain import Chain
from clir_topics.models.state import pack, unpack
from clir_topics.models.topics import Topics


@dataclass
class Progress:
    """A chain after so many sweeps, with the samples and the trace gathered on the way."""

    chain: Chain
    sweeps: int = 0
    samples: list[Topics] = field(default_factory=list)
    trace: list[list[float]] = field(default_factory=list)

    def state(self) -> dict[str, np.ndarray]:
        state = self.chain.state()
        state |= {"progress": np.array([self.sweeps, len(self.samples)]), "trace": np.array(self.trace)}
        for number, sample in enumerate(self.samples):
            name = f"sample-{number}"
            state |= {f"{name}-alpha": sample.alpha, f"{name}-beta": sample.beta}
            for language, side in enumerate(sample.word_topic):
                state |= pack(f"{name}-{language}", side)
            if sample.pairs is not None:
                state |= {f"{name}-pairs": sample.pairs} | pack(f"{name}-pair-topic", sample.pair_topic)
        return state

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        self.chain.restore(state)
        self.sweeps, kept = state["progress"].tolist()
        self.samples = [self._sample(state, f"sample-{number}") for number in range(kept)]
        self.trace = state["trace"].tolist()

    def _sample(self, state: Mapping[str, np.ndarray], name: str) -> Topics:
        alpha, beta, pairs = state[f"{name}-alpha"], state[f"{name}-beta"], state.get(f"{name}-pairs")
        sides = [unpack(f"{name}-{language}", state) for language in range(len(beta))]
        pair_topic = None if pairs is None else unpack(f"{name}-pair-topic", state)
        return Topics(self.chain.method, sides, alpha, beta, pairs=pairs, pair_topic=pair_topic)
