"""Labels learned in one language and given in another, by a linear SVM over language-independent features."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from scipy import sparse

from clir_topics.applications.features import FEATURES, document_vectors
from clir_topics.applications.inputs import open_model, read_by_language, row_ids, with_labels
from clir_topics.corpus import Sources
from clir_topics.errors import InputError
from clir_topics.formats import write_table
from clir_topics.storage.atomic import StrPath
from clir_topics.training import Model

TOPIC_WEIGHT = 0.7
COST = 0.3

logger = logging.getLogger(__name__)


class Classifier:
    """`features` are "topics", θ under every member of the model, and "words", translated tf-idf."""

    def __init__(self, model: Model, features: Sequence[str] = FEATURES, threads: int | None = None) -> None:
        self.model, self.features, self.threads = model, features, threads

    def fit(self, texts: Mapping[str, Sequence[str]], labels: Sequence[str]) -> Self:
        """Learn from `{language: texts}`. `labels` follow the texts, language after language."""
        from sklearn.svm import LinearSVC  # slow to import, and the other applications do without it

        if len(labels) != (count := sum(map(len, texts.values()))):
            raise InputError(f"there are {count} texts and {len(labels)} labels; give one label a text")
        if len(set(labels)) < 2:
            raise InputError("the training documents have fewer than two labels; give examples of at least two")
        vectors = [batch for language, side in texts.items() for batch in self._vectors(side, language)]
        # Balanced, since a rare label matters as much as a common one to macro-F1.
        svm = LinearSVC(C=COST, class_weight="balanced", dual=True, max_iter=10_000, random_state=0)
        self.svm_ = svm.fit(sparse.vstack(vectors, format="csr"), labels)
        return self

    def predict(self, texts: Sequence[str], language: str) -> list[str]:
        """Each text's label, which does not depend on the other texts."""
        return [label for batch in self._vectors(texts, language) for label in self.svm_.predict(batch).tolist()]

    def _vectors(self, texts: Sequence[str], language: str) -> Iterator[sparse.csr_array]:
        return document_vectors(self.model, texts, language, self.features, TOPIC_WEIGHT, self.threads)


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
    encoding: str | None = None,
    threads: int | None = None,
) -> Classification:
    """Learn the `label`s of the documents in `train`, label those in `input`, and write (id, label) rows."""
    from sklearn.metrics import accuracy_score, f1_score

    model = open_model(model, output, train, input)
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
    return Classification(result, accuracy_score(truths, guesses), f1_score(truths, guesses, average="macro"))
