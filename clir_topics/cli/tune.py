"""`clir-topics tune`."""

from pathlib import Path
from typing import Any

import click

from clir_topics.cli import options, search_options


@click.command("tune", cls=options.ListCommand)
@click.option("--topics", metavar="FILE", required=True, help="A file of topics, or an ir_datasets id.")
@click.option("--qrels", metavar="FILE", required=True, help="Their judgments.")
@click.option("--output", type=options.PATH, help="The JSON file for `search --settings`. [default: standard output]")
@click.option("--folds", type=click.IntRange(min=2), default=5, help="Folds of the cross-validation.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Decides which topics share a fold.")
@click.option("--hits", type=click.IntRange(min=1), default=1000, help="Hits a query.")
@click.option("--relevance-level", type=click.IntRange(min=1), default=1, help="The lowest relevant grade.")
@search_options.search_options
@options.replaces
@options.threads
def command(topics: str, qrels: str, output: Path | None, **given: Any) -> None:
    """Cross-validate a scorer's weights on your judgments."""
    from clir_topics.experiments.tuning import tune

    own = options.take(given, "folds", "seed", "hits", "relevance_level", "threads")
    searcher, reading = search_options.open_searcher(**given)
    result = tune(searcher, topics, qrels, output, **own, **reading)
    click.echo(f"Held-out MAP  {result.held_out_map:.4f}  ({result.folds} folds, {result.topics} topics)")
    click.echo(f"Untuned MAP   {result.untuned_map:.4f}")
    if output is None:
        click.echo(result.settings.as_json(), nl=False)
    click.echo("The settings are fitted on all these topics, so use them on others.", err=True)
