"""MAP of each topic model, searched by its topics alone, in and out of domain.

    python -m scripts.benchmarks.models DATA_FOLDER

DATA_FOLDER is laid out as docs/quality.md says. The aligned methods train on the pairs that `SETS` names. The unaligned
ones train on the English side of those, the searched documents and a dictionary. The times are of `train` on a corpus
already read, lexicons included.
"""

import logging
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import click

from clir_topics import AlignedCorpus, Model, TopicIndex, TopicSearcher, evaluate, train
from clir_topics.formats import read_topics


class DataSet(NamedTuple):
    name: str
    language: str
    pairs: str
    dictionary: str


SETS = (
    DataSet("lohelp", "nl", "lohelp", "en-nl.tsv"),
    DataSet("taln", "fr", "news-fr", "large/en-fr.tsv.gz"),
    DataSet("europarl", "fr", "news-fr", "large/en-fr.tsv.gz"),
)
ALIGNED = ("gibbs", "concatenated", "variational", "hdp", "plsa", "lsa", "bitam")
UNALIGNED = ("jointlda", "muto", "pclsa")


def timed_training(corpus: AlignedCorpus, **settings: Any) -> tuple[Model, float]:
    started = time.process_time()
    return train(corpus, **settings), time.process_time() - started


def mean_average_precisions(model: Model, folder: Path, language: str, scorers: tuple[str, ...]) -> list[float]:
    queries = read_topics(folder / "topics" / "en.tsv", language="en")
    with tempfile.TemporaryDirectory() as scratch:
        documents = folder / "docs" / f"{language}.jsonl.gz"
        index = TopicIndex.build(Path(scratch) / "index", model, language, documents, collection_topics=False)
        runs = {
            scorer: TopicSearcher(index, "en", scorer).batch_search(list(queries.values()), list(queries), 1000)
            for scorer in scorers
        }
    means = evaluate(folder / "qrels.txt", runs, metrics=["map"]).means
    return [means[scorer]["map"] for scorer in scorers]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--num-topics", default=200, help="One fit of this size for each aligned method. The HDP starts from it.")
@click.option("--only", type=click.Choice([*ALIGNED, *UNALIGNED]), multiple=True, help="Leave the other methods out.")
def main(data: Path, num_topics: int, only: tuple[str, ...]) -> None:
    logging.getLogger("clir_topics").setLevel(logging.ERROR)

    @cache
    def aligned(method: str, pairs: str, language: str) -> tuple[Model, float]:
        corpus = AlignedCorpus.read({code: data / pairs / "train" / f"{code}.jsonl.gz" for code in ("en", language)})
        settings = {"concatenate": True} if method == "concatenated" else {"method": method}
        return timed_training(corpus, num_topics=num_topics, **settings)

    def unaligned(method: str, one: DataSet) -> tuple[Model, float]:
        documents = data / one.name / "docs" / f"{one.language}.jsonl.gz"
        corpus = AlignedCorpus.read({"en": data / one.pairs / "train" / "en.jsonl.gz", one.language: documents})
        return timed_training(corpus, method=method, unaligned=True, dictionary=data / "dictionaries" / one.dictionary)

    print("| Method | " + " | ".join(one.name for one in SETS) + " | Topics | CPU s |\n" + "| --- " * 6 + "|")
    for method in only or (*ALIGNED, *UNALIGNED):
        scorers = ("muptm", "psq", "bitam") if method == "bitam" else ("muptm",)
        columns, sizes, times = [], [], []
        for one in SETS:
            model, seconds = unaligned(method, one) if method in UNALIGNED else aligned(method, one.pairs, one.language)
            columns.append(mean_average_precisions(model, data / one.name, one.language, scorers))
            sizes.append(",".join(str(each.num_topics) for each in model.members))
            times.append(f"{seconds:.0f}")
        for scorer, scores in zip(scorers, zip(*columns, strict=True), strict=True):
            name = method if scorer == "muptm" else f"{method}, scorer {scorer}"
            cells = name, *(f"{score:.3f}" for score in scores), " / ".join(sizes), " / ".join(times)
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
