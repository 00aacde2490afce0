"""What a user can ask of training, and the estimators that follow from it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from clir_topics import models
from clir_topics.errors import InputError
from clir_topics.limits import MAX_TOPICS
from clir_topics.training import defaults
from clir_topics.training.defaults import CorpusSize

if TYPE_CHECKING:
    from clir_topics.models.estimator import TopicEstimator

_ESTIMATORS = {"gibbs": "BiLDA", "variational": "VariationalLDA", "hdp": "HDP", "plsa": "PLSA", "lsa": "LSA"}
_PARAMETERS = {
    "iterations": "max_iter",
    "alpha": "alpha",
    "beta": "beta",
    "learn_priors": "learn_priors",
    "samples": "n_samples",
    "burn_in": "burn_in",
    "sample_spacing": "sample_spacing",
}
_LEAST = {
    "iterations": 1, "seed": 0, "chains": 1, "samples": 1, "burn_in": 0, "sample_spacing": 1,
    "min_documents": 1,
}  # fmt: skip


@dataclass(frozen=True)
class TrainingSettings:
    """Everything but the corpus that decides a model. None leaves the choice to `defaults` or the estimator.

    Each K in `num_topics` is fitted `chains` times, and each fit gives `samples` members. The topics leave
    out words in fewer than `min_documents`, or more than `max_document_share`, of a language's documents.
    """

    num_topics: int | Sequence[int] | None = None
    method: str = "gibbs"
    iterations: int | None = None
    seed: int = 0
    alpha: float | None = None
    beta: float | None = None
    learn_priors: bool = False
    chains: int = 1
    samples: int | None = None
    burn_in: int | None = None
    sample_spacing: int | None = None
    concatenate: bool = False
    min_documents: int | None = None
    max_document_share: float | None = None

    def __post_init__(self) -> None:
        if self.method not in _ESTIMATORS:
            raise InputError(f"there is no method {self.method!r}; choose from {', '.join(_ESTIMATORS)}")
        for size in self._sizes:
            if not (1 <= size <= MAX_TOPICS and size == int(size)):
                raise InputError(f"--num-topics is {size}; give a whole number from 1 to {MAX_TOPICS:,}")
        if len(set(self._sizes)) < len(self._sizes):
            raise InputError("--num-topics repeats a number; for several runs of one size use --chains")
        for name, least in _LEAST.items():
            if (value := getattr(self, name)) is not None and not least <= value < 2**32:
                raise InputError(f"{_flag(name)} is {value}; give a number from {least} to {2**32 - 1:,}")
        for name in ("alpha", "beta"):
            if (value := getattr(self, name)) is not None and not 0 < value < inf:
                raise InputError(f"{_flag(name)} is {value}; give a positive number")
        if self.max_document_share is not None and not 0 < self.max_document_share <= 1:
            raise InputError(f"--max-document-share is {self.max_document_share}; give a share in (0, 1]")
        accepted = self._estimator().get_params()
        for name in self._given():
            if _PARAMETERS[name] not in accepted:
                raise InputError(f"{_flag(name)} does not apply to --method {self.method}; leave it out")

    def resolved(self, size: CorpusSize) -> "TrainingSettings":
        """These settings with the defaults for a corpus of this size filled in."""
        return replace(
            self,
            num_topics=sorted(int(k) for k in self._sizes or defaults.num_topics(size)),
            iterations=self.iterations or (self._sweeps(size) if self.method == "gibbs" else None),
            min_documents=self.min_documents or defaults.min_documents(size),
            max_document_share=self.max_document_share or defaults.max_document_share(size),
        )

    def estimators(self, size: CorpusSize) -> list["TopicEstimator"]:
        """One unfitted estimator for each K and chain."""
        estimators = []
        for num_topics in self._sizes:
            parameters: dict[str, Any] = {"n_components": num_topics}
            if self.method in ("gibbs", "variational"):
                parameters["alpha"] = defaults.alpha(size, num_topics)
            parameters |= {_PARAMETERS[name]: value for name, value in self._given().items()}
            for chain in range(self.chains):
                # Not seed + chain, or runs with neighbouring seeds would share chains.
                seed = int(np.random.default_rng([self.seed, chain]).integers(2**31)) if chain else self.seed
                estimators.append(self._estimator().set_params(random_state=seed, **parameters))
        return estimators

    def record(self) -> dict[str, Any]:
        """The settings as plain JSON values."""
        return {name: np.asarray(value).tolist() for name, value in asdict(self).items()}

    @property
    def _sizes(self) -> list[int]:
        return [] if self.num_topics is None else np.ravel(self.num_topics).tolist()

    def _sweeps(self, size: CorpusSize) -> int:
        """The default, or more if the burn-in and samples asked for need more."""
        sampling = ((self.samples or 1) - 1) * (self.sample_spacing or self._estimator().sample_spacing)
        burn_in = max(defaults.sweeps(size), sampling) // 2 if self.burn_in is None else self.burn_in + 1
        return max(defaults.sweeps(size), burn_in + sampling)

    def _estimator(self) -> "TopicEstimator":
        return getattr(models, _ESTIMATORS[self.method])()

    def _given(self) -> dict[str, Any]:
        values = self.record()
        return {name: values[name] for name in _PARAMETERS if values[name] is not None and values[name] is not False}


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
