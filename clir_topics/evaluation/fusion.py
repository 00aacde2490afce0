"""Merges any runs into one, through ranx."""

import logging
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from clir_topics.errors import InputError
from clir_topics.evaluation.conversion import Run, as_run
from clir_topics.evaluation.ranx_process import ask_ranx
from clir_topics.evaluation.run_names import Runs, files_of, name_runs
from clir_topics.evaluation.topic_ids import match_topic_ids, some
from clir_topics.formats import trec_order, write_run
from clir_topics.storage.digests import file_digest
from clir_topics.storage.guard import StrPath, check_outputs, is_stream
from clir_topics.validation import check_fields, checked, flag
from clir_topics.version import __version__

_BY_RANK = ("rrf", "isr", "bordafuse")
_Count = Annotated[int, Meta(ge=1)]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class FusionSettings:
    """How runs are merged, under ranx's names. None leaves a choice to the method."""

    method: Literal["rrf", "isr", "bordafuse", "sum", "wsum", "mnz", "anz", "max", "med", "min"] = "rrf"
    rrf_k: Annotated[int, Meta(ge=0, le=10**6)] | None = None
    norm: Literal["min-max", "sum", "max", "rank", "none"] | None = None
    weights: list[Annotated[float, Meta(ge=0, le=10**6)]] | None = None
    depth: _Count | None = None
    hits: _Count = 1000

    def __post_init__(self) -> None:
        check_fields(self, flag)
        used = {"rrf_k": self.method == "rrf", "norm": self.method not in _BY_RANK, "weights": self.method == "wsum"}
        for name, default in {"rrf_k": 60, "norm": "min-max", "weights": None}.items():
            if getattr(self, name) is None:
                object.__setattr__(self, name, default if used[name] else None)
            elif not used[name]:
                raise InputError(f"{flag(name)} does not apply to --method {self.method}; leave it out")

    def check_count(self, runs: int) -> None:
        if runs < 2:
            raise InputError("fusion needs two or more runs; give another")
        if self.method == "wsum" and (len(self.weights or ()) != runs or not any(self.weights or ())):
            raise InputError(f"--method wsum needs --weights, one for each of the {runs} runs and not all 0")


def fuse(runs: Runs, output: StrPath | None = None, *, run_tag: str | None = None, **settings: Any) -> Run:
    """One run from several, given as `evaluate` takes them. `settings` are the fields of `FusionSettings`.

    With `output`, the run is written there, and `<output>.json` says how it was made.
    """
    asked, named = checked(settings, FusionSettings, spell=flag), name_runs(runs)
    asked.check_count(len(named))
    if output is not None and not is_stream(output):
        files = files_of(*named.values())
        check_outputs([output, f"{output}.json"], [*files, *(f"{file}.json" for file in files)])
    parameters = {"k": asked.rrf_k, "weights": asked.weights}
    merged = ask_ranx(
        "fuse",
        runs=_on_the_same_topics({name: _ordered(name, source, asked) for name, source in named.items()}),
        method=asked.method,
        norm=None if asked.norm == "none" else asked.norm,
        params={name: value for name, value in parameters.items() if value is not None},
    )
    fused = {topic: _best(hits, asked.hits) for topic, hits in merged.items()}
    if output is not None:
        write_run(output, fused, run_tag or asked.method, _sidecar(named, asked))
    return fused


def _ordered(name: str, source: Any, asked: FusionSettings) -> Run:
    """The hits that count, in trec_eval's order, from which ranx reads their ranks."""
    run = {topic: hits for topic, hits in as_run(source).items() if hits}
    if not run:
        raise InputError("this run is empty; check the path, and the search that wrote it", name)
    run = {topic: {docid: hits[docid] for docid in trec_order(hits)[: asked.depth]} for topic, hits in run.items()}
    if asked.norm and any(abs(score) > 1e38 for hits in run.values() for score in hits.values()):
        raise InputError("this run has an infinite score, which cannot be added up; use --method rrf", name)
    # A document that a run lacks counts as 0 there, which would beat all that the run did find.
    if asked.norm in ("none", "max") and any(min(hits.values()) < 0 for hits in run.values()):
        raise InputError(f"--norm {asked.norm} cannot take this run's negative scores; use --norm min-max", name)
    return run


def _on_the_same_topics(runs: dict[str, Run]) -> list[Run]:
    """Each run with every topic that any has, spelled as in the first that has it."""
    topics: dict[str, None] = {}
    respelled = {}
    for name, run in runs.items():
        partners = match_topic_ids(topics, run, name, "the runs before it") if topics else {}
        spellings = {theirs: ours for ours, theirs in partners.items()}
        respelled[name] = {spellings.get(topic, topic): hits for topic, hits in run.items()}
        topics |= dict.fromkeys(respelled[name])
    for name, run in respelled.items():
        if absent := [topic for topic in topics if topic not in run]:
            logger.warning(f"{name}: topics with no hits, left to the other runs: {len(absent)} ({some(absent)}).")
    return [{topic: run.get(topic, {}) for topic in topics} for run in respelled.values()]


def _best(hits: dict[str, float], count: int) -> dict[str, float]:
    # Rounded, since the last digit of a sum depends on the order of the runs, and would break ties.
    ranked = sorted(((round(score, 13), docid) for docid, score in hits.items()), reverse=True)
    return {docid: score for score, docid in ranked[:count]}


def _sidecar(named: dict[str, Any], asked: FusionSettings) -> dict[str, Any]:
    digests = {file: file_digest(file) for file in files_of(*named.values()) if Path(file).is_file()}
    return {
        "fusion": {name: value for name, value in asdict(asked).items() if value is not None},
        "runs": [{"name": name, "digest": digests.get(run) if files_of(run) else None} for name, run in named.items()],
        "versions": {"clir-topics": __version__, "ranx": version("ranx")},
    }
