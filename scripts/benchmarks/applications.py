"""Measures clustering on `europarl` and classification on `debian`, with aligned text and without.

    python -m scripts.benchmarks.applications DATA_FOLDER --italian DICTIONARY [--models FOLDER]

Each set has train/<lang>.jsonl.gz, on which alone its aligned models are trained, and labelled docs/<lang>.jsonl.gz.
Europarl's speeches are also classified by debate, with a model of news.
An unaligned model is trained on English news, a dictionary, and those of the set's documents in the other language
whose English versions take no part in the task.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import Any

import click
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from clir_topics.applications import Classifier, b_cubed, cluster
from clir_topics.corpus import AlignedCorpus
from clir_topics.formats import Document, read_documents
from clir_topics.training import Model, train

# The features were chosen on the first three sets of sections and on every sixth debate. The rest were held out.
SECTIONS = [
    ("games", "sound", "graphics", "net", "science", "mail", "fonts", "admin"),
    ("utils", "devel", "x11", "text", "web", "math", "editors", "doc"),
    ("libs", "libdevel", "misc", "gnome", "lisp", "php", "golang", "java"),
    (
        "python",
        "perl",
        "rust",
        "ruby",
        "javascript",
        "gnu-r",
        "kde",
        "ocaml",
        "interpreters",
        "electronics",
        "hamradio",
        "database",
    ),
]
DEBATES, SPEECHES, DRAWS = 18, 6, 10
SMOOTHED_TOPICS = (50, 100, 200, 400)


def draws(english: list[Document]) -> list[list[np.ndarray]]:
    """For each draw, the rows of its English speeches and of its French ones."""
    debates = defaultdict(list)
    for row, speech in enumerate(english):
        debates[speech.label].append(row)
    long_enough, drawn = [rows for rows in debates.values() if len(rows) >= SPEECHES], []
    for random in map(np.random.default_rng, range(DRAWS)):
        chosen = random.choice(len(long_enough), DEBATES, replace=False)
        speeches = np.array([random.choice(long_enough[debate], SPEECHES, replace=False) for debate in chosen])
        drawn.append([half.ravel() for half in np.hsplit(speeches, 2)])
    return drawn


def clustering(folder: Path, model: Model) -> None:
    english, french = read_pairs(folder, "fr")
    systems: dict[str, dict[str, Any]] = {
        "default": {"clusters": DEBATES},
        "default, number of clusters not given": {},
        "symmetric KL, complete linkage": {"clusters": DEBATES, "measure": "symmetric-kl"},
    }
    results = defaultdict(list)
    for first, second in draws(english):
        texts = {"en": [english[row].text for row in first], "fr": [french[row].text for row in second]}
        labels = [english[row].label for row in (*first, *second)]
        for name, settings in systems.items():
            groups = cluster(model, texts, **settings)
            results[name].append((*b_cubed(groups, labels), max(groups)))
    print(f"Clustering, {DEBATES} debates x {SPEECHES} speeches, mean of {DRAWS} draws, {model}\n")
    print("| System | B-cubed precision | Recall | F1 | Clusters |\n| --- | --- | --- | --- | --- |")
    for name, rows in results.items():
        print("| {} | {:.3f} | {:.3f} | {:.3f} | {:.1f} |".format(name, *np.mean(rows, axis=0)))


def task(folder: Path, labels: Collection[str | None], language: str = "it") -> dict[str, list[Document]]:
    """Each language's documents that have one of the labels."""
    sides = zip(("en", language), read_pairs(folder, language), strict=True)
    return {code: [each for each in side if each.label in labels] for code, side in sides}


def macro_f1(classifier: Classifier, examples: list[Document], tests: list[Document], way: tuple[str, str]) -> float:
    classifier.fit({way[0]: [each.text for each in examples]}, [str(each.label) for each in examples])
    guesses = classifier.predict([each.text for each in tests], way[1])
    return f1_score([each.label for each in tests], guesses, average="macro")


def other_splits(tasks: dict[str, dict[str, list[Document]]], model: Model, dictionary: Path) -> None:
    """Means over both halves as the examples, and both languages."""
    print(f"\n| Labels, {model} | Across languages | With the dictionary | Within each |\n" + "| --- " * 4 + "|")
    plain, helped = Classifier(model), Classifier(model, dictionary=dictionary)
    for name, sides in tasks.items():
        across, within = list(permutations(sides)), [(code, code) for code in sides]
        means = (
            np.mean([macro_f1(one, sides[a][h::2], sides[b][1 - h :: 2], (a, b)) for h in (0, 1) for a, b in ways])
            for one, ways in ((plain, across), (helped, across), (plain, within))
        )
        print("| {} | {:.3f} | {:.3f} | {:.3f} |".format(name, *means), flush=True)


def classification(folder: Path, model: Model, compare_models: bool) -> None:
    english, italian = task(folder, SECTIONS[0]).values()
    examples, labels = [each.text for each in english[::2]], [str(each.label) for each in english[::2]]
    truths = [each.label for each in italian[1::2]]

    def score(model: Model, *features: str) -> float:
        return macro_f1(Classifier(model, features), english[::2], italian[1::2], ("en", "it"))

    print(f"\nClassification, {len(examples)} English examples, {len(truths)} Italian tests, {model}\n")
    print("| Features | Macro-F1 |\n| --- | --- |")
    for features in (("topics", "words", "letters"), ("topics",), ("words",), ("letters",)):
        print(f"| {', '.join(features)} | {score(model, *features):.3f} |")
    for weights in (None, "balanced"):
        baseline = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(class_weight=weights))
        guesses = baseline.fit(examples, labels).predict([each.text for each in english[1::2]])
        name = "English to English tf-idf" + (", balanced classes" if weights else "")
        print(f"| {name} | {f1_score(truths, guesses, average='macro'):.3f} |")
    if not compare_models:
        return
    corpus = read_corpus(folder, "it")
    print("\n| Topics only | " + "".join(f"K={k} | " for k in SMOOTHED_TOPICS) + "Smoothed over all |")
    print("| --- " * (len(SMOOTHED_TOPICS) + 2) + "|")
    for name, concatenate in (("BiLDA", False), ("Concatenated LDA", True)):
        smoothed = train(corpus, SMOOTHED_TOPICS, concatenate=concatenate)
        alone = [replace(smoothed, members=[member]) for member in smoothed.members]
        print(f"| {name} | " + " ".join(f"{score(each, 'topics'):.3f} |" for each in (*alone, smoothed)))


def read_pairs(folder: Path, language: str) -> tuple[list[Document], list[Document]]:
    """The English documents in their file's order, and their counterparts."""
    english = list(read_documents(folder / "docs" / "en.jsonl.gz"))
    others = {each.id: each for each in read_documents(folder / "docs" / f"{language}.jsonl.gz")}
    return english, [others[each.id] for each in english]


def read_corpus(folder: Path, language: str) -> AlignedCorpus:
    return AlignedCorpus.read({code: folder / "train" / f"{code}.jsonl.gz" for code in ("en", language)})


def unaligned_model(data: Path, language: str, documents: list[Document], dictionary: Path) -> Model:
    english = read_documents(data / "news-fr" / "train" / "en.jsonl.gz")
    texts = {code: {each.id: each.text for each in side} for code, side in (("en", english), (language, documents))}
    return train(AlignedCorpus.from_texts(texts), unaligned=True, dictionary=dictionary)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--italian", type=click.Path(exists=True, path_type=Path), required=True, help="FreeDict's eng-ita.")
@click.option(
    "--models",
    type=click.Path(exists=True, path_type=Path),
    help="A folder with the models europarl-fr, debian-it and news-fr-fr, which are otherwise trained now.",
)
@click.option("--compare-models/--no-compare-models", default=True, help="Train and compare concatenated LDA.")
def main(data: Path, italian: Path, models: Path | None, compare_models: bool) -> None:
    def model(name: str, language: str) -> Model:
        return Model.load(models / f"{name}-{language}") if models else train(read_corpus(data / name, language))

    clustering(data / "europarl", model("europarl", "fr"))
    debian = model("debian", "it")
    classification(data / "debian", debian, compare_models)
    other_splits({" ".join(sections): task(data / "debian", sections) for sections in SECTIONS}, debian, italian)
    english, french = read_pairs(data / "europarl", "fr")
    debates = task(data / "europarl", set(sorted({str(each.label) for each in english})[2::3]), "fr")
    large = data / "dictionaries" / "large" / "en-fr.tsv.gz"
    other_splits({"every third debate": debates}, model("news-fr", "fr"), large)

    in_english = {row for first, _ in draws(english) for row in first.tolist()}
    french = [each for row, each in enumerate(french) if row not in in_english]
    clustering(data / "europarl", unaligned_model(data, "fr", french, large))
    examples = {each.id for each in task(data / "debian", SECTIONS[0])["en"][::2]}
    others = [each for each in read_pairs(data / "debian", "it")[1] if each.id not in examples]
    classification(data / "debian", unaligned_model(data, "it", others, italian), False)


if __name__ == "__main__":
    main()
