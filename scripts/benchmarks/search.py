"""Time a cross-language search against BM25 with same-language queries, and compare it with exact search.

    python -m scripts.benchmarks.search INDEX --topics en TOPICS --peer-topics TOPICS_IN_THE_INDEX_LANGUAGE

The peers get the human translations, since untranslated queries would match next to nothing. One is Lucene on the same
index, as the scorer `bm25`, which fetches no stored fields. The other is bm25s with its numba backend, on the same
terms. Each side warms up on the odd topics and is timed on the even ones, from a query's text to its docids. Ours
starts each round with no memory of the even topics' words. The best of the rounds counts.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

from clir_topics import TopicIndex, TopicSearcher
from clir_topics.formats import read_qrels, read_topic_fields
from clir_topics.retrieval.scorers import base
from clir_topics.retrieval.scorers.lucene import Saturation
from scripts.benchmarks.indexing import measure

DEPTHS = (10, 1000)

Run = Callable[[Sequence[Any], int, int], Any]


def batch(searcher: TopicSearcher, queries: Sequence[Any], k: int, threads: int) -> list[list[Any]]:
    return list(searcher.batch_search(queries, list(map(str, range(len(queries)))), k, threads).values())


def with_bm25s(index: TopicIndex) -> Run:
    """Its table of scores is filled from the index, in place of reading the collection again."""
    import bm25s

    saturation, counts, held = Saturation(), index.postings, index.document_counts
    scores = (saturation.k1 * (1 - saturation.b + saturation.b * index.lengths / index.mean_length)).astype(np.float32)
    scores = scores[counts.indices]
    np.divide(counts.data, scores + counts.data.astype(np.float32), out=scores, dtype=np.float32)
    scores *= np.log(1 + (len(index) - held + 0.5) / (held + 0.5)).astype(np.float32).repeat(held)
    peer = bm25s.BM25(k1=saturation.k1, b=saturation.b, backend="numba")
    peer.scores = {"data": scores, "indices": counts.indices, "indptr": counts.indptr, "num_docs": len(index)}
    peer.vocab_dict, peer.nonoccurrence_array = {term: number for number, term in enumerate(index.terms)}, None
    docids, reader = np.array(index.docids, object), index.reader

    def run(queries: Sequence[Any], k: int, threads: int) -> Any:
        terms = [[token.term for token in own] for own in reader.tokens_of([" ".join(q.values()) for q in queries])]
        return docids[peer.retrieve(terms, k=k, n_threads=threads, show_progress=False).documents]

    return run


def milliseconds(start: Callable[[], Run], queries: Sequence[Any], k: int, threads: int) -> float:
    run = start()
    run(queries[::2], k, threads)
    started = time.perf_counter()
    run(queries[1::2], k, threads)
    return 1000 * (time.perf_counter() - started) / len(queries[1::2])


def time_commands(index: Path, options: Sequence[str], topics: Path, query: str) -> None:
    search = [sys.executable, "-m", "clir_topics", "search", f"--index={index}", *options]
    with tempfile.TemporaryDirectory() as scratch:
        whole = measure([*search, f"--topics={topics}", f"--output={scratch}/run"])
    for name, cost in {"--topics": whole, "--query": measure([*search, f"--query={query}"])}.items():
        print(f"search {name}: {cost.seconds:.2f} s, {cost.peak_gigabytes:.2f} GB")


def compare(start: Callable[..., TopicSearcher], queries: dict[str, Any], qrels: Path | None, threads: int) -> None:
    def search(k: int, exact: bool) -> dict[str, list[Any]]:
        return start(exact=exact).batch_search(list(queries.values()), list(queries), k, threads)

    exact, pruned = search(max(DEPTHS), True), {k: search(k, False) for k in DEPTHS}
    for k, top in ((10, 10), (1000, 10), (1000, 100), (1000, 1000)):
        held = [
            len(dict(pruned[k][qid][:top]).keys() & dict(all[:top]).keys()) / len(all[:top])
            for qid, all in exact.items()
            if all
        ]
        print(f"{k} hits hold {np.mean(held):.1%} of the exact top {top}")
    if qrels:
        relevant = {qid: {docid for docid, grade in own.items() if grade > 0} for qid, own in read_qrels(qrels).items()}
        for name, run in {"exact": exact, "pruned": pruned[max(DEPTHS)]}.items():
            precisions = [average_precision(hits, relevant[qid]) for qid, hits in run.items() if relevant.get(qid)]
            print(f"MAP, {name}: {np.mean(precisions):.4f}")


def average_precision(hits: Sequence[Any], relevant: set[str]) -> float:
    ranks = [rank for rank, hit in enumerate(hits, 1) if hit.docid in relevant]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(relevant)


@click.command(help=__doc__)
@click.argument("folder", metavar="INDEX", type=click.Path(exists=True, path_type=Path))
@click.option("--topics", type=(str, Path), required=True, metavar="LANG FILE")
@click.option("--peer-topics", type=Path, required=True)
@click.option("--scorer", default="fused", show_default=True)
@click.option("--dictionary", type=Path)
@click.option("--threads", type=int, multiple=True, default=[1], show_default=True, help="Give it once for each table.")
@click.option("--rounds", type=int, default=3, show_default=True)
@click.option("--bm25s", is_flag=True, help="Time bm25s too.")
@click.option("--commands", is_flag=True, help="Time `search --topics` and `search --query` too.")
@click.option("--exact", type=int, default=0, help="Compare so many of the even topics with exact search.")
@click.option("--qrels", type=Path, help="Compare their MAP too.")
def main(
    folder: Path,
    topics: tuple[str, Path],
    peer_topics: Path,
    scorer: str,
    dictionary: Path | None,
    threads: Sequence[int],
    rounds: int,
    bm25s: bool,
    commands: bool,
    exact: int,
    qrels: Path | None,
) -> None:
    language, path = topics
    by_id = read_topic_fields(path, language=language)
    queries = list(by_id.values())
    if commands:  # first, because a child's peak memory starts from its parent's
        options = [
            f"--topic-language={language}",
            f"--scorer={scorer}",
            *[f"--dictionary={dictionary}"] * bool(dictionary),
        ]
        time_commands(folder, options, path, " ".join(queries[1].values()))

    index = TopicIndex.open(folder)
    translated = list(read_topic_fields(peer_topics, language=index.language).values())
    ours = partial(TopicSearcher, index, language, scorer, dictionary=dictionary)
    sides: dict[str, tuple[Callable[[], Run], list[Any]]] = {
        scorer: (lambda: partial(batch, ours()), queries),
        "Lucene": (lambda: partial(batch, TopicSearcher(index, index.language, "bm25")), translated),
    }
    if bm25s:
        peer = with_bm25s(index)
        sides["bm25s"] = lambda: peer, translated
    for count in threads if rounds else ():
        for k in DEPTHS:
            times = np.min([[milliseconds(*side, k, count) for side in sides.values()] for _ in range(rounds)], axis=0)
            cells = ", ".join(f"{name} {one:.2f}" for name, one in zip(sides, times, strict=True))
            print(f"{len(index):,} documents, {count} threads, {k} hits, ms a query: {cells}", flush=True)
    if exact:
        base.SMALL = 0  # so that a small index is pruned too
        compare(
            ours, dict(list(by_id.items())[1::2][:: max(len(queries) // 2 // exact, 1)][:exact]), qrels, max(threads)
        )


if __name__ == "__main__":
    main()
