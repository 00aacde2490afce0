"""Time default `train` on sentence pairs against fast_align, and on ten times as many pairs.

    python -m scripts.benchmarks.sentences ENGLISH OTHER LANGUAGE --output FOLDER [--row fast-align] [--row tenfold]

ENGLISH and OTHER are aligned line by line. The peer is `pip install systran-align`, run as fast_align's authors advise
(-d -o -v, five rounds) in both directions. It is handed lower-cased tokens; we start from the files as they are.

The tenfold corpus is ten copies. In each, the rarest words are spelled in a way of its own, so many of them that the
vocabulary keeps growing by Heaps' law.
"""

import re
import sys
import time
from collections import Counter
from pathlib import Path

import click

from clir_topics import Model
from clir_topics.formats.text import open_text
from clir_topics.limits import MAX_WHOLE_FILE_CHARACTERS
from scripts.benchmarks.indexing import Cost, measure

ROWS = ("fast-align", "tenfold")
COPIES = 10
_TOKEN = re.compile(r"\w+|[^\w\s]")
_WORD = re.compile(r"([^\W\d_]+)")


def read_text(path: Path) -> str:
    with open_text(path) as file:
        return file.read(MAX_WHOLE_FILE_CHARACTERS)


def train(files: dict[str, Path], model: Path) -> Cost:
    corpus = [f"{language}={path}" for language, path in files.items()]
    command = ["train", "--corpus", *corpus, "--line-parallel", "--output", str(model), "--overwrite"]
    cost = measure([sys.executable, "-m", "clir_topics", *command])
    trained = Model.load(model)
    words = " and ".join(f"{len(vocabulary):,}" for vocabulary in trained.vocabularies.values())
    print(
        f"train, {trained.settings['documents']:,} pairs, {words} words: {cost.seconds:.1f} s, "
        f"{cost.cpu_seconds:.1f} CPU s, {cost.peak_gigabytes:.2f} GB",
        flush=True,
    )
    return cost


def fast_align(files: dict[str, Path], folder: Path) -> float:
    import systran_align

    sides = [
        [" ".join(_TOKEN.findall(line.lower())) for line in read_text(path).split("\n")] for path in files.values()
    ]
    pairs = (f"{first} ||| {second}\n" for first, second in zip(*sides, strict=True) if first and second)
    (folder / "pairs").write_text("".join(pairs), encoding="utf-8")
    started = time.perf_counter()
    paths = (str(folder / name) for name in ("pairs", "forward", "backward"))
    systran_align.generate_alignment_probabilities(
        *paths, favor_diagonal=True, optimize_tension=True, variational_bayes=True
    )
    return time.perf_counter() - started


def write_copies(source: Path, output: Path) -> Path:
    pieces = _WORD.split(read_text(source))
    counts = Counter(pieces[1::2])
    # Where vocabulary grows as tokens ** β, a share β of the words has been seen just once.
    heaps_exponent = sum(count == 1 for count in counts.values()) / len(counts)
    fresh = round(len(counts) * (COPIES**heaps_exponent - 1) / (COPIES - 1))
    rare = {word for word, _ in counts.most_common()[-fresh:]}
    marked = "".join(f"{piece}\0" if piece in rare else piece for piece in pieces)
    with output.open("w", encoding="utf-8") as stream:
        for copy in range(COPIES):
            stream.write(marked.replace("\0", f"q{'bcdfghjkm'[copy - 1]}k" if copy else ""))
    return output


@click.command(help=__doc__)
@click.argument("english", type=click.Path(exists=True, path_type=Path))
@click.argument("other", type=click.Path(exists=True, path_type=Path))
@click.argument("language")
@click.option("--output", type=Path, required=True, help="A folder for the models and the generated text.")
@click.option("--row", "rows", multiple=True, type=click.Choice(ROWS), default=ROWS)
def main(english: Path, other: Path, language: str, output: Path, rows: tuple[str, ...]) -> None:
    output.mkdir(parents=True, exist_ok=True)
    files = {"en": english, language: other}
    ours = train(files, output / "model")
    if "fast-align" in rows:
        seconds = fast_align(files, output)
        print(f"fast_align, both directions: {seconds:.1f} s; we are {seconds / ours.seconds:.1f} times as fast")
    if "tenfold" in rows:
        large = train({code: write_copies(path, output / code) for code, path in files.items()}, output / "tenfold")
        print(f"{large.seconds / ours.seconds:.1f} times the time, {large.cpu_seconds / ours.cpu_seconds:.1f} in CPU")


if __name__ == "__main__":
    main()
