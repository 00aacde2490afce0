"""MAP and training time of each topic model, searched by its topics alone.

    python -m scripts.benchmarks.models DATA_SET LANGUAGE [--train FOLDER] [--english FILE --dictionary FILE]

DATA_SET has docs/<lang>.jsonl.gz, topics/en.tsv and qrels.txt. The aligned models are trained on its train/, or on
--train. With --dictionary, the unaligned ones are trained on the searched documents and the unrelated --english text.
The time is all of `train` on a corpus already read, the lexicons included.
"""

import tempfile
import time
from pathlib import Path

import click

from clir_topics.corpus import AlignedCorpus
from clir_topics.evaluation import evaluate
from clir_topics.formats import read_topics
from clir_topics.index import TopicIndex
from clir_topics.retrieval import TopicSearcher
from clir_topics.training import train

ALIGNED = ("gibbs", "concatenated", "variational", "hdp", "plsa", "lsa", "bitam")
UNALIGNED = ("jointlda", "muto", "pclsa")
_PATH = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("folder", type=_PATH)
@click.argument("language")
@click.option("--train", "pairs", type=_PATH, help="A folder of aligned <lang>.jsonl.gz.")
@click.option("--english", type=_PATH)
@click.option("--dictionary", type=_PATH)
@click.option("--num-topics", default=400, help="One fit of this size for each aligned model. The HDP starts from it.")
@click.option("--only", type=click.Choice([*ALIGNED, *UNALIGNED]), multiple=True, help="Leave the other models out.")
def main(
    folder: Path,
    language: str,
    pairs: Path | None,
    english: Path | None,
    dictionary: Path | None,
    num_topics: int,
    only: tuple[str, ...],
) -> None:
    documents, queries = (
        folder / "docs" / f"{language}.jsonl.gz",
        read_topics(folder / "topics" / "en.tsv", language="en"),
    )
    print("| --method | Topics | Training, s | CPU s | MAP of muptm | Of psq | Of bitam |\n" + "| --- " * 7 + "|")
    for name in only or (*ALIGNED, *(UNALIGNED if dictionary else ())):
        if name in UNALIGNED:
            sources, settings = {"en": english, language: documents}, {"unaligned": True, "dictionary": dictionary}
        else:
            sources = {code: (pairs or folder / "train") / f"{code}.jsonl.gz" for code in ("en", language)}
            settings = {"num_topics": num_topics}
        settings |= {"concatenate": True} if name == "concatenated" else {"method": name}
        corpus = AlignedCorpus.read(sources)
        wall, cpu = time.perf_counter(), time.process_time()
        model = train(corpus, **settings)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        with tempfile.TemporaryDirectory() as scratch:
            index = TopicIndex.build(Path(scratch) / "index", model, language, documents, collection_topics=False)
            runs = {
                scorer: TopicSearcher(index, "en", scorer).batch_search(list(queries.values()), list(queries), 1000)
                for scorer in (("muptm", "psq", "bitam") if name == "bitam" else ("muptm",))
            }
        means = evaluate(folder / "qrels.txt", runs, metrics=["map"]).means
        sizes, scores = (
            ", ".join(str(each.num_topics) for each in model.members),
            [f"{means[run]['map']:.3f}" for run in runs],
        )
        print(f"| {name} | {sizes} | {wall:.1f} | {cpu:.1f} | {' | '.join(scores)} |", flush=True)


if __name__ == "__main__":
    main()
