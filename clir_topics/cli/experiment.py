"""`clir-topics experiment`."""

from pathlib import Path

import click

from clir_topics.cli import options


@click.command("experiment")
@click.argument("file", type=options.PATH, metavar="FILE.toml")
@click.option("--dry-run", is_flag=True, help="Check the file and list the steps that are out of date.")
@options.threads
def command(file: Path, dry_run: bool, threads: int | None) -> None:
    """Make a whole table from one TOML file. Only what has changed is redone."""
    from clir_topics.evaluation import format_table
    from clir_topics.experiments.grid import run_experiment

    outcome = run_experiment(file, dry_run=dry_run, threads=threads)
    if dry_run:
        click.echo("\n".join(outcome.steps) or "Everything is up to date.")
        return
    click.echo("\n".join(map(format_table, outcome.tables)), nl=False)
    click.echo(f"Steps done: {len(outcome.steps)}. Tables, plots and runs are in {outcome.folder.resolve()}.", err=True)
