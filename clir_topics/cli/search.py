"""`clir-topics search`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from clir_topics.cli import options, search_options

if TYPE_CHECKING:
    from clir_topics.retrieval.explain import TermExplanation


@click.command("search", cls=options.ListCommand)
@click.option("--topics", metavar="FILE", help="A file of topics, or an ir_datasets id.")
@click.option("--output", type=options.PATH, help="Where the TREC run goes. [default: standard output]")
@click.option("--query", help="One query, whose hits are printed with snippets.")
@click.option("--explain", is_flag=True, help="With --query: what each term matched in each hit.")
@click.option("--hits", type=click.IntRange(min=1), help="Hits a query. [default: 1000, or 10 with --query]")
@search_options.search_options
@search_options.run_tag
@options.replaces
@options.threads
def command(
    topics: str | None,
    output: Path | None,
    query: str | None,
    explain: bool,
    hits: int | None,
    run_tag: str | None,
    threads: int | None,
    **given: Any,
) -> None:
    """Score a whole collection for topics or for one query."""
    if (topics is None) == (query is None):
        raise click.UsageError("give either --topics or --query")
    if (query is not None and output) or (topics is not None and explain):
        raise click.UsageError("--output goes with --topics, and --explain with --query")
    searcher, reading = search_options.open_searcher(**given)

    from clir_topics.retrieval import search_topics
    from clir_topics.retrieval.coverage import check_queries
    from clir_topics.retrieval.snippets import snippet

    if topics is not None:
        run = search_topics(searcher, topics, output, hits=hits or 1000, run_tag=run_tag, threads=threads, **reading)
        if output is None:
            search_options.print_run(run, run_tag or searcher.settings.scorer)
    elif query is not None:
        check_queries(searcher, [query])
        found = searcher.search(query, hits or 10)
        if not found:
            click.echo("No document matches.", err=True)
        for rank, hit in enumerate(found, 1):
            terms = searcher.explain(query, hit.docid) if explain else []
            click.echo(f"{rank:>3}. {hit.docid}  ({hit.score:.3f})")
            if passage := snippet(searcher, query, hit.docid):
                click.echo(f"     {passage}")
            for term in terms:
                click.echo(_describe(term))


def _describe(term: "TermExplanation") -> str:
    shares = ", ".join(f"{name} {share:.0%}" for name, share in term.shares.items() if share >= 0.005)
    lines = [f"       {term.word}  P={term.probability:.2g}: {shares}"]
    if term.translations:
        lines.append("matches " + ", ".join(f"{word} {weight:.2g}" for word, weight in term.translations))
    lines += [f"topic {topic}: {' '.join(words)}" for topic, words in term.topics]
    return "\n           ".join(lines)
