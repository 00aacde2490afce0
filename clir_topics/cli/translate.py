"""`clir-topics translate`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from clir_topics.cli import options

if TYPE_CHECKING:
    from clir_topics.applications.translation import Translator


@click.command("translate")
@click.argument("words", nargs=-1)
@options.model
@click.option("--source", metavar="LANG", required=True, help="The language of the words.")
@click.option("--target", metavar="LANG", required=True, help="The same as --source for associated words.")
@click.option(
    "--method",
    help="aligned (the default), pairs (muto's default), ti+cue, cue, ti, cosine, hellinger, js, kl, cognates or "
    "transliterated.",
)
@click.option("--dictionary", type=options.PATH, help="A dictionary to merge in.")
@click.option("--top", type=click.IntRange(min=1), help="Translations a word. [default: 5, or all in a file]")
@click.option("--output", type=options.PATH, help="Write the whole table: TSV, or PSQ's for .json or .json.gz.")
@options.replaces
@options.encoding
def command(
    words: tuple[str, ...],
    model: Path,
    source: str,
    target: str,
    method: str | None,
    dictionary: Path | None,
    top: int | None,
    output: Path | None,
    encoding: str | None,
) -> None:
    """Show the translations of words, or export a lexicon."""
    if bool(words) == bool(output):
        raise click.UsageError("give either words or --output")
    if (as_names := method == "transliterated") and output:
        raise click.UsageError("--method transliterated spells the words that you give; leave out --output")
    from clir_topics.applications.translation import Translator
    from clir_topics.storage.guard import protect_inputs
    from clir_topics.training import Model

    trained = Model.load(model)
    translator = Translator(trained, source, target, None if as_names else method, dictionary, encoding)
    if output:
        protect_inputs(output, [model, *model.iterdir()])
        translator.export(output, top)
    elif as_names:
        for name in " ".join(words).split():
            _print_spellings(translator, name, top or 5)
    else:
        is_bitam = trained.settings["method"] == "bitam"
        by_topic = is_bitam and source.lower() != target.lower() and method in (None, "pairs")
        for text in words:
            _print_translations(translator, text, top or 5, by_topic, spell_names=method is None)


def _print_translations(translator: "Translator", text: str, top: int, by_topic: bool, spell_names: bool) -> None:
    if not (found := translator.translate(text, top)):
        click.echo(f"{text!r} is a stop word, which the model leaves out.", err=True)
    for word, translations in found.items():
        if not translations:
            click.echo(f"The model has no translation of {word!r}; try --method cognates.", err=True)
            if spell_names and not word.islower():
                _print_spellings(translator, word, top)
        for translation, probability in translations:
            click.echo(f"{word}\t{translation}\t{probability:.4f}")
        for translation, probability, topic, about in translator.by_topic(word, top) if by_topic else ():
            click.echo(f"{word}\t{translation}\t{probability:.4f}\tin topic {topic}: {', '.join(about)}")


def _print_spellings(translator: "Translator", name: str, top: int) -> None:
    for spelling, probability in translator.transliterate(name, top):
        click.echo(f"{name}\t{spelling}\t{probability:.4f}\ttransliterated")
