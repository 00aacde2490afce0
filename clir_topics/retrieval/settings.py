"""The weights of the mixture. A scorer is a name for one choice of them."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from difflib import get_close_matches
from typing import Any

from clir_topics.errors import InputError
from clir_topics.formats.text import read_text
from clir_topics.storage.atomic import StrPath, atomic_file

USUAL_LENGTH = 200


@dataclass(frozen=True)
class Settings:
    """What `mixture` and `feedback` read. The defaults are those of the scorer `unigram`."""

    scorer: str = "unigram"

    lambda_: float = 1
    """The weight of words against topics."""
    mu: float = 1000
    """Dirichlet smoothing."""
    background: float = 0
    """The weight of the term's probability in the query language."""
    floor: float = 0
    """Added to every probability, so that no rare term outweighs all the others."""
    burstiness: float = 0
    """How much more a query term counts if it tends to recur within a document."""
    lead: float = 0
    """Extra occurrences granted to a document's first word, fading over the next ones."""
    length_prior: float = 0
    """How much a longer document is favoured."""
    tolerance: float = 0
    """Evidence this much weaker than the term's background counts as the same for every document."""

    shared: float = 1
    aligned: float = 0
    induced: float = 0
    dictionary: float = 0
    cognates: float = 0
    compounds: float = 0
    blend: bool = False
    """Add up the six sources of words above, trusting spelling less for well-known words, or else back off."""

    feedback: float = 0
    """The weight of the relevance model against the query."""
    feedback_documents: int = 10
    feedback_words: int = 30
    feedback_topics: float = 0.35
    """The weight of the relevance model's topics against its words."""
    feedback_keeps: int = 0
    """So many of the first hits keep their ranks through feedback."""

    k1: float = 0.9
    b: float = 0.4

    def __post_init__(self) -> None:
        for field in fields(self)[1:]:
            value, name = getattr(self, field.name), field.name.rstrip("_")
            most = 1 if name in ("lambda", "background", "floor", "burstiness", "b") else 1e9
            if field.type is bool:
                if not isinstance(value, bool):
                    raise InputError(f"{name} is {value!r}; give true or false")
            elif not isinstance(value, int if field.type is int else int | float) or not 0 <= value <= most:
                kind = "a whole number" if field.type is int else "a number"
                raise InputError(f"{name} is {value!r}; give {kind} from 0 to {math.floor(most):,}")

    @classmethod
    def choose(
        cls, saved: "Settings | StrPath | None" = None, mean_length: float = USUAL_LENGTH, /, **changes: Any
    ) -> "Settings":
        """A scorer's settings for a collection, then those `saved` by `tune`, then the `changes` that are not None."""
        changes = {name: value for name, value in changes.items() if value is not None}
        if isinstance(changes.get("feedback"), bool) and not changes.pop("feedback"):  # True keeps the scorer's weight
            changes["feedback"] = 0
        if isinstance(saved, Settings):
            return _of_scorer(saved.as_dict(), changes, mean_length)
        if saved is None:
            return _of_scorer({}, changes, mean_length)
        try:
            values = json.loads(read_text(saved))
        except json.JSONDecodeError as error:
            raise InputError(f"this is not JSON ({error.msg}); mend it", saved, error.lineno) from None
        if isinstance(values, dict):
            values = values.get("settings", values)  # a run's sidecar serves too
        if not isinstance(values, dict):
            raise InputError('expected settings such as {"mu": 500}, as `tune` writes them', saved)
        try:
            return _of_scorer(values, changes, mean_length)
        except InputError as error:
            raise InputError(str(error), saved) from None

    @property
    def is_lucene(self) -> bool:
        return self.scorer in ("bm25", "qld")

    def as_dict(self) -> dict[str, Any]:
        return {name.rstrip("_"): value for name, value in asdict(self).items()}

    def as_json(self) -> str:
        return json.dumps(self.as_dict(), indent=2) + "\n"

    def save(self, path: StrPath) -> None:
        with atomic_file(path) as file:
            file.write(self.as_json())


def fused_for(mean_length: float) -> Settings:
    """The default scorer, for documents of so many terms.

    A document of a sentence or two has no opening, makes poor feedback, and has too few words to do without topics.
    """
    fullness = min(max((mean_length - 15) / 25, 0.2), 1)
    lead = round(5 * fullness, 2)
    return Settings(
        "fused",
        lambda_=round(0.5 + 0.25 * fullness, 2),
        mu=round((mean_length + 10 * lead) * math.sqrt(mean_length / 90), 1),
        background=0.02, floor=5e-6, tolerance=0.02, burstiness=0.5,
        lead=lead, length_prior=round(0.2 * fullness, 3),
        shared=0.5, aligned=1, dictionary=0.7, cognates=0.7, compounds=0.6, blend=True,
        feedback=round(2 * fullness, 2), feedback_keeps=3,
    )  # fmt: skip


SCORERS = {
    settings.scorer: settings
    for settings in (
        Settings("bm25"),
        Settings("qld"),
        Settings("unigram"),
        Settings("muptm", lambda_=0),
        Settings("muptm-unigram", lambda_=0.5),
        Settings("lexicon", induced=1, dictionary=1),
        Settings("muptm-lexicon", lambda_=0.5, induced=1, dictionary=1),
        Settings("psq", mu=0, background=0.1, aligned=1, dictionary=1),
        Settings("relevance", lambda_=0.5, feedback=1),
        fused_for(USUAL_LENGTH),
    )
}


def _of_scorer(saved: Mapping[str, Any], changes: Mapping[str, Any], mean_length: float) -> Settings:
    values = {"lambda_" if name == "lambda" else name: value for name, value in {**saved, **changes}.items()}
    scorer = values.get("scorer", "fused")
    if not isinstance(scorer, str) or scorer not in SCORERS:
        raise InputError(f"{scorer!r} is no scorer; use one of {', '.join(SCORERS)}")
    if saved.get("scorer", scorer) != scorer:
        raise InputError(f"these settings are for {saved['scorer']}, not {scorer}; leave out --scorer")
    known = [field.name for field in fields(Settings)]
    for name in values.keys() - known:
        nearest = get_close_matches(name, known, 1, 0)[0].rstrip("_")
        raise InputError(f"{name!r} is no setting; did you mean {nearest!r}?")
    return replace(fused_for(mean_length) if scorer == "fused" else SCORERS[scorer], **values)
