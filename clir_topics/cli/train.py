"""`clir-topics train`"""

from pathlib import Path
from typing import Any

import click

from clir_topics.cli import options
from clir_topics.cli.analyzer_options import analyzer_options
from clir_topics.models import METHODS

_BY_SIZE = "[default: by the corpus's size]"
_ALL = "all"


class _Unaligned(options.LanguagePath):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value if value == _ALL else super().convert(value, param, ctx)


@click.command("train", cls=options.ListCommand)
@click.option(
    "--corpus",
    type=options.LanguagePath(),
    multiple=True,
    required=True,
    help="Documents aligned by id, a Lucene index, or LANG,LANG=FILE for TMX, a Moses zip or two columns. "
    "Repeat the languages to add a corpus.",
)
@click.option(
    "--unaligned",
    type=_Unaligned(),
    multiple=True,
    is_flag=False,
    flag_value=_ALL,
    metavar="[LANG=PATH ...]",
    help="Alone: the --corpus texts have no counterparts. With paths: such text, beside an aligned --corpus.",
)
@click.option("--dictionary", type=options.PATH, multiple=True, help="Translations, for jointlda, muto and pclsa.")
@click.option("--output", type=options.PATH, required=True, help="The model's folder.")
@click.option("--num-topics", type=int, multiple=True, metavar="K ...", help=f"One fit for each. {_BY_SIZE}")
@click.option("--method", type=click.Choice(list(METHODS)), help="[default: gibbs; with --dictionary, jointlda]")
@click.option("--concatenate", is_flag=True, help="Merge counterparts into one document and one vocabulary.")
@click.option("--iterations", type=int, help="Gibbs sweeps or rounds of EM. [default: by method and size]")
@click.option("--seed", type=int, default=0, help="The same seed gives the same model on any threads.")
@click.option("--alpha", type=float, help=f"The prior on each topic in a document. {_BY_SIZE}")
@click.option("--beta", type=float, help="The prior on each word in a topic. [default: 0.01; hdp learns it]")
@click.option("--learn-priors", is_flag=True, help="Learn an asymmetric alpha and each language's beta.")
@click.option("--chains", type=int, default=1, help="Independent fits for each K.")
@click.option("--samples", type=int, help="Gibbs samples to keep from each chain. [default: 1]")
@click.option("--burn-in", type=int, help="Sweeps before any sample is kept or prior learned.")
@click.option("--sample-spacing", type=int, help="Sweeps between samples. [default: 10]")
@click.option("--min-documents", type=int, help=f"Leave rarer words out of the topics. {_BY_SIZE}")
@click.option("--max-document-share", type=float, help=f"Leave commoner words out of the topics. {_BY_SIZE}")
@click.option("--keep-sentences", is_flag=True, help="Fit topics on every single sentence, not on sampled passages.")
@click.option("--strength", type=float, help="The weight of pclsa's regulariser. [default: 1]")
@click.option("--line-parallel", is_flag=True, help="Plain text files are aligned line by line.")
@click.option(
    "--links",
    type=options.PATH,
    multiple=True,
    help="Cross-language links (ids or titles) that align Wikipedia extracts.",
)
@click.option("--no-alignment-check", is_flag=True, help="Train even if pairs seem not to belong together.")
@analyzer_options
@click.option(
    "--analyzer-for",
    multiple=True,
    metavar="LANG ...",
    help="The languages that the analyzer options describe. "
    "[default: all; for --analyzer, those that have none of their own, if any]",
)
@click.option("--resume", is_flag=True, help="Carry on from the checkpoint of a run that was stopped.")
@options.overwrite
@options.encoding
@options.threads
@options.scheduler
def command(
    corpus: tuple[tuple[str, str], ...],
    unaligned: tuple[Any, ...],
    output: Path,
    analyzer: dict[str, Any],
    analyzer_for: tuple[str, ...],
    no_alignment_check: bool,
    **settings: Any,
) -> None:
    """Learn topics and lexicons from aligned text, or from any text and a dictionary."""
    from clir_topics.lucene import LANGUAGES, AnalyzerSpec
    from clir_topics.training import train_and_save

    further = [source for source in unaligned if source != _ALL]
    if _ALL in unaligned:
        corpus, further = (*corpus, *further), []
    languages = list(dict.fromkeys(code for codes, _ in (*corpus, *further) for code in codes.split(",")))
    if strangers := {code.lower() for code in analyzer_for} - set(languages):
        raise click.UsageError(f"--analyzer-for names {min(strangers)}, which --corpus does not")
    named = analyzer.get("analyzer") not in (None, "whitespace")
    lacking = [code for code in languages if named and code not in LANGUAGES]
    analyzers = [AnalyzerSpec(code, **analyzer) for code in analyzer_for or lacking or languages]
    settings |= {"unaligned": _ALL in unaligned or further, "check_alignment": not no_alignment_check}
    model = train_and_save(corpus, output, analyzers=analyzers, **settings)
    click.echo(f"Wrote {output}: {model}.", err=True)
