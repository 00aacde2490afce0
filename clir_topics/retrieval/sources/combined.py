"""Sources that hold sources: all of them added up, or the first that knows the term."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.retrieval.fitted import FITTED
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import Source
from clir_topics.retrieval.sources.trust import Trust


@dataclass(frozen=True)
class BackOff:
    """The mean of the sources that know the term, on the first level where any does. Each has a default weight."""

    levels: tuple[Mapping[type[Source], float], ...]
    adds_up: ClassVar[bool] = False

    @classmethod
    def of(cls, *levels: Mapping[type[Source], float]) -> Self:
        return cls(levels)

    @property
    def weights(self) -> dict[str, float]:
        return {kind.name: weight for level in self.levels for kind, weight in level.items()}

    def with_source(self, kind: type[Source], weight: float) -> Self:
        return replace(self, levels=(*self.levels, {kind: weight}))

    def evidence(self, pair: Pair, term: QueryTerm, weights: Mapping[str, float]) -> dict[str, Weights]:
        """The weighted P(q|t) of each source that has any, by its name."""
        for level in self.levels:
            said = {kind.name: pair.part(kind).said(term) for kind in level if weights[kind.name]}
            if knowing := {name: terms for name, terms in said.items() if terms.size}:
                return {name: terms.scaled(weights[name] / len(knowing)) for name, terms in knowing.items()}
        return {}

    def total(self, evidence: Mapping[str, Weights]) -> Weights:
        """P(q|t) by all the sources together."""
        return Weights.total(evidence.values())


class Blend(BackOff):
    """The sum of all the sources, each as far as it is trusted."""

    adds_up = True

    def evidence(self, pair: Pair, term: QueryTerm, weights: Mapping[str, float]) -> dict[str, Weights]:
        kinds = tuple(kind for level in self.levels for kind in level if weights[kind.name])
        if pair.is_monolingual:  # a word is then its own translation, beyond doubt
            said = {kind.name: pair.part(kind).said(term) for kind in kinds if kind.serves_one_language}
            found = {name: own for name, own in said.items() if own.size}
        else:
            found = pair.part(Trust).believed(term, kinds)  # type: ignore[arg-type]
        return {name: own if weights[name] == 1 else own.scaled(weights[name]) for name, own in found.items()}

    def total(self, evidence: Mapping[str, Weights]) -> Weights:
        """A power over 1 favours the translations on which sources agree, against the long tail of guesses."""
        ids, sums = super().total(evidence)
        return Weights(ids, np.minimum(sums, 1) ** FITTED["sharpening"])
