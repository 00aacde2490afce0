"""What is measured and tested, declared once for Python, the command line and experiment files."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from clir_topics.errors import InputError
from clir_topics.evaluation.metrics import parse_metrics
from clir_topics.validation import check_fields


@dataclass(frozen=True)
class EvalSettings:
    """The keywords of `evaluate` and `compare`. `iprec_version` is another name for `trec_eval_version`."""

    metrics: str | list[str] | None = None
    relevance_level: Annotated[int, Meta(ge=1)] = 1
    require_relevant: bool = False
    trec_eval_version: Literal[9, 10] | None = None
    iprec_version: Literal[9, 10] | None = None

    test: Literal["t", "randomization"] = "t"
    alpha: Annotated[float, Meta(gt=0, lt=1)] = 0.05
    baseline: str | None = None
    seed: Annotated[int, Meta(ge=0)] = 0

    def __post_init__(self) -> None:
        check_fields(self)
        parse_metrics(self.metrics)
        if self.iprec_version not in (None, self.version):
            raise InputError("iprec_version is another name for trec_eval_version; give one of them")

    @property
    def version(self) -> int:
        """By default that of the trec_eval which Pyserini runs."""
        return self.trec_eval_version or self.iprec_version or 9
