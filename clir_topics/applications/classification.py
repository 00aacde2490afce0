"""Labels learned in one language and given in another, by a least-squares SVM over language-independent features."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from clir_topics.applications.features import Features, Vectors
from clir_topics.applications.inputs import (
    Dictionaries,
    open_model,
    read_by_language,
    row_ids,
    with_dictionary,
    with_labels,
)
from clir_topics.applications.products import products
from clir_topics.corpus import Sources
from clir_topics.errors import InputError
from clir_topics.formats import write_table
from clir_topics.resources import map_threads
from clir_topics.storage.guard import StrPath
from clir_topics.training import Model

# What each choice of features stands for in `Features`.
_SHARES = {"topics": {"mixtures": 1, "topics": 2}, "words": {"words": 4}, "letters": {"letters": 1}}
FEATURES = tuple(_SHARES)
RIDGE = 1.5
# More examples than this are dealt into equal sets, whose classifiers are averaged. Time then grows in proportion.
MOST_EXAMPLES = 10_000
# Well above the rounding errors of single precision.
_LEAST_RIDGE = 0.02

logger = logging.getLogger(__name__)


class Classifier:
    """`features` are "topics", "words" and "letters". A `dictionary` fills the gaps in the model's lexicons."""

    def __init__(
        self,
        model: Model,
        features: Sequence[str] = FEATURES,
        threads: int | None = None,
        *,
        dictionary: Dictionaries = None,
    ) -> None:
        if not features or not set(features) <= set(FEATURES):
            raise InputError(f"the features are {', '.join(features) or 'none'}; choose from {', '.join(FEATURES)}")
        self.model, self.features, self.threads = with_dictionary(model, dictionary), features, threads

    def fit(self, texts: Mapping[str, Sequence[str]], labels: Sequence[str]) -> Self:
        """Learn from `{language: texts}`. `labels` follow the texts, language after language."""
        if len(labels) != (count := sum(map(len, texts.values()))):
            raise InputError(f"there are {count} texts and {len(labels)} labels; give one label a text")
        self.labels_, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            raise InputError("the training documents have fewer than two labels; give examples of at least two")
        sides = [self._features(side, language) for language, side in texts.items() if len(side)]
        topics, words = Vectors.stack([batch for side in sides for batch in side.all_vectors()])
        self._columns = np.flatnonzero(np.bincount(words.indices, minlength=words.shape[1]))
        words = words[:, self._columns]

        # Balanced, since a rare label matters as much as a common one to macro-F1.
        ridges = RIDGE * sizes[classes] * len(sizes) / count
        duals, sets = np.zeros((count, len(sizes)), np.float32), -(-count // MOST_EXAMPLES)
        for rows in (np.argsort(classes, kind="stable")[start::sets] for start in range(sets)):
            targets = np.where(classes[rows, None] == np.arange(len(sizes)), np.float32(1), np.float32(-1))
            duals[rows] = self._solve(Vectors(topics[rows], words[rows]), ridges[rows] / sets, targets)
        self._weights, self._biases = (topics.T @ duals, words.T @ duals), duals.sum(axis=0)
        return self

    def predict(self, texts: Sequence[str], language: str) -> list[str]:
        """Each text's label, which does not depend on the other texts."""
        features = self._features(texts, language)

        def best(rows: slice) -> list[str]:
            topics, words = features.vectors(rows)
            scores = topics @ self._weights[0] + words[:, self._columns] @ self._weights[1] + self._biases
            return self.labels_[scores.argmax(axis=1)].tolist()

        return [label for batch in map_threads(best, features.batches(), self.threads) for label in batch]

    def _features(self, texts: Sequence[str], language: str) -> Features:
        shares: dict[str, float] = {kind: share for name in self.features for kind, share in _SHARES[name].items()}
        if "words" in shares and self.model.settings.get("unaligned_documents") == self.model.settings["documents"]:
            shares["words"] /= 4  # a dictionary alone translates less surely than a learned lexicon
        return Features(self.model, texts, language, shares, self.threads)

    def _solve(self, vectors: Vectors, ridges: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Ridge regression in its dual form, where all labels share one factorisation. The 1 is the bias's feature."""
        system = products(vectors, self.threads)
        system += 1
        system[np.diag_indices(len(ridges))] += ridges + _LEAST_RIDGE
        return cho_solve(cho_factor(system.T, overwrite_a=True, check_finite=False), targets, check_finite=False)


class Classification(NamedTuple):
    """Each document's label by id. The scores are None unless the input carries labels of its own."""

    labels: dict[str, str]
    accuracy: float | None
    macro_f1: float | None


def classify_files(
    model: Model | StrPath,
    train: Sources,
    input: Sources,
    output: StrPath | None = None,
    *,
    features: Sequence[str] = FEATURES,
    dictionary: Dictionaries = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> Classification:
    """Learn the `label`s of the documents in `train`, label those in `input`, and write (id, label) rows."""
    model = open_model(model, output, [train, input], dictionary, encoding)
    examples, documents = (read_by_language(model, sources, encoding) for sources in (train, input))
    labelled = {code: [each for each in side if each.label] for code, side in examples.items()}
    labels = [str(each.label) for side in labelled.values() for each in side]
    if not labels:
        raise InputError('no training document has a label; give JSONL with a "label" field')
    if unlabelled := sum(map(len, examples.values())) - len(labels):
        logger.warning("%s training documents have no label and are left out.", f"{unlabelled:,}")

    classifier = Classifier(model, features, threads)
    classifier.fit({code: [each.text for each in side] for code, side in labelled.items()}, labels)
    predicted = [
        label for code, side in documents.items() for label in classifier.predict([each.text for each in side], code)
    ]
    result = dict(zip(row_ids(documents), predicted, strict=True))
    if output is not None:
        write_table(output, result.items())
    guesses, truths = with_labels(predicted, documents)
    if not truths:
        return Classification(result, None, None)
    from sklearn.metrics import accuracy_score, f1_score  # slow to import

    return Classification(result, accuracy_score(truths, guesses), f1_score(truths, guesses, average="macro"))
