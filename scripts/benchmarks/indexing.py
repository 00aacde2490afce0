"""Time `clir-topics index`, θ included, against Pyserini's indexer alone, on the same files and cores.

    python -m scripts.benchmarks.indexing COLLECTION --model MODEL --language fr --output FOLDER

COLLECTION is a folder of JSONL files, such as `scripts.benchmarks.synthetic` writes. The peer is the Anserini
indexer that `python -m pyserini.index.lucene` calls, run without Python's start-up. By default it stores
neither text nor positions, while `index` stores both; the second row has it store them too.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import click

from clir_topics.lucene.jvm import anserini_jar, java_home
from clir_topics.resources import thread_count
from scripts.benchmarks.stock import INDEXER, indexer_arguments

_PEERS = {
    "stock": ("Pyserini's indexer", ()),
    "stock-stored": ("  with text and positions", ("-storeContents", "-storePositions")),
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_gigabytes: float


def measure(command: list[str]) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise click.ClickException(f"this failed: {' '.join(command)}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak_bytes / 1e9)


@click.command(help=__doc__)
@click.argument("collection", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", required=True)
@click.option("--language", required=True)
@click.option("--output", type=click.Path(path_type=Path), required=True, help="A new folder for the indexes.")
@click.option("--threads", type=int, help="[default: all usable cores]")
@click.option("--no-peers", is_flag=True, help="Measure `index` alone.")
def main(collection: Path, model: str, language: str, output: Path, threads: int | None, no_peers: bool) -> None:
    output.mkdir(parents=True)
    threads = thread_count(threads)
    options = {"model": model, "language": language, "input": collection, "index": output / "index", "threads": threads}
    ours = measure(
        [sys.executable, "-m", "clir_topics", "index", *(f"--{name}={value}" for name, value in options.items())]
    )
    costs = {"clir-topics index": ours}
    java = [str(java_home() / "bin" / "java"), "-cp", str(anserini_jar()), INDEXER]
    for folder, (name, flags) in {} if no_peers else _PEERS.items():
        costs[name] = measure(
            java + indexer_arguments(collection, output / folder, threads, "-language", language, *flags)
        )
    click.echo(f"{f'{threads} threads':28}{'seconds':>9}{'CPU s':>9}{'peak GB':>9}{'ours / theirs':>15}")
    for name, cost in costs.items():
        ratio = ours.seconds / cost.seconds
        click.echo(f"{name:28}{cost.seconds:9.1f}{cost.cpu_seconds:9.1f}{cost.peak_gigabytes:9.2f}{ratio:15.2f}")


if __name__ == "__main__":
    main()
