"""MAP of every scorer with default settings, beside same-language BM25, with an ablation of `fused`.

    python -m scripts.benchmarks.quality DATA_FOLDER --work FOLDER

Each set in DATA_FOLDER has docs/<lang>.jsonl.gz, topics/<lang>.tsv, qrels.txt and, unless it is monolingual,
train/<lang>.jsonl.gz, on which alone its model is trained. English is paired with each other language.
Dictionaries are dictionaries/en-<lang>.tsv, or the files given with --dictionary. Models and indexes stay in
the work folder, and a second run uses them again.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import click

from clir_topics import Model, TopicIndex, TopicSearcher, evaluate
from clir_topics.formats import read_documents, read_topics
from clir_topics.retrieval import SCORERS
from clir_topics.training import train_and_save
from scripts.benchmarks.stock import rm3_run

ABLATIONS = {
    "topics": {"lambda_": 1},
    "the aligned lexicon": {"aligned": 0, "compounds": 0},
    "shared words": {"shared": 0},
    "cognates": {"cognates": 0},
    "shared words and cognates": {"shared": 0, "cognates": 0},
    "compounds": {"compounds": 0},
    "first words": {"lead": 0},
    "burstiness": {"burstiness": 0},
    "the length prior": {"length_prior": 0},
    "feedback": {"feedback": 0},
}


@dataclass
class DataSet:
    folder: Path
    work: Path

    @property
    def languages(self) -> list[str]:
        return sorted(path.name.partition(".")[0] for path in (self.folder / "docs").iterdir())

    def documents(self, language: str) -> Path:
        return self.folder / "docs" / f"{language}.jsonl.gz"

    def queries(self, language: str) -> dict[str, str]:
        return read_topics(self.folder / "topics" / f"{language}.tsv", language=language)

    def model(self, language: str) -> Path:
        path = self.work / "models" / f"{self.folder.name}-{language}"
        if not path.exists():
            part = "docs" if self.languages == ["en"] else "train"
            train_and_save({code: self.folder / part / f"{code}.jsonl.gz" for code in ("en", language)}, path)
        return path

    def index(self, model: Path, language: str, documents: Path | None = None) -> TopicIndex:
        name = f"{self.folder.name}-{documents.stem if documents else language}-by-{model.name}"
        if (path := self.work / "indexes" / name).exists():
            return TopicIndex.open(path)
        return TopicIndex.build(path, Model.load(model), language, documents or self.documents(language))

    def half(self, language: str, parity: int) -> Path:
        """Every other document, in a file of its own."""
        path = self.work / f"{self.folder.name}-half-{language}.jsonl"
        kept = sorted(read_documents(self.documents(language)))[parity::2]
        path.write_text("".join(json.dumps({"id": one.id, "contents": one.text}) + "\n" for one in kept))
        return path

    def run(self, index: TopicIndex | list[TopicIndex], language: str, scorer: str = "fused", **options) -> dict:
        queries = self.queries(language)
        searcher = TopicSearcher(index, language, scorer, **options)
        return searcher.batch_search(list(queries.values()), list(queries), 1000)

    def baselines(self, index: TopicIndex) -> dict[str, dict]:
        language = index.language
        return {
            "BM25, same language": self.run(index, language, "bm25"),
            "BM25+RM3, same language": rm3_run(
                read_documents(self.documents(language)), language, self.queries(language)
            ),
        }

    def scores(self, runs: Mapping[str, dict]) -> dict[str, float]:
        """Each run's MAP, and that of `fused` on the odd and the even topics."""
        evaluation = evaluate(self.folder / "qrels.txt", runs, metrics=["map"])
        scores = {name: means["map"] for name, means in evaluation.means.items()}
        by_topic, qids = evaluation.per_query["fused"]["map"], list(self.queries("en"))
        halves = {"fused, odd topics": qids[::2], "fused, even topics": qids[1::2]}
        means = {name: sum(by_topic[qid] for qid in half) / len(half) for name, half in halves.items()}
        return {"fused": scores["fused"]} | means | scores


def across(data: DataSet, index: TopicIndex, language: str, dictionary: Path | None) -> dict[str, dict]:
    runs = {scorer: data.run(index, language, scorer) for scorer in reversed(SCORERS) if scorer != "bitam"}
    if dictionary:
        runs["fused with FreeDict"] = data.run(index, language, dictionary=dictionary)
    return data.baselines(index) | runs


def ablated(data: DataSet, index: TopicIndex) -> dict[str, dict]:
    return {f"fused without {name}": data.run(index, "en", **changes) for name, changes in ABLATIONS.items()}


def print_table(title: str, columns: Mapping[str, Mapping[str, float]]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for row in dict.fromkeys(row for scores in columns.values() for row in scores):
        cells = (f"{scores[row]:.3f}" if row in scores else "" for scores in columns.values())
        print(f"| {row} | {' | '.join(cells)} |")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(path_type=Path), required=True)
@click.option("--only", multiple=True, help="The name of a set; by default all.")
@click.option("--dictionary", type=(str, Path), multiple=True, metavar="LANG FILE")
def main(folder: Path, work: Path, only: tuple[str, ...], dictionary: tuple[tuple[str, Path], ...]) -> None:
    sets = {path.parent.name: DataSet(path.parent, work) for path in sorted(folder.glob("*/qrels.txt"))}
    dictionaries = {path.stem[3:]: path for path in folder.glob("dictionaries/en-*.tsv")} | dict(dictionary)
    tables: dict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    for name in only or sets:
        data = sets[name]
        for language in [code for code in data.languages if code != "en"]:
            model, words = data.model(language), dictionaries.get(language)
            forward, backward = (data.index(model, code) for code in (language, "en"))
            column = f"{name} {language}"
            tables["English queries"][column] = data.scores(across(data, forward, "en", words) | ablated(data, forward))
            tables["English documents"][column] = data.scores(across(data, backward, language, words))
            click.echo(f"{column}: {tables['English queries'][column]['fused']:.3f}", err=True)
        if data.languages == ["en"]:
            index = data.index(data.model("en"), "en")
            runs = {scorer: data.run(index, "en", scorer) for scorer in ("fused", "muptm-unigram", "unigram")}
            runs["fused without topics"] = data.run(index, "en", lambda_=1)
            tables["One language"][name] = data.scores(data.baselines(index) | runs)
        if name == "europarl":
            halves = [data.index(model, code, data.half(code, parity)) for parity, code in enumerate(data.languages)]
            runs = {"fused": data.run(halves, "en"), "fused on French alone": data.run(forward, "en")}
            tables["Half in each language"][name] = data.scores(runs)
        if name == "lohelp" and "multi30k" in sets:
            index = data.index(sets["multi30k"].model("de"), "de")
            tables["Trained on multi30k"]["lohelp de"] = data.scores(across(data, index, "en", dictionaries.get("de")))
    for title, columns in tables.items():
        print_table(title, columns)


if __name__ == "__main__":
    main()
