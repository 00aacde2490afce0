"""Measures clustering on `europarl` and classification on `debian`.

    python -m scripts.benchmarks.applications DATA_FOLDER [--models FOLDER]

Each set has train/<lang>.jsonl.gz, on which alone its models are trained, and labelled docs/<lang>.jsonl.gz.
"""

from collections import defaultdict
from dataclasses import replace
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

SECTIONS = ("games", "sound", "graphics", "net", "science", "mail", "fonts", "admin")
DEBATES, SPEECHES, DRAWS = 18, 6, 10
SMOOTHED_TOPICS = (50, 100, 200, 400)


def clustering(folder: Path, model: Model) -> None:
    english, french = read_pairs(folder, "fr")
    debates = defaultdict(list)
    for row, speech in enumerate(english):
        debates[speech.label].append(row)
    long_enough = [rows for rows in debates.values() if len(rows) >= SPEECHES]
    systems: dict[str, dict[str, Any]] = {
        "default": {"clusters": DEBATES},
        "default, number of clusters not given": {},
        "symmetric KL, complete linkage": {"clusters": DEBATES, "measure": "symmetric-kl"},
    }
    results = defaultdict(list)
    for draw in range(DRAWS):
        random = np.random.default_rng(draw)
        chosen = random.choice(len(long_enough), DEBATES, replace=False)
        speeches = np.array([random.choice(long_enough[debate], SPEECHES, replace=False) for debate in chosen])
        first, second = (half.ravel() for half in np.hsplit(speeches, 2))
        texts = {"en": [english[row].text for row in first], "fr": [french[row].text for row in second]}
        labels = [english[row].label for row in (*first, *second)]
        for name, settings in systems.items():
            groups = cluster(model, texts, **settings)
            results[name].append((*b_cubed(groups, labels), max(groups)))
    print(f"Clustering, {DEBATES} debates x {SPEECHES} speeches, mean of {DRAWS} draws, {model}\n")
    print("| System | B-cubed precision | Recall | F1 | Clusters |\n| --- | --- | --- | --- | --- |")
    for name, rows in results.items():
        print("| {} | {:.3f} | {:.3f} | {:.3f} | {:.1f} |".format(name, *np.mean(rows, axis=0)))


def classification(folder: Path, model: Model, compare_models: bool) -> None:
    english, italian = ([each for each in side if each.label in SECTIONS] for side in read_pairs(folder, "it"))
    examples, labels = [each.text for each in english[::2]], [str(each.label) for each in english[::2]]
    truths = [each.label for each in italian[1::2]]

    def score(model: Model, *features: str) -> float:
        classifier = Classifier(model, features).fit({"en": examples}, labels)
        return f1_score(truths, classifier.predict([each.text for each in italian[1::2]], "it"), average="macro")

    print(f"\nClassification, {len(examples)} English examples, {len(truths)} Italian tests, {model}\n")
    print("| Features | Macro-F1 |\n| --- | --- |")
    for features in (("topics", "words", "letters"), ("topics",), ("words",)):
        print(f"| {' and '.join(features)} | {score(model, *features):.3f} |")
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


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--models",
    type=click.Path(exists=True, path_type=Path),
    help="A folder with the models europarl and debian, which are otherwise trained now.",
)
@click.option("--compare-models/--no-compare-models", default=True, help="Train and compare concatenated LDA.")
def main(data: Path, models: Path | None, compare_models: bool) -> None:
    def model(name: str, language: str) -> Model:
        return Model.load(models / name) if models else train(read_corpus(data / name, language))

    clustering(data / "europarl", model("europarl", "fr"))
    classification(data / "debian", model("debian", "it"), compare_models)


if __name__ == "__main__":
    main()
