"""The named scorers, each assembled from a scorer, its sources and perhaps feedback."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, get_type_hints

from clir_topics.retrieval.feedback import Feedback
from clir_topics.retrieval.fitted import FITTED, IN_ONE_LANGUAGE
from clir_topics.retrieval.parameters import Parameters, Weight
from clir_topics.retrieval.profile import Profile
from clir_topics.retrieval.scorers.base import Scorer
from clir_topics.retrieval.scorers.bm25 import TranslatedBM25
from clir_topics.retrieval.scorers.likelihood import Likelihood
from clir_topics.retrieval.scorers.lucene import BM25, QLD, QLDRM3, RM3
from clir_topics.retrieval.sources.aligned import Aligned
from clir_topics.retrieval.sources.base import Source
from clir_topics.retrieval.sources.cognates import Cognates
from clir_topics.retrieval.sources.combined import BackOff, Blend
from clir_topics.retrieval.sources.compounds import Compounds
from clir_topics.retrieval.sources.contextual import Contextual
from clir_topics.retrieval.sources.induced import Induced
from clir_topics.retrieval.sources.listed import Listed
from clir_topics.retrieval.sources.phrase_parts import PhraseParts
from clir_topics.retrieval.sources.relatives import WordRelatives
from clir_topics.retrieval.sources.shared import Shared
from clir_topics.retrieval.sources.transliterated import Transliterated
from clir_topics.retrieval.sources.variants import Variants


@dataclass(frozen=True)
class Preset:
    """`values` are the settings that differ from the parts' defaults, or a function that suits them to a collection."""

    scorer: type[Scorer]
    sources: BackOff = field(default_factory=BackOff.of)
    values: Mapping[str, Any] | Callable[[Profile], Mapping[str, Any]] = field(default_factory=dict)
    feedback: bool = False

    def with_source(self, source: type[Source], weight: float = 1) -> "Preset":
        return replace(self, sources=self.sources.with_source(source, weight))

    @property
    def parts(self) -> list[type[Parameters]]:
        return [*self.scorer.parameters, *Feedback.parameters * self.feedback]

    @cached_property
    def kinds(self) -> dict[str, Any]:
        """The type of each setting."""
        own = {name: kind for part in self.parts for name, kind in get_type_hints(part, include_extras=True).items()}
        return own | dict.fromkeys(self.sources.weights, Weight)

    def defaults(self, profile: Profile) -> dict[str, Any]:
        own = {field.name: field.default for part in self.parts for field in fields(part)}
        return {**own, **self.sources.weights, **(self.values(profile) if callable(self.values) else self.values)}


def _fused(profile: Profile) -> dict[str, Any]:
    """Where lengths differ widely, a long document covers more subjects.

    A document of a sentence or two needs topics most, and makes poor feedback.
    """
    fitted = FITTED | IN_ONE_LANGUAGE if profile.is_monolingual else FITTED
    length, short = profile.mean_length, min(profile.mean_length / fitted["feedback_length"], 1) ** 2
    return {name: value for name, value in fitted.items() if name in PRESETS["fused"].kinds} | {
        "lambda_": round(length / (length + fitted["topic_length"]), 3) if profile.has_topics else 1,
        "mu": round(fitted["mu"] * length, 1),
        "length_prior": round(fitted["length_prior"] * profile.unevenness, 3),
        "feedback": round(fitted["feedback"] * short, 4),
        "feedback_topics": fitted["feedback_topics"] * profile.has_own_topics,
        "neighbours": round(fitted["neighbours"] * short, 4),
        "description": 0.1,
        "tolerance": 0.02,
    }


def _muptm(profile: Profile) -> dict[str, Any]:
    """Topics alone: the collection's own if it has some. The sources serve only to reach those."""
    return {"lambda_": 0, "collection_topics": profile.has_own_topics}


def _mixture(sources: BackOff, **values: Any) -> Preset:
    return Preset(Likelihood, sources, values, feedback=True)


# The tutorial's scorers translate only the words that the index lacks. PSQ translates whenever it can.
_UNTRANSLATED = BackOff.of({Shared: 1}, {Listed: 0}, {Induced: 0})
_LEXICON = BackOff.of({Shared: 1}, {Listed: 1}, {Induced: 1})
_PSQ = BackOff.of({Aligned: 1, Listed: 1}, {Shared: 1})
_TRUSTED = Shared, Aligned, Listed, Cognates, Compounds, Transliterated, Variants, PhraseParts, WordRelatives
_ALL = Blend.of(dict.fromkeys(_TRUSTED, 1) | {Induced: 0})

PRESETS = {
    "bm25": Preset(BM25),
    "bm25-rm3": Preset(RM3),
    "bm25-translated": Preset(TranslatedBM25, _PSQ),
    "qld": Preset(QLD),
    "qld-rm3": Preset(QLDRM3),
    "unigram": _mixture(_UNTRANSLATED),
    "muptm": Preset(Likelihood, _ALL, _muptm, feedback=True),
    "muptm-unigram": _mixture(_UNTRANSLATED, lambda_=0.5),
    "lexicon": _mixture(_LEXICON),
    "muptm-lexicon": _mixture(_LEXICON, lambda_=0.5),
    "psq": _mixture(_PSQ, mu=0, background=0.1),
    "bitam": _mixture(BackOff.of({Contextual: 1, Listed: 1}, {Shared: 1}), mu=0, background=0.1),
    "relevance": _mixture(_UNTRANSLATED, lambda_=0.5, feedback=1),
    "fused": Preset(Likelihood, _ALL, _fused, feedback=True),
}
