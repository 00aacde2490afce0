"""`clir-topics eval`."""

from typing import Any

import click

from clir_topics.cli import options


@click.command("eval")
@click.argument("runs", nargs=-1, required=True, metavar="[LABEL=]RUN...")
@click.option("--qrels", required=True, metavar="FILE", help="Relevance judgments, or an ir_datasets id.")
@click.option(
    "--metrics",
    metavar="M,M",
    multiple=True,
    help="From map[@k], precision@k, recall[@k], r-precision, mrr[@k], ndcg[@k], rbp[.p], hit_rate@k, "
    "judged@k and iprec, the 11-point curve. [default: map,precision@10,ndcg@20,recall@1000,iprec]",
)
@click.option("--relevance-level", type=click.IntRange(min=1), default=1, help="The lowest relevant grade.")
@click.option("--require-relevant", is_flag=True, help="Leave out topics with no relevant document.")
@click.option(
    "--trec-eval-version",
    "--iprec-version",
    type=click.Choice([9, 10]),
    default=9,
    help="The version of trec_eval whose figures to give. Pyserini runs 9.",
)
@click.option("--test", type=click.Choice(["t", "randomization"]), default="t", help="The paired test.")
@click.option(
    "--alpha",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.05,
    help="The significance level, after Holm's correction.",
)
@click.option("--baseline", metavar="RUN", help="Test each run against this one, not every pair.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The randomization test's seed.")
@click.option("--per-query", is_flag=True, help="Give each topic's scores too.")
@click.option("--p-values", is_flag=True, help="Give each pair's test in place of the means.")
@click.option(
    "--format",
    type=click.Choice(["terminal", "markdown", "csv", "latex", "json"]),
    help="[default: by the ending of --output, else terminal]",
)
@click.option("--json", is_flag=True, help="The same as --format json.")
@click.option("--output", type=options.PATH, help="Write the table here. [default: standard output]")
@click.option("--report", type=options.PATH, help="Write one offline HTML page.")
@click.option(
    "--index",
    type=options.PATH,
    multiple=True,
    help="The index that was searched. The report then shows documents, and how our runs matched each query word.",
)
@click.option("--plot", type=options.PATH, help="Save the precision-recall curves as .pdf, .png or .svg.")
@click.option("--topics", metavar="FILE", help="Topics whose text the report shows.")
@click.option("--topic-language", metavar="LANG", help="The language of --topics.")
@options.encoding
def command(**settings: Any) -> None:
    """Score runs as trec_eval does, and compare them. LABEL=RUN gives a run its name in the table."""
    from clir_topics.experiments.evaluating import run_eval

    table = run_eval(**settings).table
    if not settings["output"]:
        click.echo(table, nl=False)
