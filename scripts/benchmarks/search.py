"""Time `fused`, with feedback, against Pyserini's BM25 `batch_search` with its hits read into Python.

    python -m scripts.benchmarks.search INDEX --topics en TOPICS.tsv --peer-topics TOPICS_IN_THE_INDEX_LANGUAGE.tsv

Both sides open the same Lucene index, warm up on ten queries, and are timed on the rest, which they have not
seen. The peer gets the human translations, since untranslated queries would match next to nothing.
"""

import sys
import tempfile
import time
from pathlib import Path

import click

from clir_topics import TopicSearcher
from clir_topics.formats import read_topics
from clir_topics.resources import thread_count
from scripts.benchmarks.indexing import measure
from scripts.benchmarks.stock import StockSearcher

WARM_UP = 10


@click.command(help=__doc__)
@click.argument("index", type=click.Path(exists=True, path_type=Path))
@click.option("--topics", type=(str, Path), required=True, metavar="LANG FILE")
@click.option("--peer-topics", type=Path, required=True)
@click.option("--threads", type=int, help="[default: all usable cores]")
def main(index: Path, topics: tuple[str, Path], peer_topics: Path, threads: int | None) -> None:
    (language, path), threads = topics, thread_count(threads)
    queries = read_topics(path, language=language)
    # First, because a child's peak memory starts from its parent's.
    search = [sys.executable, "-m", "clir_topics", "search", f"--index={index}", f"--topic-language={language}"]
    with tempfile.TemporaryDirectory() as scratch:
        whole = measure([*search, f"--topics={path}", f"--output={scratch}/run", f"--threads={threads}"])
    one_off = measure([*search, f"--query={next(iter(queries.values()))}"])

    ours = TopicSearcher(index, language)
    peer = StockSearcher(index, ours.indexes[0].analyzer)
    sides = {
        "fused": (queries, lambda part: ours.batch_search(list(part.values()), list(part), 1000, threads)),
        "Pyserini BM25": (
            read_topics(peer_topics, language=ours.indexes[0].language),
            lambda part: peer.batch_search(part, 1000, threads),
        ),
    }
    milliseconds = {}
    for name, (texts, run) in sides.items():
        items = list(texts.items())
        run(dict(items[:WARM_UP]))
        started = time.perf_counter()
        run(dict(items[WARM_UP:]))
        milliseconds[name] = 1000 * (time.perf_counter() - started) / (len(items) - WARM_UP)
        print(f"{name}: {milliseconds[name]:.2f} ms a query on {len(ours.docids):,} documents, {threads} threads")
    print(f"ratio: {milliseconds['Pyserini BM25'] / milliseconds['fused']:.1f}")
    print(f"search --topics, {len(queries)} queries: {whole.seconds:.1f} s, {whole.peak_gigabytes:.2f} GB")
    print(f"search --query: {one_off.seconds:.1f} s, {one_off.peak_gigabytes:.2f} GB")


if __name__ == "__main__":
    main()
