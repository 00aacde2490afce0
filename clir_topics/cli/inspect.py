"""`clir-topics inspect`."""

import json
from typing import Any

import click

from clir_topics.cli import options


@click.command("inspect", cls=options.ListCommand)
@click.option("--model", type=options.PATH, help="A model's folder, written by `train`.")
@click.option("--index", type=options.PATH, help="In place of --model: this index's topics, with its documents.")
@options.topic_index
@click.option(
    "--collection-topics", is_flag=True, help="With --index: the topics fitted to its documents, not its model's."
)
@click.option(
    "--corpus",
    type=options.LanguagePath(),
    multiple=True,
    help="Documents, best held out, for perplexity, coherence and each topic's top documents.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@click.option("--report", type=options.PATH, metavar="FILE.html", help="Write an offline topic browser.")
@click.option("--member", type=int, default=0, help="Which of the model's sets of topics, from 0.")
@click.option("--top-words", type=int, default=10, help="Words for each topic and language.")
@click.option("--compare", type=options.PATH, metavar="MODEL", help="Match the topics with another model's.")
@click.option("--compare-member", type=int, help="The member to match, of --compare or else of this model.")
@click.option("--choose-k", type=int, multiple=True, metavar="K ...", help="Try these sizes on --corpus.")
@click.option("--text", "texts", multiple=True, help="Show each word's topic. Give several to compare senses.")
@click.option("--language", metavar="LANG", help="The language of --text.")
@click.option("--intrusion", type=options.PATH, metavar="FILE.tsv", help="Write word-intrusion questions.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="For the splits, fits and questions.")
@click.option("--unaligned", is_flag=True, help="The corpus's documents have no counterparts.")
@click.option("--line-parallel", is_flag=True, help="The corpus's plain text files are aligned line by line.")
@click.option("--links", type=options.PATH, multiple=True, help="Cross-language links that align the corpus.")
@options.encoding
@options.threads
def command(as_json: bool, **settings: Any) -> None:
    """Show a model's topics, and measure how good they are."""
    if (settings["model"] is None) == (settings["index"] is None):
        raise click.UsageError("give either --model or --index")
    from clir_topics.applications.inspection import inspect_model

    inspection = inspect_model(**settings)
    click.echo(json.dumps(inspection.findings, ensure_ascii=False, indent=1) if as_json else inspection)
