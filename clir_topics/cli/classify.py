"""`clir-topics classify`"""

from pathlib import Path
from typing import Any

import click

from clir_topics.cli import options


@click.command("classify", cls=options.ListCommand)
@options.model
@click.option("--train", type=options.LanguagePath(), multiple=True, required=True, help="Labelled documents.")
@click.option("--input", type=options.LanguagePath(), multiple=True, required=True, help="Documents to label.")
@click.option("--output", type=options.PATH, required=True, help="A TSV file of id and label.")
@click.option(
    "--features",
    type=click.Choice(["topics", "words", "letters"]),
    multiple=True,
    default=("topics", "words", "letters"),
    help="The words' topics under all the model's members, the words translated, and their runs of letters.",
)
@click.option("--dictionary", type=options.PATH, multiple=True, help="Translations that the model lacks.")
@options.encoding
@options.threads
def command(output: Path, **settings: Any) -> None:
    """Learn labels in one language and apply them in another."""
    from clir_topics.lucene import in_background

    click.get_current_context().with_resource(in_background())
    from clir_topics.applications import classify_files

    labels, accuracy, macro_f1 = classify_files(output=output, **settings)
    click.echo(f"Wrote {output}: labels for {len(labels):,} documents.", err=True)
    if macro_f1 is not None:
        click.echo(f"accuracy {accuracy:.4f}, macro-F1 {macro_f1:.4f}")
