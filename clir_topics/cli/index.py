"""`clir-topics index`."""

from pathlib import Path
from typing import Any

import click

from clir_topics.cli import options
from clir_topics.cli.analyzer_options import analyzer_options


@click.command("index", cls=options.ListCommand)
@click.option("--model", type=options.PATH, help="A model from `train`. It is optional, and can be added later.")
@click.option("--language", required=True, metavar="LANG", help="The documents' language, such as nl.")
@click.option("--index", type=options.PATH, required=True, help="The Lucene index's folder, or a prebuilt name.")
@click.option(
    "--input",
    multiple=True,
    metavar="PATH ...",
    help="The collection. Without it, --index is an existing Lucene index, which is taken over as it is.",
)
@click.option(
    "--collection-topics/--no-collection-topics",
    default=None,
    help="Fit topics to the documents themselves too. [default: no, unless an updated index has them]",
)
@options.topic_index
@analyzer_options
@click.option(
    "--no-vocabulary-check", is_flag=True, help="Go on even if the terms suggest another analyzer or language."
)
@click.option("--resume", is_flag=True, help="Carry on with a build that was stopped.")
@options.overwrite
@options.encoding
@options.threads
@options.scheduler
def command(index: Path, language: str, analyzer: dict[str, Any], no_vocabulary_check: bool, **settings: Any) -> None:
    """Index a collection, or take over a Pyserini index."""
    from clir_topics.index import TopicIndex
    from clir_topics.lucene import AnalyzerSpec, find_index

    index = index if settings["input"] else find_index(index)
    built = TopicIndex.build(
        index,
        language=language,
        analyzer=AnalyzerSpec(language, **analyzer) if analyzer else None,
        check_vocabulary=not no_vocabulary_check,
        **settings,
    )
    click.echo(f"Wrote {settings['topic_index'] or index}: {built}.", err=True)
