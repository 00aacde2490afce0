"""Time this project's work against another checkout of it, such as an earlier release.

    python -m scripts.benchmarks.against_checkout CHECKOUT DATA_SET LANGUAGE --dictionary FILE --output FOLDER

DATA_SET has train/<lang>.jsonl.gz, labelled docs/<lang>.jsonl.gz, topics/en.tsv and qrels.txt. Each checkout uses the
model and the index that it made, which stay in FOLDER for later runs. It first does each job on a few documents, so
that no time holds compilation. The checkouts take turns, and the table has the median of the rounds.

A row is a whole command with its defaults, but for `dictionary`: in a process that has searched already, that is the
time to open a searcher with the dictionary and to answer a first query, which pays for whatever was put off.
"""

import subprocess
import sys
import time
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from shutil import rmtree
from statistics import median

import click
import orjson

from clir_topics.formats import read_documents

ROWS = ("train", "index", "tune", "dictionary", "classify", "cluster")
_PATH = click.Path(exists=True, path_type=Path, resolve_path=True)
_LOAD_DICTIONARY = """
import sys, time
from clir_topics import TopicIndex, TopicSearcher
index = TopicIndex.open(sys.argv[1])
TopicSearcher(index, "en").search("the new system")
started = time.perf_counter()
TopicSearcher(index, "en", dictionary=sys.argv[2]).search("the new system")
print(time.perf_counter() - started)
"""


@dataclass(frozen=True)
class Inputs:
    """`train` and `docs` are the English file and the other language's. The row `index` reads `collection`."""

    language: str
    train: list[Path]
    docs: list[Path]
    collection: Path
    topics: Path
    qrels: Path
    dictionary: Path | None

    def sampled(self, folder: Path) -> "Inputs":
        docs, topics = [folder / f"{code}.jsonl" for code in ("en", self.language)], folder / "topics.tsv"
        for source, path in zip(self.docs, docs, strict=True):
            few = islice(read_documents(source), 200)
            records = ({"id": each.id, "contents": each.text, "label": each.label} for each in few)
            path.write_bytes(b"\n".join(map(orjson.dumps, records)))
        topics.write_bytes(b"\n".join(self.topics.read_bytes().splitlines()[:10]))
        return replace(self, train=docs, docs=docs, collection=docs[1], topics=topics)


@dataclass(frozen=True)
class Bench:
    """A checkout that works on `inputs`, and writes to `folder`."""

    checkout: Path
    inputs: Inputs
    folder: Path

    def run(self, row: str) -> tuple[float, str]:
        """The seconds that a row takes, and the scores that it prints."""
        inputs, model, index = self.inputs, self.folder / "model", self.folder / "index"
        if row != "train" and not model.exists():
            self.run("train")
        indexing = ["index", f"--model={model}", f"--language={inputs.language}"]
        if row in ("tune", "dictionary") and not index.exists():
            self._python("-m", "clir_topics", *indexing, f"--input={inputs.docs[1]}", f"--index={index}")
        if row == "dictionary":
            return float(self._python("-c", _LOAD_DICTIONARY, str(index), str(inputs.dictionary))), ""

        corpus = f"en={inputs.train[0]}", f"{inputs.language}={inputs.train[1]}"
        judged = "--topic-language=en", f"--topics={inputs.topics}", f"--qrels={inputs.qrels}"
        applying = f"--model={model}", f"--input={inputs.language}={inputs.docs[1]}"
        scratch = self.folder / "scratch"
        rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        arguments = {
            "train": ["train", "--corpus", *corpus, f"--output={model}", "--overwrite"],
            "index": [*indexing, f"--input={inputs.collection}", f"--index={scratch}/index"],
            "tune": ["tune", f"--index={index}", *judged, f"--output={scratch}/tuned"],
            "classify": ["classify", *applying, f"--train=en={inputs.docs[0]}", f"--output={scratch}/labels.tsv"],
            "cluster": ["cluster", *applying, f"--output={scratch}/clusters.tsv"],
        }[row]
        started = time.perf_counter()
        printed = self._python("-m", "clir_topics", *arguments)
        return time.perf_counter() - started, printed if row in ("classify", "cluster") else ""

    def _python(self, *arguments: str) -> str:
        return subprocess.check_output([sys.executable, *arguments], cwd=self.checkout, text=True).strip()


@click.command(help=__doc__)
@click.argument("checkout", type=_PATH)
@click.argument("folder", type=_PATH)
@click.argument("language")
@click.option("--output", type=click.Path(path_type=Path, resolve_path=True), required=True, help="A folder.")
@click.option("--dictionary", type=_PATH, help="A large one. Without it, that row is left out.")
@click.option("--collection", type=_PATH, help="What the row `index` reads.  [default: the set's documents]")
@click.option("--row", "rows", multiple=True, type=click.Choice(ROWS), default=ROWS)
@click.option("--rounds", default=1, show_default=True)
def main(
    checkout: Path,
    folder: Path,
    language: str,
    output: Path,
    dictionary: Path | None,
    collection: Path | None,
    rows: tuple[str, ...],
    rounds: int,
) -> None:
    output.mkdir(parents=True, exist_ok=True)
    train, docs = ([folder / part / f"{code}.jsonl.gz" for code in ("en", language)] for part in ("train", "docs"))
    judged = folder / "topics" / "en.tsv", folder / "qrels.txt"
    inputs, few = Inputs(language, train, docs, collection or docs[1], *judged, dictionary), output / "few"
    few.mkdir(exist_ok=True)
    checkouts = {"theirs": checkout, "ours": Path(__file__).parents[2]}
    print("| Work | Theirs, s | Ours, s | Times as fast | Their scores | Ours |\n" + "| --- " * 6 + "|")
    for row in (row for row in rows if dictionary or row != "dictionary"):
        for name, place in checkouts.items():
            Bench(place, inputs.sampled(few), few / name).run(row)
        benches = [Bench(place, inputs, output / name) for name, place in checkouts.items()]
        results = [[bench.run(row) for bench in benches] for _ in range(rounds)]
        before, now = (median(seconds for seconds, _ in side) for side in zip(*results, strict=True))
        scores = " | ".join(printed for _, printed in results[0])
        print(f"| {row} | {before:.2f} | {now:.2f} | {before / now:.2f} | {scores} |", flush=True)


if __name__ == "__main__":
    main()
