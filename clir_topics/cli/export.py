"""`clir-topics export`."""

from pathlib import Path
from typing import Any

import click

from clir_topics.cli import options


@click.command("export")
@click.option("--index", type=options.PATH, required=True, help="An index's folder, written by `index`.")
@click.option("--output", type=options.PATH, required=True, help="A .jsonl file, or a folder to hold one.")
@click.option("--member", type=int, default=0, help="Which set of topics, if the model has several.")
@options.topic_index
@options.overwrite
def command(index: Path, **settings: Any) -> None:
    """Write documents' topic shares as Pyserini's dense vectors."""
    from clir_topics.index import export_vectors
    from clir_topics.lucene import find_index

    click.echo(f"Wrote {export_vectors(find_index(index), **settings)}.", err=True)
