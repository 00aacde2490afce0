"""What a user can ask of training, and the estimators that follow from it."""

from dataclasses import asdict, dataclass, fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from clir_topics import models
from clir_topics.errors import InputError
from clir_topics.models.parameters import Count, NumTopics, Prior, Share, Whole
from clir_topics.training import defaults
from clir_topics.training.defaults import CorpusSize
from clir_topics.validation import check_fields, flag, suggest

if TYPE_CHECKING:
    from clir_topics.models.estimator import TopicEstimator

# The options that only some methods have, by the estimator's name for each.
_PARAMETERS = {
    "iterations": "max_iter",
    "alpha": "alpha",
    "beta": "beta",
    "learn_priors": "learn_priors",
    "samples": "n_samples",
    "burn_in": "burn_in",
    "sample_spacing": "sample_spacing",
    "strength": "strength",
}
_WITH_DICTIONARY = ("jointlda", "muto", "pclsa")


def options_of(method: str) -> list[str]:
    """The fields of `TrainingSettings` that `method` reads."""
    accepted = _estimator(method).get_params()
    names = [field.name for field in fields(TrainingSettings)]
    if method in (*_WITH_DICTIONARY, "bitam"):
        names.remove("concatenate")
    return [name for name in names if name not in _PARAMETERS or _PARAMETERS[name] in accepted]


@dataclass(frozen=True)
class TrainingSettings:
    """Everything but the corpus that decides a model. None leaves the choice to `defaults` or the estimator.

    Each K in `num_topics` is fitted `chains` times, and each fit gives `samples` members. The topics leave
    out words in fewer than `min_documents`, or more than `max_document_share`, of a language's documents.
    """

    num_topics: NumTopics | list[NumTopics] | None = None
    method: str = "gibbs"
    iterations: Count | None = None
    seed: Whole = 0
    alpha: Prior | None = None
    beta: Prior | None = None
    learn_priors: bool = False
    chains: Count = 1
    samples: Count | None = None
    burn_in: Whole | None = None
    sample_spacing: Count | None = None
    concatenate: bool = False
    min_documents: Count | None = None
    max_document_share: Share | None = None
    keep_sentences: bool = False
    strength: Prior | None = None

    def __post_init__(self) -> None:
        check_fields(self, flag)
        if len(set(self._sizes)) < len(self._sizes):
            raise InputError("--num-topics repeats a number; for several runs of one size use --chains")
        accepted = options_of(self.method)
        for name in [*self._given(), *["concatenate"] * self.concatenate]:
            if name not in accepted:
                raise InputError(f"{flag(name)} does not apply to --method {self.method}; leave it out")
        if self.sample_spacing and (self.samples or 1) == 1:
            raise InputError("--sample-spacing does not apply to a single sample; leave it out, or give --samples")

    @property
    def takes_dictionary(self) -> bool:
        return self.method in _WITH_DICTIONARY

    @property
    def pairs_words(self) -> bool:
        """Whether the topics need to know which words translate which."""
        return self.takes_dictionary or self.method == "bitam"

    def check_scheduler(self, scheduler: str | None) -> None:
        if scheduler and "scheduler" not in _estimator(self.method).get_params():
            raise InputError(f"--method {self.method} does not run on a cluster; leave out --scheduler")

    def resolved(self, size: CorpusSize, mostly_unaligned: bool = False) -> "TrainingSettings":
        """These settings with the defaults for a corpus of this size filled in."""
        apart = mostly_unaligned and self.takes_dictionary
        sizes = defaults.unaligned_topics(size, self.method) if apart else defaults.num_topics(size)
        chooses_sweeps = self.iterations is None and "samples" in options_of(self.method)
        settings = replace(self, burn_in=defaults.burn_in(size)) if chooses_sweeps and self.burn_in is None else self
        return replace(
            settings,
            num_topics=sorted(self._sizes or sizes),
            beta=self.beta or (defaults.entry_beta(size) if self.method in ("jointlda", "muto") else None),
            iterations=settings._sweeps(size) if chooses_sweeps else self.iterations,
            min_documents=self.min_documents or defaults.min_documents(size),
            max_document_share=self.max_document_share or defaults.max_document_share(size),
        )

    def estimators(self, size: CorpusSize) -> list["TopicEstimator"]:
        """One unfitted estimator for each K and chain, with the default α of a corpus of this `size`."""
        estimators = []
        for num_topics in self._sizes:
            parameters: dict[str, Any] = {"n_components": num_topics}
            if "alpha_scales" in _estimator(self.method).get_params():
                parameters["alpha"] = defaults.alpha(size, num_topics)
            parameters |= {_PARAMETERS[name]: value for name, value in self._given().items()}
            for chain in range(self.chains):
                # Not seed + chain, or runs with neighbouring seeds would share chains.
                seed = int(np.random.default_rng([self.seed, chain]).integers(2**31)) if chain else self.seed
                estimators.append(_estimator(self.method).set_params(random_state=seed, **parameters))
        return estimators

    def record(self) -> dict[str, Any]:
        """The settings as plain JSON values."""
        return asdict(self)

    @property
    def _sizes(self) -> list[int]:
        return [] if self.num_topics is None else np.ravel(self.num_topics).tolist()

    def _sweeps(self, size: CorpusSize) -> int:
        """The default, or more if the burn-in and samples asked for need more."""
        sampling = ((self.samples or 1) - 1) * (self.sample_spacing or _estimator(self.method).sample_spacing)
        burn_in = max(defaults.sweeps(size), sampling) // 2 if self.burn_in is None else self.burn_in + 1
        return max(defaults.sweeps(size), burn_in + sampling)

    def _given(self) -> dict[str, Any]:
        values = self.record()
        return {name: values[name] for name in _PARAMETERS if values[name] is not None and values[name] is not False}


def _estimator(method: str) -> "TopicEstimator":
    if method not in models.METHODS:
        raise InputError(f"there is no method {method!r}; {suggest(method, models.METHODS)}")
    return getattr(models, models.METHODS[method])()
