"""Time default `train`, `classify` and `cluster` against another checkout of this project, such as an earlier release.

    python -m scripts.benchmarks.against_checkout CHECKOUT DATA_SET LANGUAGE --output FOLDER

DATA_SET has train/<lang>.jsonl.gz and labelled docs/<lang>.jsonl.gz. Each checkout uses the model that it trained,
and first runs every command on a few documents, so that no time holds compilation.
"""

import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import click
import orjson

from clir_topics.formats import read_documents

COMMANDS = ("train", "classify", "cluster")


def run(checkout: Path, command: str, texts: dict[str, list[str]], folder: Path) -> tuple[float, str]:
    """The seconds that a command takes, and the scores that it prints."""
    model, (english, other) = f"--model={folder}/model", texts["docs"]
    arguments = {
        "train": ["--corpus", *texts["train"], f"--output={folder}/model", "--overwrite"],
        "classify": [model, f"--train={english}", f"--input={other}", f"--output={folder}/labels.tsv"],
        "cluster": [model, f"--input={other}", f"--output={folder}/clusters.tsv"],
    }[command]
    started = time.perf_counter()
    printed = subprocess.check_output(
        [sys.executable, "-m", "clir_topics", command, *arguments], cwd=checkout, text=True
    )
    return time.perf_counter() - started, printed.strip()


def sample(source: str, folder: Path) -> str:
    language, _, path = source.partition("=")
    documents = islice(read_documents(path), 200)
    lines = (orjson.dumps({"id": each.id, "contents": each.text, "label": each.label}) for each in documents)
    (folder / f"{language}.jsonl").write_bytes(b"\n".join(lines))
    return f"{language}={folder}/{language}.jsonl"


@click.command(help=__doc__)
@click.argument("checkout", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.argument("language")
@click.option("--output", type=click.Path(path_type=Path, resolve_path=True), required=True, help="For the models.")
@click.option("--command", "commands", multiple=True, type=click.Choice(COMMANDS), default=COMMANDS)
def main(checkout: Path, folder: Path, language: str, output: Path, commands: tuple[str, ...]) -> None:
    output.mkdir(parents=True, exist_ok=True)
    texts = {
        part: [f"{code}={folder}/{part}/{code}.jsonl.gz" for code in ("en", language)] for part in ("train", "docs")
    }
    few = {part: [sample(source, output) for source in texts["docs"]] for part in texts}
    checkouts = {"theirs": checkout, "ours": Path(__file__).parents[2]}
    for name, place in checkouts.items():
        for command in COMMANDS:
            run(place, command, few, output / f"{name}-small")
    print("| Command | Theirs, s | Ours, s | Times as fast | Their scores | Ours |\n" + "| --- " * 6 + "|")
    for command in commands:
        (before, scores), (now, ours) = (run(place, command, texts, output / name) for name, place in checkouts.items())
        print(f"| {command} | {before:.1f} | {now:.1f} | {before / now:.1f} | {scores} | {ours} |", flush=True)


if __name__ == "__main__":
    main()
