"""The time of a sweep, and of the whole `train` command, against other Gibbs samplers.

    python -m scripts.benchmarks.training DATA_FOLDER

Rows: `bilda` is against MALLET's polylingual model at K=1000. `lda-1000` and `lda-100` are against the
fastest LDA peer, on concatenated pairs. `train` is the whole command, from raw text and with its defaults,
against MALLET's import of ready-made tokens and as many polylingual sweeps.

All get the same tokens, priors, sweeps and cores, one after the other, so keep the machine quiet. Times are wall
times. Ours includes cutting the corpus into blocks and measuring the likelihood, but not compilation.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import click

from clir_topics.models import BiLDA
from clir_topics.models.gibbs.blocks import Blocks
from clir_topics.resources import thread_count
from clir_topics.training import Model
from scripts.benchmarks.topic_peers import Peer, installed_peers, mallet_option
from scripts.benchmarks.topic_tokens import ALPHA_SUM, BETA, Fit, Side, concatenated, read_sides, training_texts

ROWS = ("bilda", "lda-1000", "lda-100", "train")
PEERS = ("mallet", "tomotopy", "pyrmallet")


def compare(row: str, peer: str, theirs: Fit, sides: list[Side], sweeps: int, threads: int) -> None:
    counts, num_topics = [side.counts() for side in sides], theirs.document_topic.shape[1]
    BiLDA(2, max_iter=1).fit([side[:20] for side in counts])
    start = time.perf_counter()
    ours = BiLDA(num_topics, alpha=ALPHA_SUM / num_topics, beta=BETA, max_iter=sweeps, n_jobs=threads).fit(counts)
    seconds, millions = time.perf_counter() - start, theirs.document_topic.sum() / 1e6
    print(f"{row}: a sweep is {theirs.seconds / seconds:.1f} times as fast as {peer}'s")
    for name, spent, likelihood in (
        (peer, theirs.seconds, theirs.log_likelihood()),
        ("ours", seconds, ours.trace_[-1, 1]),
    ):
        rate = f"{sweeps * millions / spent:.1f}M tokens/s"
        print(f"  {name}: {sweeps} sweeps, {spent:.1f} s, {rate}, likelihood {likelihood:.4f}", flush=True)


def fastest(peers: list[Peer], side: Side, num_topics: int, sweeps: int, threads: int) -> Peer:
    seconds = {peer: peer.fit([side], num_topics, sweeps, threads).seconds for peer in peers}
    times = ", ".join(f"{peer.name} {seconds[peer]:.1f} s" for peer in peers)
    print(f"Screening at K={num_topics} on {len(side.tokens):,} documents: {times}", flush=True)
    return min(peers, key=seconds.__getitem__)


def compare_command(
    texts: dict[str, dict[str, str]], folder: Path, threads: int, mallet_seconds: Callable[[int, int], float]
) -> None:
    command = [sys.executable, "-m", "clir_topics", "train", "--threads", str(threads), "--output", folder / "model"]
    for language, documents in texts.items():
        path = folder / f"{language}.jsonl"
        path.write_text("".join(json.dumps({"id": id, "contents": text}) + "\n" for id, text in documents.items()))
        command += ["--corpus", f"{language}={path}"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=sys.stderr) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        raise click.ClickException("the train command failed")
    fits = [(fit["n_components"], fit["max_iter"]) for fit in Model.load(folder / "model").settings["fits"]]
    theirs = mallet_seconds(*max(fits))
    print(
        f"train: mallet (K, sweeps) = {max(fits)}, {theirs:.1f} s; ours {fits}, {seconds:.1f} s, "
        f"peak {usage.ru_maxrss / 2**20:.2f} GB; times as fast: {theirs / seconds:.1f}",
        flush=True,
    )


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--row", "rows", multiple=True, type=click.Choice(ROWS), default=ROWS)
@click.option("--peer", "names", multiple=True, type=click.Choice(PEERS), default=PEERS)
@click.option("--documents", type=int, help="Only the first so many training documents.")
@click.option("--sweeps", default=80, show_default=True, help="A multiple of 10.")
@click.option(
    "--screen",
    default=20,
    show_default=True,
    help="Only the LDA peer that is fastest on every so-manyth document runs in full. With 0, all do.",
)
@click.option("--threads", type=int, help="By default, the cores that the process may use.")
@mallet_option
def main(
    folder: Path,
    rows: tuple[str, ...],
    names: tuple[str, ...],
    documents: int | None,
    sweeps: int,
    screen: int,
    threads: int | None,
    mallet: str,
) -> None:
    threads, scratch = (
        thread_count(threads),
        Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory())),
    )
    peers = installed_peers(names, mallet, scratch)

    @cache
    def polylingual(num_topics: int, sweeps: int) -> tuple[Fit, float]:
        return peers["mallet"].fit(sides, num_topics, sweeps, threads), peers["mallet"].whole_seconds

    sides = read_sides(folder, documents)
    print(
        f"{len(sides[0].tokens):,} documents, {sum(len(side.tokens.ids) for side in sides):,} tokens, "
        f"{sum(side.num_words for side in sides):,} words, {threads} threads. Work over critical path: "
        f"{Blocks.cut([side.counts() for side in sides]).parallelism:.1f}",
        flush=True,
    )
    if "train" in rows and "mallet" in peers:
        compare_command(training_texts(folder, documents), scratch, threads, lambda *fit: polylingual(*fit)[1])
    if "bilda" in rows and "mallet" in peers:
        compare("bilda", "mallet", polylingual(1000, sweeps)[0], sides, sweeps, threads)
    for num_topics in (1000, 100):
        if (row := f"lda-{num_topics}") in rows:
            rivals, side = list(peers.values()), concatenated(sides)
            if screen and len(rivals) > 1:
                rivals = [fastest(rivals, concatenated(sides, screen), num_topics, sweeps, threads)]
            for peer in rivals:
                compare(row, peer.name, peer.fit([side], num_topics, sweeps, threads), [side], sweeps, threads)


if __name__ == "__main__":
    main()
