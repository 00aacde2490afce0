"""Time each of the other commands, and the Python call behind it, on one data set.

    python -m scripts.benchmarks.commands DATA_SET LANGUAGE --model MODEL --index INDEX

DATA_SET has labelled docs/<lang>.jsonl.gz, topics/en.tsv and qrels.txt, and INDEX holds its documents in LANGUAGE.
A command's time includes starting Python and Java. A call's is taken in a process that has both running.
"""

import logging
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

from clir_topics import Model, TopicSearcher, applications, evaluate
from clir_topics.experiments.tuning import tune
from clir_topics.index import export_vectors
from clir_topics.retrieval import rerank_run, search_topics
from scripts.benchmarks.indexing import measure

TEXT = "the protection of documents and data"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.argument("language")
@click.option("--model", type=Path, required=True)
@click.option("--index", type=Path, required=True)
def main(folder: Path, language: str, model: Path, index: Path) -> None:
    logging.getLogger("clir_topics").setLevel(logging.ERROR)
    scratch = Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory()))
    run, out, topics, qrels = scratch / "run", scratch / "out", folder / "topics" / "en.tsv", folder / "qrels.txt"
    english, other = (folder / "docs" / f"{code}.jsonl.gz" for code in ("en", language))
    searching = [f"--index={index}", "--topic-language=en", f"--topics={topics}"]
    pair = [f"--model={model}", "--source=en", f"--target={language}"]

    def searcher() -> TopicSearcher:
        return TopicSearcher(index, "en")

    def translator() -> applications.Translator:
        return applications.Translator(Model.load(model), "en", language)

    jobs: dict[str, tuple[list[str], Callable[[], object]]] = {
        "search --topics": ([*searching, f"--output={run}"], lambda: search_topics(searcher(), topics, run)),
        "search --query": ([*searching[:2], f"--query={TEXT}"], lambda: searcher().search(TEXT)),
        "rerank": ([*searching, f"--run={run}", f"--output={out}"], lambda: rerank_run(searcher(), run, topics, out)),
        "eval": ([f"--qrels={qrels}", str(run)], lambda: evaluate(qrels, [run])),
        "tune": ([*searching, f"--qrels={qrels}", f"--output={out}"], lambda: tune(searcher(), topics, qrels)),
        "translate WORD": ([*pair, "document"], lambda: translator().translate("document")),
        "translate --output": ([*pair, f"--output={out}"], lambda: translator().export(out)),
        "export": ([f"--index={index}", f"--output={scratch}/one"], lambda: export_vectors(index, scratch / "two")),
        "inspect": ([f"--model={model}"], lambda: applications.inspect_model(Model.load(model))),
        "similar": (
            [f"--index={index}", "--language=en", f"--text={TEXT}"],
            lambda: applications.similar(index, TEXT, "en"),
        ),
        "classify": (
            [f"--model={model}", f"--train=en={english}", f"--input={language}={other}", f"--output={out}"],
            lambda: applications.classify_files(Model.load(model), [("en", english)], [(language, other)], out),
        ),
        "cluster": (
            [f"--model={model}", f"--input={language}={other}", f"--output={out}"],
            lambda: applications.cluster_files(Model.load(model), [(language, other)], out),
        ),
    }
    program = [sys.executable, "-m", "clir_topics"]
    print(f"--help: {measure([*program, '--help']).seconds:.2f} s")
    costs = {name: measure([*program, name.split()[0], *arguments]) for name, (arguments, _) in jobs.items()}
    searcher().search(TEXT)
    print("| Command | Seconds | Peak GB | Python call, seconds |\n| --- | --- | --- | --- |")
    for name, (_, call) in jobs.items():
        started = time.perf_counter()
        call()
        seconds = time.perf_counter() - started
        print(f"| {name} | {costs[name].seconds:.1f} | {costs[name].peak_gigabytes:.2f} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
