"""All that `clir-topics eval` does, as one call."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import orjson

from clir_topics.errors import InputError
from clir_topics.evaluation import Comparison, Evaluation, compare, evaluate, format_results, format_table
from clir_topics.evaluation.results import Qrels
from clir_topics.evaluation.run_names import Runs, files_of, name_runs, with_baseline
from clir_topics.evaluation.settings import EvalSettings
from clir_topics.evaluation.tables import p_value_table, per_query_table
from clir_topics.formats import read_topics
from clir_topics.storage.atomic import as_list, atomic_file
from clir_topics.storage.guard import StrPath, check_outputs
from clir_topics.validation import checked, flag

_FORMAT_OF_SUFFIX = {".md": "markdown", ".csv": "csv", ".tex": "latex", ".json": "json"}


@dataclass(frozen=True)
class EvalOptions(EvalSettings):
    """The settings, and what is shown and written. Each field is the option of that name in `clir-topics eval`."""

    baseline: Any = None
    per_query: bool = False
    p_values: bool = False
    format: Literal["terminal", "markdown", "csv", "latex", "json"] | None = None
    json: bool = False
    output: Any = None
    plot: Any = None
    report: Any = None
    index: Any = None
    topics: Any = None
    topic_language: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.json and self.format not in (None, "json"):
            raise InputError("give --json or --format, not both")
        if self.per_query and self.p_values:
            raise InputError("give --per-query or --p-values, not both")
        if bool(self.topics) != bool(self.topic_language) or (self.topics and not self.report):
            raise InputError("--topics and --topic-language go together, with --report")
        if self.index and not self.report:
            raise InputError("--index only adds to the report; give --report, or leave it out")

    @property
    def style(self) -> str:
        by_suffix = _FORMAT_OF_SUFFIX.get(Path(self.output or "").suffix.lower(), "terminal")
        return "json" if self.json else self.format or by_suffix


@dataclass(frozen=True)
class Evaluated:
    """The scores with their tests, and the table as `eval` prints or writes it."""

    comparison: Comparison
    table: str


def run_eval(qrels: StrPath | Qrels, runs: Runs, **options: Any) -> Evaluated:
    """Score and compare `runs`, and write the files that `options`, the fields of `EvalOptions`, ask for."""
    asked, named, baseline = checked(options, EvalOptions, spell=flag), name_runs(runs), None
    if asked.baseline is not None:
        named, baseline = with_baseline(named, asked.baseline)
    files = files_of(*named.values())
    inputs = [*files_of(qrels, asked.topics), *as_list(asked.index), *files, *(f"{file}.json" for file in files)]
    check_outputs([asked.output, asked.plot, asked.report], inputs)
    queries = asked.topics and read_topics(asked.topics, language=asked.topic_language, encoding=asked.encoding)
    if asked.plot or asked.report:  # matplotlib is slow to import, and so is the whole of search
        from clir_topics.evaluation.figures import figure_format
        from clir_topics.evaluation.report import write_plot, write_report
    if asked.plot:
        figure_format(asked.plot)  # refuses a wrong ending before the work
    if asked.report:
        from clir_topics.experiments.insight import gather_insight

        insight = gather_insight(named, as_list(asked.index))

    comparison = compare_as(asked, evaluate_as(asked, qrels, named), baseline)
    table = _table(comparison, asked)
    if asked.plot:
        write_plot(comparison.evaluation, asked.plot)
    if asked.report:
        write_report(comparison, asked.report, queries, insight)
    if asked.output:
        with atomic_file(asked.output) as stream:
            stream.write(table)
    return Evaluated(comparison, table)


def evaluate_as(settings: EvalSettings, qrels: StrPath | Qrels, runs: Runs) -> Evaluation:
    rules: dict[str, Any] = {"require_relevant": settings.require_relevant, "trec_eval_version": settings.version}
    return evaluate(qrels, runs, settings.metrics, settings.relevance_level, **rules)


def compare_as(settings: EvalSettings, evaluation: Evaluation, baseline: str | None) -> Comparison:
    return compare(evaluation, test=settings.test, alpha=settings.alpha, baseline=baseline, seed=settings.seed)


def _table(comparison: Comparison, asked: EvalOptions) -> str:
    evaluation = comparison.evaluation
    if asked.p_values and not comparison.tests:
        raise InputError("--p-values needs two or more runs, and a metric other than judged@k and iprec")
    if asked.style == "json":
        data = [test._asdict() for test in comparison.tests] if asked.p_values else evaluation.to_dict(asked.per_query)
        return orjson.dumps(data, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()
    if asked.per_query or asked.p_values:
        return format_table(per_query_table(evaluation) if asked.per_query else p_value_table(comparison), asked.style)
    return format_results(comparison, asked.style)
