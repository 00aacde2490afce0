"""Sources that hold sources: all of them added up, or the first that knows the term."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.query import QueryTerm
from clir_topics.retrieval.sources.base import Source
from clir_topics.retrieval.sources.shared import Shared

# A power over 1 favours the translations on which sources agree, against the long tail of guesses.
SHARPENING = 1.3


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
    """The sum of all the sources, each as far as it trusts itself."""

    adds_up = True

    def evidence(self, pair: Pair, term: QueryTerm, weights: Mapping[str, float]) -> dict[str, Weights]:
        kinds = [kind for level in self.levels for kind in level if weights[kind.name]]
        found = {}
        for kind in kinds:
            if not pair.is_monolingual or kind.serves_one_language:
                found[kind.name] = pair.part(kind).believed(term).scaled(weights[kind.name])
            elif kind is Shared:  # a word is then its own translation, beyond doubt
                found[kind.name] = pair.part(kind).said(term)
        return {name: terms for name, terms in found.items() if terms.size}

    def total(self, evidence: Mapping[str, Weights]) -> Weights:
        ids, sums = super().total(evidence)
        return Weights(ids, np.minimum(sums, 1) ** SHARPENING)
