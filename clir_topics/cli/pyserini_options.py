"""The options of `python -m pyserini.search.lucene`: those that `search` takes, and a hint for each of the others."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import click

from clir_topics.cli import options

_NEURAL = "this searches words, not vectors or impacts; make that run with Pyserini, and `fuse` the two"
_FEEDBACK = "there is no such feedback here; --rm3 is Pyserini's RM3, and the default scorer has its own"
_ANALYSIS = "queries are read as the index was, so give this to `clir-topics index`, once"
_ONE_FIELD = "only the field `contents` of an index is searched"
_HINTS = {
    **dict.fromkeys(["--dense", "--hnsw", "--flat", "--ef-search", "--impact", "--min-idf"], _NEURAL),
    **dict.fromkeys(["--encoder", "--onnx-encoder", "--encoded-corpus"], _NEURAL),
    **dict.fromkeys(["--rocchio", "--rocchio-py", "--rocchio-use-negative", "--prcl"], _FEEDBACK),
    **dict.fromkeys(["--pretokenized", "--stopwords"], _ANALYSIS),
    "--dismax": _ONE_FIELD,
    "--bm25qs": "queries are not weighted by BM25 here; --bm25 counts their words",
    "--rm3-py": "use --rm3",
    "--tokenizer": "tokenize the topics yourself, and give --pretokenized to `clir-topics index`",
    "--topics-format": "the format is told from the file, so leave it out; KILT's and multimodal topics are not read",
    "--remove-duplicates": "an index cannot hold an id twice here, so leave it out",
}

_RUN_FORM = (
    click.option("--remove-query", is_flag=True, default=None, help="Drop a hit whose docid is its query's id."),
    click.option("--max-passage", is_flag=True, default=None, help="Rank documents by their best hit `docid#n`."),
    click.option("--max-passage-delimiter", metavar="TEXT", help="What ends the docid in a passage's id. [default: #]"),
    click.option("--max-passage-hits", type=click.IntRange(min=1), help="Documents to keep a query. [default: 100]"),
    click.option("--output-format", type=click.Choice(["trec", "msmarco"]), help="The run's format. [default: trec]"),
)
RUN_FORM = ("remove_query", "max_passage", "max_passage_delimiter", "max_passage_hits", "output_format")

_SCORERS = (
    click.option("--bm25", is_flag=True, help="As in Pyserini: --scorer bm25, on the topics' titles."),
    click.option("--qld", is_flag=True, help="As in Pyserini: --scorer qld, on the topics' titles."),
    click.option("--rm3", is_flag=True, help="As in Pyserini: either of those with RM3."),
)


class Command(options.ListCommand):
    """Answers an option that only Pyserini has, or that means something else there, with what to do instead."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [part for word in args for part in (word.split("=", 1) if word.startswith("--") else [word])]
        if any(flag == "--fields" and "=" in value for flag, value in pairwise(words)):
            raise click.UsageError(f"--fields names the topics' fields here, such as title,desc; {_ONE_FIELD}")
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if hint := _HINTS.get(error.option_name.partition(".")[0]):
                raise click.UsageError(f"{error.option_name} is Pyserini's alone: {hint}") from None
            raise


def run_form(command: Callable[..., None]) -> Callable[..., None]:
    return options.together(_RUN_FORM, command)


def scorers(command: Callable[..., None]) -> Callable[..., None]:
    return options.together(_SCORERS, command)


def take_scorer(given: dict[str, Any]) -> None:
    """Replace Pyserini's three flags in `given` by the scorer and the fields that they stand for."""
    bm25, qld, rm3 = (given.pop(name) for name in ("bm25", "qld", "rm3"))
    if bm25 or qld or rm3:
        if given["scorer"]:
            raise click.UsageError("give either --scorer, or Pyserini's --bm25, --qld and --rm3")
        given["scorer"] = ("qld" if qld else "bm25") + "-rm3" * rm3
        if given["topics"]:
            given["fields"] = given["fields"] or "title"
