"""`clir-topics eval`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from clir_topics.cli import options

if TYPE_CHECKING:
    from clir_topics.evaluation import Comparison

_STYLE_OF_SUFFIX = {".md": "markdown", ".csv": "csv", ".tex": "latex", ".json": "json"}


@click.command("eval")
@click.argument("runs", nargs=-1, required=True, type=options.PATH, metavar="RUN...")
@click.option("--qrels", required=True, metavar="FILE", help="Relevance judgments, or an ir_datasets id.")
@click.option(
    "--metrics",
    metavar="M,M",
    multiple=True,
    help="From map[@k], precision@k, recall[@k], r-precision, mrr[@k], ndcg[@k], hit_rate@k, judged@k and "
    "iprec, the 11-point curve. [default: map,precision@10,ndcg@20,recall@1000,iprec]",
)
@click.option("--relevance-level", type=click.IntRange(min=1), default=1, help="The lowest relevant grade.")
@click.option("--require-relevant", is_flag=True, help="Leave out topics with no relevant document.")
@click.option(
    "--iprec-version",
    type=click.Choice([9, 10]),
    default=10,
    help="The version of trec_eval whose interpolated precision to give.",
)
@click.option("--test", type=click.Choice(["t", "randomization"]), default="t", help="The paired test.")
@click.option(
    "--alpha",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.05,
    help="The significance level, after Holm's correction.",
)
@click.option("--baseline", type=options.PATH, help="Test each run against this one, not every pair.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The randomization test's seed.")
@click.option("--per-query", is_flag=True, help="Give each topic's scores too.")
@click.option("--p-values", is_flag=True, help="Give each pair's test in place of the means.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["terminal", "markdown", "csv", "latex", "json"]),
    help="[default: by the ending of --output, else terminal]",
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@click.option("--output", type=options.PATH, help="Write the table here. [default: standard output]")
@click.option("--report", type=options.PATH, help="Write one offline HTML page.")
@click.option("--plot", type=options.PATH, help="Save the precision-recall curves as .pdf, .png or .svg.")
@click.option("--topics", metavar="FILE", help="Topics whose text the report shows.")
@click.option("--topic-language", metavar="LANG", help="The language of --topics.")
@options.encoding
def command(
    runs: tuple[Path, ...],
    qrels: str,
    metrics: tuple[str, ...],
    relevance_level: int,
    require_relevant: bool,
    iprec_version: int,
    test: str,
    alpha: float,
    baseline: Path | None,
    seed: int,
    per_query: bool,
    p_values: bool,
    style: str | None,
    as_json: bool,
    output: Path | None,
    report: Path | None,
    plot: Path | None,
    topics: str | None,
    topic_language: str | None,
    encoding: str | None,
) -> None:
    """Score runs as trec_eval does, and compare them."""
    from clir_topics.evaluation import compare, evaluate
    from clir_topics.formats import read_topics
    from clir_topics.storage.atomic import atomic_file, protect_inputs

    if as_json and style not in (None, "json"):
        raise click.UsageError("give --json or --format, not both")
    if per_query and p_values:
        raise click.UsageError("give --per-query or --p-values, not both")
    if bool(topics) != bool(topic_language) or (topics and not report):
        raise click.UsageError("--topics and --topic-language go together, with --report")
    named, baseline_name = _with_baseline(runs, baseline)
    outputs = [path for path in (output, report, plot) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise click.UsageError("--output, --report and --plot each need a file of their own")
    for path in outputs:
        protect_inputs(path, [qrels, topics, *named.values(), *(f"{run}.json" for run in named.values())])

    if plot:
        from clir_topics.evaluation.figures import figure_format

        figure_format(plot)
    queries = None
    if topics and topic_language:
        queries = read_topics(topics, language=topic_language, encoding=encoding)
    evaluation = evaluate(
        qrels, named, metrics or None, relevance_level, require_relevant=require_relevant, iprec_version=iprec_version
    )
    comparison = compare(evaluation, test=test, alpha=alpha, baseline=baseline_name, seed=seed)
    if p_values and not comparison.tests:
        raise click.UsageError("--p-values needs two or more runs, and a metric other than judged@k and iprec")
    if plot or report:
        from clir_topics.evaluation.report import write_plot, write_report

        if plot:
            write_plot(evaluation, plot)
        if report:
            write_report(comparison, report, queries)

    style = "json" if as_json else style or _STYLE_OF_SUFFIX.get(output.suffix if output else "", "terminal")
    text = _results(comparison, style, per_query, p_values)
    if output:
        with atomic_file(output) as stream:
            stream.write(text)
    else:
        click.echo(text, nl=False)


def _with_baseline(runs: tuple[Path, ...], baseline: Path | None) -> tuple[dict[str, Path], str | None]:
    """The runs by name, and the baseline's name. It is given by name or path, and may be a further run."""
    from clir_topics.evaluation.results import name_runs

    named = name_runs(runs)
    if baseline is None:
        return named, None
    for name, path in named.items():
        if path.resolve() == baseline.resolve() or (name == str(baseline) and not baseline.exists()):
            return named, name
    named = name_runs([baseline, *named.values()])
    return named, next(iter(named))


def _results(comparison: "Comparison", style: str, per_query: bool, p_values: bool) -> str:
    from clir_topics.evaluation import format_results, format_table, p_value_table, per_query_table

    evaluation = comparison.evaluation
    if style == "json":
        tests = [test._asdict() for test in comparison.tests]
        return json.dumps(tests if p_values else evaluation.to_dict(per_query), indent=2) + "\n"
    if per_query or p_values:
        return format_table(per_query_table(evaluation) if per_query else p_value_table(comparison), style)
    return format_results(comparison, style)
