"""What an estimator reports to while it fits: a progress bar and the checkpoint."""

from collections.abc import Mapping

import numpy as np
from tqdm import tqdm

from clir_topics.training.checkpoint import Checkpoint


class FitMonitor:
    """Implements `models.estimator.Monitor`."""

    def __init__(self, bar: tqdm, objective_name: str, checkpoint: Checkpoint) -> None:
        self._bar, self._objective_name, self._checkpoint = bar, objective_name, checkpoint

    def restore(self) -> Mapping[str, np.ndarray] | None:
        state, self._checkpoint.state = self._checkpoint.state, {}
        return state or None

    def step(self, iteration: int, objective: float | None) -> bool:
        if objective is not None:
            self._bar.set_postfix_str(f"{self._objective_name} {objective:.4f}", refresh=False)
        if self._bar.n == 0:  # rounds done before a break must not count towards the rate
            self._bar.n = self._bar.initial = self._bar.last_print_n = max(iteration - 1, 0)
        self._bar.update(iteration - self._bar.n)
        return self._checkpoint.due

    def save(self, state: Mapping[str, np.ndarray]) -> None:
        self._checkpoint.save(state)
