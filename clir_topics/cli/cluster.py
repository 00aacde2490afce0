"""`clir-topics cluster`"""

from pathlib import Path
from typing import Any

import click

from clir_topics.cli import options


@click.command("cluster", cls=options.ListCommand)
@options.model
@click.option("--input", type=options.LanguagePath(), multiple=True, required=True, help="The documents.")
@click.option("--output", type=options.PATH, required=True, help="A TSV file of id and cluster.")
@click.option("--clusters", type=int, help="How many to form. [default: as many as hold together best]")
@click.option(
    "--measure",
    type=click.Choice(["neighbours", "symmetric-kl", "js", "hellinger", "cosine", "euclidean"]),
    default="neighbours",
    help="`neighbours` uses topics and translated words; the others compare topic mixtures alone.",
)
@click.option(
    "--linkage",
    type=click.Choice(["ward", "complete", "average", "single"]),
    help="[default: ward for neighbours, else complete]",
)
@click.option("--dictionary", type=options.PATH, multiple=True, help="Translations that the model lacks.")
@options.encoding
@options.threads
def command(output: Path, **settings: Any) -> None:
    """Group documents by event or subject, across languages."""
    from clir_topics.lucene import in_background

    click.get_current_context().with_resource(in_background())
    from clir_topics.applications import cluster_files

    clusters, scores = cluster_files(output=output, **settings)
    click.echo(f"Wrote {output}: {len(clusters):,} documents in {max(clusters.values()):,} clusters.", err=True)
    if scores:
        click.echo(f"B-cubed precision {scores.precision:.4f}, recall {scores.recall:.4f}, F1 {scores.f1:.4f}")
