"""`clir-topics search`."""

from pathlib import Path
from typing import Any

import click

from clir_topics.cli import options, pyserini_options, search_options

# The options of each way to search, by the one that chooses it.
_MODES = {
    "query": ("query", "explain", "docid"),
    "topic": ("topic", "topics", "explain", "docid", "qrels", *search_options.READING),
    "topics": ("topics", "output", "run_tag", "batch_size", *search_options.READING, *pyserini_options.RUN_FORM),
}


@click.command("search", cls=pyserini_options.Command)
@click.option("--topics", metavar="FILE", help="A file of topics, or an ir_datasets id.")
@click.option("--output", type=options.PATH, help="Where the TREC run goes. [default: standard output]")
@click.option("--query", help="One query, whose hits are printed with snippets.")
@click.option("--topic", metavar="ID", help="One of --topics, whose hits are printed with snippets.")
@click.option("--explain", is_flag=True, help="With --query or --topic: the parts of each document's score.")
@click.option("--docid", metavar="ID ...", multiple=True, help="Show these documents, wherever they rank.")
@click.option("--qrels", metavar="FILE", help="With --topic: show its relevant documents, wherever they rank.")
@click.option("--hits", type=click.IntRange(min=1), help="Hits a query. [default: 1000, or 10 when printed]")
@search_options.search_options
@pyserini_options.scorers
@search_options.run_tag
@pyserini_options.run_form
@click.option("--batch-size", type=click.IntRange(min=1), help="Queries given to the threads at a time. [default: 256]")
@options.replaces
@options.threads
def command(**given: Any) -> None:
    """Search a collection for topics or for one query."""
    mode = _mode(given)
    pyserini_options.take_scorer(given)
    run = options.take(given, "output", "run_tag", "batch_size", "threads")
    form = options.take(given, *pyserini_options.RUN_FORM)
    one = options.take(given, "query", "topic", "explain", "docid", "qrels")
    if mode == "topics":
        _write_run(form=form, **run, **given)
    else:
        _print_hits(**one, **given)


def _write_run(
    topics: str | None,
    output: Path | None,
    hits: int | None,
    run_tag: str | None,
    batch_size: int | None,
    threads: int | None,
    form: dict[str, Any],
    **given: Any,
) -> None:
    searcher, reading = search_options.open_searcher(**given)
    from clir_topics.retrieval import search_topics

    run = search_topics(
        searcher, topics, output, hits=hits, run_tag=run_tag, threads=threads, batch_size=batch_size, **form, **reading
    )
    if output is None:
        search_options.print_run(run, searcher, run_tag, form)


def _print_hits(
    query: str | None,
    topics: str | None,
    topic: str,
    docid: tuple[str, ...],
    qrels: str | None,
    hits: int | None,
    explain: bool,
    **given: Any,
) -> None:
    from clir_topics.lucene import in_background

    with in_background(*given["index"]):  # Java starts while the rest is imported
        searcher, reading = search_options.open_searcher(**given)
        from clir_topics.retrieval import explain_topic
        from clir_topics.retrieval.display import describe_hits, explain_query

        if query is not None:
            asked, found = explain_query(searcher, query, docid, hits or 10, explain)
        else:
            asked, found = explain_topic(searcher, topics, topic, docid, qrels=qrels, hits=hits or 10, **reading)
            click.echo(f"Topic {topic}: {asked}")
        if not found:
            click.echo("No document matches.", err=True)
        for line in describe_hits(searcher, asked, found, explain):
            click.echo(line)


def _mode(given: dict[str, Any]) -> str:
    """Which way to search. An option of another way is refused."""
    mode = next((name for name in _MODES if given[name] is not None), "topics" if given["settings"] else None)
    if mode is None:
        raise click.UsageError("give either --topics or --query")
    if given["docid"] and given["qrels"]:
        raise click.UsageError("give either --docid or --qrels")
    for name in (name for names in _MODES.values() for name in names if name not in _MODES[mode] and given[name]):
        ways = " or ".join(f"--{way}" for way, names in _MODES.items() if name in names and way != name)
        flag = f"--{name.replace('_', '-')}"
        raise click.UsageError(f"give either {flag} or --{mode}" if name in _MODES else f"{flag} goes with {ways}")
    return mode
