"""Options that describe an analyzer other than the language's own."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from clir_topics.cli.options import PATH, together

_OPTIONS = (
    click.option(
        "--analyzer", metavar="NAME", help="Another language's analyzer, or `plain`: lower-cased Unicode words."
    ),
    click.option("--pretokenized", is_flag=True, help="Split on white space and change nothing."),
    click.option(
        "--stemmer",
        type=click.Choice(["porter", "krovetz", "none"]),
        help="Use Pyserini's default, English, analyzer with this stemmer.",
    ),
    click.option("--keep-stopwords", "--keepStopwords", is_flag=True, help="Keep English stop words."),
    click.option("--stopwords", type=PATH, help="Stop words, one a line, for the English or plain analyzer."),
)


def analyzer_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give `command` the argument `analyzer`: keywords for `AnalyzerSpec`, empty if no option was used."""

    @wraps(command)
    def with_analyzer(
        analyzer: str | None,
        pretokenized: bool,
        stemmer: str | None,
        keep_stopwords: bool,
        stopwords: Path | None,
        **others: Any,
    ) -> None:
        if (pretokenized and analyzer) or (keep_stopwords and stopwords):
            raise click.UsageError("give only one of --pretokenized and --analyzer, and one stop word option")
        settings: dict[str, Any] = {"analyzer": "whitespace" if pretokenized else analyzer, "stemmer": stemmer}
        if keep_stopwords or stopwords:
            settings["stopwords"] = _read_words(stopwords) if stopwords else ()
        command(analyzer={name: value for name, value in settings.items() if value is not None}, **others)

    return together(_OPTIONS, with_analyzer)


def _read_words(path: Path) -> tuple[str, ...]:
    from clir_topics.formats.text import read_text

    return tuple(read_text(path).split())
