"""MAP and training time of each topic model, searched by its topics alone.

    python -m scripts.benchmarks.models DATA_FOLDER LANGUAGE

The folder has train/<lang>.jsonl.gz, on which alone the models are trained, docs/<lang>.jsonl.gz,
topics/<lang>.tsv and qrels.txt. The time is all of `train` on a corpus already read, the lexicons included.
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

MODELS: dict[str, dict] = {
    "gibbs": {},
    "gibbs --concatenate": {"concatenate": True},
    "variational": {"method": "variational"},
    "hdp": {"method": "hdp"},
    "plsa": {"method": "plsa"},
    "lsa": {"method": "lsa"},
}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.argument("language")
@click.option("--topic-language", default="en")
@click.option("--num-topics", default=400, help="One fit of this size for each model. The HDP starts from it.")
@click.option("--only", type=click.Choice(list(MODELS)), multiple=True, help="Leave the other models out.")
def main(folder: Path, language: str, topic_language: str, num_topics: int, only: tuple[str, ...]) -> None:
    corpus = AlignedCorpus.read({code: folder / "train" / f"{code}.jsonl.gz" for code in (topic_language, language)})
    queries = read_topics(folder / "topics" / f"{topic_language}.tsv", language=topic_language)
    runs, costs = {}, {}
    for name in only or MODELS:
        train(corpus, 2, **MODELS[name], **({} if name == "lsa" else {"iterations": 1}))  # compiles the kernels
        wall, cpu = time.perf_counter(), time.process_time()
        model = train(corpus, num_topics, **MODELS[name])
        costs[name] = model.members[0].num_topics, time.perf_counter() - wall, time.process_time() - cpu
        with tempfile.TemporaryDirectory() as scratch:
            index = Path(scratch) / "index"
            TopicIndex.build(index, model, language, folder / "docs" / f"{language}.jsonl.gz")
            searcher = TopicSearcher(index, topic_language=topic_language, scorer="muptm")
            runs[name] = searcher.batch_search(list(queries.values()), list(queries), 1000)
    means = evaluate(folder / "qrels.txt", runs, metrics=["map"]).means
    print(f"{folder.name}, {topic_language} to {language}, --scorer muptm\n")
    print("| --method | Topics | Training, s | CPU s | MAP |\n| --- | --- | --- | --- | --- |")
    for name, (topics, wall, cpu) in costs.items():
        print(f"| {name} | {topics} | {wall:.1f} | {cpu:.1f} | {means[name]['map']:.3f} |")


if __name__ == "__main__":
    main()
