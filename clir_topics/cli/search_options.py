"""The options that `search`, `rerank` and `tune` share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from clir_topics.cli import options

if TYPE_CHECKING:
    from clir_topics.retrieval import TopicSearcher

_SCORERS = "fused, bm25, qld, unigram, muptm, muptm-unigram, lexicon, muptm-lexicon, psq or relevance"

_OPTIONS = (
    click.option("--index", type=options.PATH, multiple=True, required=True, help="One or more indexes."),
    click.option("--topic-index", type=options.PATH, multiple=True, help="Each one's auxiliary index, if elsewhere."),
    click.option("--topic-language", metavar="LANG", required=True, help="The language of the queries."),
    click.option("--scorer", metavar="NAME", help=f"{_SCORERS}. [default: fused]"),
    click.option("--dictionary", type=options.PATH, multiple=True, help="Bilingual dictionaries."),
    click.option("--fields", help="The topic fields that make the query. [default: title,desc]"),
    click.option("--topic-source", help="Which version of NeuCLIR-style topics, such as `human`."),
    click.option("--mu", type=float, help="Dirichlet smoothing."),
    click.option("--lambda", "lambda_", type=float, help="The weight of words against topics, from 0 to 1."),
    click.option("--k1", type=float, help="BM25's k1. [default: 0.9]"),
    click.option("--b", type=float, help="BM25's b. [default: 0.4]"),
    click.option("--no-feedback", is_flag=True, help="Rank once, without a relevance model."),
    click.option("--settings", type=options.PATH, help="Settings written by `tune`, or a run's sidecar."),
    options.encoding,
)
run_tag = click.option("--run-tag", help="The run's last column. [default: the scorer]")


def search_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def open_searcher(
    fields: str | None, topic_source: str | None, no_feedback: bool, **given: Any
) -> tuple["TopicSearcher", dict[str, Any]]:
    """The searcher that the options describe, and the keywords for reading its topics."""
    from clir_topics.retrieval import TopicSearcher

    searcher = TopicSearcher(**given, feedback=0 if no_feedback else None)
    return searcher, {"fields": fields, "topic_source": topic_source, "encoding": given["encoding"]}


def print_run(run: dict[str, dict[str, float]], tag: str) -> None:
    from clir_topics.formats.runs import query_lines

    for qid, scores in run.items():
        click.echo(query_lines(qid, scores, tag), nl=False)
