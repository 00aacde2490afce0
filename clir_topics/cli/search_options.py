"""The options that `search`, `rerank` and `tune` share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from clir_topics.cli import options

if TYPE_CHECKING:
    from clir_topics.retrieval import TopicSearcher

_SCORERS = (
    "fused, psq, bm25, bm25-rm3, bm25-translated, qld, qld-rm3, unigram, muptm, muptm-unigram, lexicon, "
    "muptm-lexicon, bitam or relevance"
)
READING = ("fields", "topic_source", "translated_topics", "translation_source")

_OPTIONS = (
    click.option("--index", type=options.PATH, multiple=True, help="One or more indexes, or prebuilt names."),
    click.option("--topic-index", type=options.PATH, multiple=True, help="Each one's auxiliary index, if elsewhere."),
    click.option("--topic-language", metavar="LANG", help="The language of the queries."),
    click.option("--language", metavar="LANG", help="The documents' language. With it, a stock index just opens."),
    click.option("--scorer", metavar="NAME", help=f"{_SCORERS}. [default: fused]"),
    click.option("--dictionary", type=options.PATH, multiple=True, help="Bilingual dictionaries, or PSQ tables."),
    click.option("--translated-topics", metavar="FILE", multiple=True, help="The topics in the documents' language."),
    click.option("--translation-source", help="Which translations in a NeuCLIR-style file. [default: the machine's]"),
    click.option("--fields", help="The topic fields that make the query. [default: title,desc]"),
    click.option("--topic-source", help="Which version of NeuCLIR-style topics, such as `human`."),
    click.option("--mu", type=float, help="Dirichlet smoothing."),
    click.option("--lambda", "lambda_", type=float, help="The weight of words against topics, from 0 to 1."),
    click.option("--k1", type=float, help="BM25's k1. [default: 0.9]"),
    click.option("--b", type=float, help="BM25's b. [default: 0.4]"),
    click.option("--no-feedback", is_flag=True, help="Rank once, without a relevance model."),
    click.option("--exact", is_flag=True, help="Score every document of a large collection, not only candidates."),
    click.option("--settings", type=options.PATH, help="Settings from `tune`, or a run's sidecar, to repeat that run."),
    options.encoding,
)
run_tag = click.option("--run-tag", help="The run's last column. [default: the scorer]")


def search_options(command: Callable[..., None]) -> Callable[..., None]:
    return options.together(_OPTIONS, command)


def open_searcher(no_feedback: bool, exact: bool, **given: Any) -> tuple["TopicSearcher", dict[str, Any]]:
    """The searcher that the options describe, and the keywords for reading its topics."""
    if not (given["settings"] or (given["index"] and given["topic_language"])):
        raise click.UsageError("give --index and --topic-language")
    reading = options.take(given, *READING)
    from clir_topics.retrieval import TopicSearcher

    given["dictionary"] = given["dictionary"] or None
    return TopicSearcher(**given, exact=exact or None, feedback=0 if no_feedback else None), reading


def print_run(
    run: dict[str, dict[str, float]], searcher: "TopicSearcher", run_tag: str | None, form: dict[str, Any]
) -> None:
    from clir_topics.retrieval.runs import tag_of

    lines = searcher.sidecar.form.updated(form).lines
    for qid, scores in run.items():
        click.echo(lines(qid, scores, tag_of(searcher, run_tag)), nl=False)
