"""`clir-topics demo`."""

import shlex
import shutil
import sysconfig
from pathlib import Path

import click

from clir_topics.cli import options


@click.command("demo")
@click.option(
    "--output", type=options.PATH, default="runs/demo", help="The folder for the model, index, runs and report."
)
def command(output: Path) -> None:
    """Compare the scorers on English queries and Dutch pages."""
    from clir_topics.evaluation import format_results
    from clir_topics.experiments.demo import run_demo

    demo = run_demo(output)
    click.echo("\nThe demo stands for these commands. Swap in your own files:\n")
    if not shutil.which("clir-topics"):
        click.echo(f'export PATH={shlex.quote(sysconfig.get_path("scripts"))}:"$PATH"')
    click.echo("\n".join(demo.commands))
    click.echo("\nEnglish queries on LibreOffice's Dutch help (by its contributors, MPL-2.0).")
    click.echo("Only bm25-same-language has the queries in Dutch, as people translated them.")
    click.echo("\nKeywords, which mostly have one relevant page:\n")
    click.echo(format_results(demo.comparison))
    click.echo("Broad subjects, which have three or more:\n")
    click.echo(format_results(demo.subjects_comparison))
    click.echo(f"Precision-recall plot, of the subjects: {demo.plot}")
    click.echo(f"Reports: {demo.report} and {demo.subjects_report}")
