"""`clir-topics rerank`."""

from pathlib import Path
from typing import Any

import click

from clir_topics.cli import options, pyserini_options, search_options


@click.command("rerank", cls=options.ListCommand)
@click.option("--run", type=options.PATH, help="The TREC run to rescore.")
@click.option("--topics", metavar="FILE", help="Its topics, or an ir_datasets id.")
@click.option("--output", type=options.PATH, help="Where the new run goes. [default: standard output]")
@click.option("--hits", type=click.IntRange(min=1), help="Hits to keep for each query. [default: all]")
@search_options.search_options
@search_options.run_tag
@pyserini_options.run_form
@options.replaces
@options.threads
def command(
    run: Path | None,
    topics: str | None,
    output: Path | None,
    hits: int | None,
    run_tag: str | None,
    threads: int | None,
    **given: Any,
) -> None:
    """Rescore the documents of another system's run."""
    from clir_topics.retrieval import rerank_run

    form = options.take(given, *pyserini_options.RUN_FORM)
    searcher, reading = search_options.open_searcher(**given)
    reranked = rerank_run(searcher, run, topics, output, hits=hits, run_tag=run_tag, threads=threads, **form, **reading)
    if output is None:
        search_options.print_run(reranked, searcher, run_tag, form)
