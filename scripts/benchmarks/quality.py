"""Every table of docs/quality.md on retrieval: MAP with default settings, out of domain and in it, with ablations.

    python -m scripts.benchmarks.quality DATA --work FOLDER [--table NAME ...]

A collection in DATA has docs/<lang>.jsonl.gz, topics/<lang>.tsv and qrels.txt, and training text is
train/<lang>.jsonl.gz. Dictionaries are dictionaries/large/en-<lang>.tsv.gz and, from FreeDict,
dictionaries/en-<lang>.tsv or the files given with --freedict. Models and indexes stay in the work folder, and a second
run uses them again. trec_eval's own code gives the figures.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import click
import pytrec_eval

from clir_topics import TopicIndex, TopicSearcher
from clir_topics.formats import read_documents, read_qrels, read_topic_fields
from clir_topics.retrieval import search_topics
from clir_topics.training import train_and_save

OUT_OF_DOMAIN = [
    ("mlqa-de", "de"), ("mlqa-zh", "zh"), ("xquad", "ru"), ("taln", "fr"), ("europarl", "fr"),
    ("lohelp", "de"), ("lohelp-subjects", "de"),
]  # fmt: skip
IN_DOMAIN = [
    ("europarl", "fr"),
    ("lohelp", "nl"),
    ("lohelp", "el"),
    ("multi30k", "de"),
    ("debian", "it"),
    ("lohelp", "de"),
]
TUTORIALS = ("relevance", "muptm-lexicon", "muptm-unigram", "muptm", "lexicon", "unigram")
ABLATIONS = {
    "topics": {"lambda_": 1},
    "the aligned lexicon": {"aligned": 0},
    "shared words": {"shared": 0},
    "cognates": {"cognates": 0},
    "transliteration": {"transliterated": 0},
    "compounds": {"compounds": 0},
    "variants": {"variants": 0},
    "relatives of the query word": {"relatives": 0},
    "parts of phrases": {"phrases": 0},
    "burstiness": {"burstiness": 0},
    "the discount on function words": {"function_words": 1},
    "the discount on repeats": {"repeats": 1},
    "first words": {"lead": 0},
    "the best passage": {"passage": 0},
    "the length prior": {"length_prior": 0},
    "neighbours": {"neighbours": 0},
    "feedback and neighbours": {"feedback": 0},
}

Column = dict[str, float]


@dataclass(frozen=True)
class Case:
    """The documents of one collection in one language, under a model of the `training` sets in English and `other`."""

    data: Path
    work: Path
    name: str
    language: str
    training: tuple[str, ...] = ()
    other: str = ""
    own_topics: bool = False

    @property
    def folder(self) -> Path:
        return self.data / self.name

    @property
    def large(self) -> Path:
        return self.data / "dictionaries" / "large" / f"en-{self.language}.tsv.gz"

    def model(self) -> Path | None:
        other = self.other or self.language
        path = self.work / "models" / f"{'+'.join(self.training)}-{other}"
        if self.training and not path.exists():
            part, codes = "docs" if other == "en" else "train", dict.fromkeys(["en", other])
            train_and_save([(c, self.data / n / part / f"{c}.jsonl.gz") for n in self.training for c in codes], path)
        return path if self.training else None

    def index(self, parity: int | None = None) -> TopicIndex:
        """Of all the documents, or of every other one."""
        model, documents = self.model(), self.folder / "docs" / f"{self.language}.jsonl.gz"
        name = [self.name, self.language, model and model.name, "own" * self.own_topics, parity is not None and "half"]
        if (path := self.work / "indexes" / "-".join(filter(None, name))).exists():
            return TopicIndex.open(path)
        if parity is not None:
            kept, documents = sorted(read_documents(documents))[parity::2], self.work / f"{path.name}.jsonl"
            documents.write_text("".join(json.dumps({"id": one.id, "contents": one.text}) + "\n" for one in kept))
        return TopicIndex.build(path, model, self.language, documents, collection_topics=self.own_topics)

    def score(self, searcher: TopicSearcher, topics: str = "", **reading) -> float:
        run = search_topics(searcher, self.folder / "topics" / (topics or f"{searcher.topic_language}.tsv"), **reading)
        return self.mean(run)

    def mean(self, run: Mapping[str, Mapping[str, float]]) -> float:
        qrels = read_qrels(self.folder / "qrels.txt")
        return sum(one["map"] for one in pytrec_eval.RelevanceEvaluator(qrels, {"map"}).evaluate(run).values()) / len(
            qrels
        )

    def map(self, language: str = "en", scorer: str = "fused", **options) -> float:
        return self.score(TopicSearcher(self.index(), language, scorer, **options))

    def same_language(self, *scorers: str) -> Column:
        return {f"same language, `{scorer}`": self.map(self.language, scorer) for scorer in scorers}


@cache
def fused(case: Case) -> TopicSearcher:
    return TopicSearcher(case.index(), "en", dictionary=case.large)


@cache
def baseline(case: Case) -> float:
    return case.score(fused(case))


def out_of_domain(case: Case) -> Column:
    bare = replace(case, training=())
    return {
        "`fused`, model and dictionary": baseline(case),
        "`fused`, model alone": case.map(),
        "`fused`, dictionary alone": bare.map(dictionary=case.large),
        "`psq`, model and dictionary": case.map("en", "psq", dictionary=case.large),
        "`bm25-translated`, the same": case.map("en", "bm25-translated", dictionary=case.large),
    } | case.same_language("bm25", "fused")


def ablations(case: Case) -> Column:
    searcher = fused(case)
    return {
        name: case.score(searcher.with_settings(replace(searcher.settings, **change))) - baseline(case)
        for name, change in ABLATIONS.items()
    }


def collection_topics(case: Case) -> Column:
    own = replace(case, own_topics=True)
    return {
        "`muptm`, the model's topics": case.map("en", "muptm"),
        "`muptm`, the collection's": own.map("en", "muptm", dictionary=case.large),
        "`fused`, no topics": case.map(dictionary=case.large, lambda_=1),
        "`fused`, the model's (default)": baseline(case),
        "`fused`, both": baseline(own),
    }


def more_data(case: Case) -> Column:
    further = {"Wikipedia": f"wikipedia-{case.language}", "mixed sentences": f"mixed-{case.language}-sentences"}
    return {
        f"with {label}": baseline(replace(case, training=(*case.training, name))) - baseline(case)
        for label, name in further.items()
        if (case.data / name).exists()
    }


def translated(case: Case) -> Column:
    if not (file := case.folder / "topics" / f"{case.language}-t5.tsv").exists():
        return {}
    searcher = TopicSearcher(case.index(), "en")
    return {
        "`bm25` on t5-small's translations": case.score(TopicSearcher(case.index(), case.language, "bm25"), file.name),
        "`fused`, model alone": case.score(searcher),
        "with those translations": case.score(searcher, translated_topics=file),
    }


def verbose(case: Case) -> Column:
    searcher = fused(case) if case.training[0].startswith("news") else TopicSearcher(case.index(), "en")
    if (case.folder / "topics" / "en-verbose.txt").exists():
        fields = {"title": "title", "with the description": "title,desc", "and the narrative": "title,desc,narr"}
        fields["the description alone"] = "desc"
        return {label: case.score(searcher, "en-verbose.txt", fields=chosen) for label, chosen in fields.items()}
    # Here the description carries the subject: it is the whole question, under its two longest words as a title.
    questions = {
        qid: own["title"] for qid, own in read_topic_fields(case.folder / "topics/en.tsv", language="en").items()
    }
    titles = {qid: " ".join(sorted(text.split(), key=len)[-2:]) for qid, text in questions.items()}
    both = [{"title": titles[qid], "desc": text} for qid, text in questions.items()]
    rows = {
        "title": list(titles.values()),
        "with the description": both,
        "the description alone": list(questions.values()),
    }
    return {
        label: case.mean({qid: dict(hits) for qid, hits in searcher.batch_search(own, list(questions), 1000).items()})
        for label, own in rows.items()
    }


def in_domain(case: Case, language: str, scorers: Iterable[str], freedict: Path | None) -> Column:
    column = {"`fused`": case.map(language)}
    if freedict:
        column["`fused` with FreeDict"] = case.map(language, dictionary=freedict)
    return column | case.same_language("bm25", "bm25-rm3", "fused") | {f"`{s}`": case.map(language, s) for s in scorers}


def other_conditions(data: Path, work: Path, freedict: Path | None) -> dict[str, Column]:
    captions = Case(data, work, "lohelp", "de", ("multi30k",))
    german = Case(data, work, "lohelp", "de", ("lohelp",))
    cranfield = Case(data, work, "cranfield", "en", ("cranfield",))
    french = Case(data, work, "europarl", "fr", ("europarl",))
    halves = [replace(french, language="en", other="fr").index(0), french.index(1)]
    return {
        "lohelp de, trained on multi30k": {
            "`fused`": captions.map(),
            "with FreeDict": captions.map(dictionary=freedict),
        },
        "lohelp de, in domain": {
            "`fused`": german.map(),
            "with mixed sentences": replace(german, training=("lohelp", "mixed-de-sentences")).map(),
        },
        "cranfield": {"`fused`": cranfield.map(), "without topics": cranfield.map(lambda_=1)}
        | cranfield.same_language("bm25", "bm25-rm3"),
        "europarl, half in each language": {"`fused`": french.score(TopicSearcher(halves, "en"))},
    }


def tables(data: Path, work: Path, freedict: Mapping[str, Path]) -> dict[str, Callable[[], Mapping[str, Column]]]:
    news = [Case(data, work, name, code, (f"news-{code}",)) for name, code in OUT_OF_DOMAIN]
    own = [Case(data, work, name, code, (name,)) for name, code in IN_DOMAIN]
    wordy = [Case(data, work, "lohelp-subjects", "nl", ("lohelp",)), news[6], news[4], news[0]]

    def each(measure: Callable[[Case], Column], cases: list[Case]) -> Callable[[], dict[str, Column]]:
        return lambda: {f"{case.name} {case.language}": measure(case) for case in cases}

    def reverse(case: Case) -> Column:
        turned = replace(case, language="en", other=case.language)
        return in_domain(turned, case.language, ["psq"], freedict.get(case.language))

    return {
        "out-of-domain": each(out_of_domain, news),
        "in-domain": each(lambda c: in_domain(c, "en", ["psq", *TUTORIALS], freedict.get(c.language)), own),
        "reverse": each(reverse, own),
        "other": lambda: other_conditions(data, work, freedict.get("de")),
        "translated": each(translated, news),
        "verbose": each(verbose, wordy),
        "topics": each(collection_topics, news),
        "more-data": each(more_data, news),
        "ablations": each(ablations, news),
    }


def print_table(title: str, columns: Mapping[str, Column]) -> None:
    columns = {name: column for name, column in columns.items() if column}
    print(f"\n| {title} | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    form = "+.3f" if title in ("ablations", "more-data") else ".3f"
    for row in dict.fromkeys(row for scores in columns.values() for row in scores):
        cells = (format(round(scores[row], 3) + 0, form) if row in scores else "" for scores in columns.values())
        print(f"| {row} | {' | '.join(cells)} |", flush=True)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(path_type=Path), required=True)
@click.option("--table", multiple=True, type=click.Choice(list(tables(Path(), Path(), {}))), help="[default: all]")
@click.option("--freedict", type=(str, Path), multiple=True, metavar="LANG FILE")
def main(data: Path, work: Path, table: tuple[str, ...], freedict: tuple[tuple[str, Path], ...]) -> None:
    known = tables(data, work, {path.stem[3:]: path for path in data.glob("dictionaries/en-*.tsv")} | dict(freedict))
    for name in table or known:
        print_table(name, known[name]())


if __name__ == "__main__":
    main()
