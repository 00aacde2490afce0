"""The scikit-learn face that all topic estimators share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, Self, get_type_hints

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, check_non_negative

from clir_topics.errors import InputError
from clir_topics.models.inference import infer
from clir_topics.models.topics import Topics
from clir_topics.validation import checked


class Monitor(Protocol):
    """Watches a fit, and keeps its state safe."""

    def restore(self) -> Mapping[str, np.ndarray] | None:
        """The state last saved, from which the fit carries on; None to start afresh."""

    def step(self, iteration: int, objective: float | None) -> bool:
        """Hear that `iteration` rounds are done, with the objective per token if measured. True: save now."""

    def save(self, state: Mapping[str, np.ndarray]) -> None:
        """Keep all that the fit needs to end as it would have without a break."""


class Unmonitored:
    """The monitor of a fit that nobody watches."""

    def restore(self) -> Mapping[str, np.ndarray] | None:
        return None

    def step(self, iteration: int, objective: float | None) -> bool:
        return False

    def save(self, state: Mapping[str, np.ndarray]) -> None:
        pass


class TopicEstimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Counts in, topics out.

    `fit` takes one documents-by-words count matrix, or a list with one for each language in which row d of
    every matrix is the same aligned document. It sets `samples_`, one `Topics` for each retained sample, and
    `trace_`, rows of (iteration, objective per token).
    """

    random_state: int
    n_jobs: int | None
    samples_: list[Topics]
    trace_: np.ndarray

    def _fit(self, counts: list[sparse.csr_array], monitor: Monitor) -> tuple[list[Topics], np.ndarray]:
        """The samples and the trace."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None, *, monitor: Monitor | None = None) -> Self:
        counts = [_as_counts(side) for side in (X if _is_multilingual(X) else [X])]
        if len({side.shape[0] for side in counts}) > 1:
            raise InputError("the languages have different numbers of rows; give each one row a document")
        if not any(side.count_nonzero() for side in counts):
            raise InputError("the documents hold no words; give some that do")
        kinds = get_type_hints(type(self).__init__, include_extras=True)
        parameters = self.get_params()
        scales = parameters.pop("alpha_scales", None)
        for name, value in parameters.items():
            checked(value, kinds.get(name, Any), name)
        if scales is not None and not (np.shape(scales) == counts[0].shape[:1] and np.all(np.greater(scales, 0))):
            raise InputError("alpha_scales does not fit the documents; give one positive number for each")
        self.n_features_in_ = counts[0].shape[1]
        self.samples_, self.trace_ = self._fit(counts, monitor or Unmonitored())
        if scales is not None:
            self.samples_ = [replace(each, least_alpha_scale=float(np.min(scales))) for each in self.samples_]
        return self

    def transform(self, X: Any, language: int = 0) -> np.ndarray:
        """θ of new documents in one language: documents by topics. Of a list, only that language is read."""
        check_is_fitted(self, "samples_")
        counts = _as_counts(X[language] if _is_multilingual(X) else X)
        if counts.shape[1] != (expected := self.topics_.word_topic[language].shape[0]):
            raise InputError(
                f"X has {counts.shape[1]} features, but {type(self).__name__} is expecting {expected} "
                "features as input; count with the vocabulary that it was fitted on"
            )
        return infer(self.topics_, counts, language, threads=self.n_jobs).dense()

    @property
    def topics_(self) -> Topics:
        """The last sample."""
        return self.samples_[-1]

    @property
    def components_(self) -> np.ndarray:
        """The first language's topics by words: φ, or LSA's loadings."""
        topics = self.topics_
        return (topics.phi(0) if topics.is_probabilistic else topics.word_topic[0].toarray()).T

    @property
    def _n_features_out(self) -> int:
        return self.topics_.num_topics

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


def _is_multilingual(X: Any) -> bool:
    return isinstance(X, Sequence) and len(X) > 0 and getattr(X[0], "ndim", 0) == 2


def _as_counts(X: Any) -> sparse.csr_array:
    counts = sparse.csr_array(check_array(X, accept_sparse="csr"))
    check_non_negative(counts, "a topic model")
    if not counts.has_canonical_format:
        counts = counts.copy()
        counts.sum_duplicates()
    return counts
