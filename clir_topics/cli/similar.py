"""`clir-topics similar`"""

from typing import Any

import click

from clir_topics.cli import options


@click.command("similar")
@click.option("--index", type=options.PATH, required=True, help="An index's folder, written by `index`.")
@click.option("--language", required=True, help="The text's language, which need not be the index's.")
@click.option("--text", required=True, help="The text to match.")
@click.option(
    "--measure",
    type=click.Choice(["kl", "symmetric-kl", "js", "hellinger", "cosine", "dot", "euclidean"]),
    default="cosine",
    help="Larger is closer for cosine and dot, and smaller for the others.",
)
@click.option("--hits", "k", type=click.IntRange(min=1), default=10, help="How many documents to list.")
@options.topic_index
@options.threads
def command(**settings: Any) -> None:
    """List the documents whose topics are most like a text's."""
    from clir_topics.applications import similar

    for rank, (docid, score) in enumerate(similar(**settings), 1):
        click.echo(f"{rank}\t{docid}\t{score:.6f}")
