import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.linear_model import RidgeClassifier

from clir_topics.applications import Classifier, classification, classify_files
from clir_topics.cli.classify import command
from clir_topics.errors import InputError
from clir_topics.training import train

LABELS = ["water", "money", "animals"] * 4


@pytest.mark.parametrize("features", [["topics"], ["words"], ["topics", "words"]])
@pytest.mark.parametrize(("source", "target"), [("en", "nl"), ("nl", "en")])
def test_labels_carry_over_to_a_language_that_shares_no_word(subject_model, new_texts, features, source, target):
    classifier = Classifier(subject_model, features).fit({source: new_texts[source]}, LABELS)
    assert classifier.predict(new_texts[target], target) == LABELS
    assert classifier.predict(new_texts[target][4:5], target) == ["money"]


@pytest.mark.parametrize("settings", [{"method": "lsa"}, {"concatenate": True, "alpha": 0.1}])
def test_other_kinds_of_topics_serve(subject_corpus, new_texts, settings):
    classifier = Classifier(train(subject_corpus, 4, **settings), ["topics"])
    assert classifier.fit({"en": new_texts["en"]}, LABELS).predict(new_texts["nl"], "nl") == LABELS


def test_names_that_the_model_never_saw_match_by_spelling(subject_model):
    classifier = Classifier(subject_model).fit({"en": ["boat Merkel", "boat Chirac"]}, ["de", "fr"])
    assert classifier.predict(["Chirac boot", "Merkel boot"], "nl") == ["fr", "de"]


def test_the_command_writes_labels_and_scores_them_against_the_inputs_own(subject_files):
    file = subject_files / "nl.jsonl"
    file.write_text(file.read_text().replace('"water"', '"money"', 1))
    result = CliRunner().invoke(command, "--model model --train en=en.jsonl --input nl=nl.jsonl --output out.tsv")
    assert result.stdout == f"accuracy {11 / 12:.4f}, macro-F1 {(6 / 7 + 8 / 9 + 1) / 3:.4f}\n"
    rows = (subject_files / "out.tsv").read_text().splitlines()
    assert rows == [f"nl{number}\t{label}" for number, label in enumerate(LABELS)]


def test_unlabelled_documents_can_be_labelled_but_not_learned_from(subject_files):
    (subject_files / "nl.tsv").write_text("a\thond kat\n")
    assert classify_files("model", {"en": "en.jsonl"}, {"nl": "nl.tsv"}) == ({"a": "animals"}, None, None)
    with pytest.raises(InputError, match="no training document has a label"):
        classify_files("model", {"nl": "nl.tsv"}, {"en": "en.jsonl"})


def test_a_dictionary_adds_words_that_the_model_never_saw(subject_model, tmp_path):
    (tmp_path / "en-nl.tsv").write_text("apple\tvrucht\ntrain\tspoor\n")
    classifier = Classifier(subject_model, dictionary=tmp_path / "en-nl.tsv")
    classifier.fit({"en": ["boat apple", "boat train"]}, ["food", "travel"])
    assert classifier.predict(["spoor boot", "vrucht boot"], "nl") == ["travel", "food"]


def test_cognates_match_by_their_letters(subject_model):
    classifier = Classifier(subject_model).fit({"en": ["boat parliament", "boat orchestra"]}, ["politics", "music"])
    assert classifier.predict(["orchestraal boot", "parlement boot"], "nl") == ["music", "politics"]


def test_it_is_balanced_ridge_regression(subject_model, new_texts):
    labels = ["a"] * 3 + ["b"] * 5 + ["c"] * 4
    classifier = Classifier(subject_model).fit({"en": new_texts["en"]}, labels)
    first, second = (
        np.hstack([dense, rest.toarray(), np.ones((12, 1))])
        for code in ("en", "nl")
        for dense, rest in classifier._features(new_texts[code], code).all_vectors()
    )
    peer = RidgeClassifier(classification.RIDGE, fit_intercept=False, class_weight="balanced").fit(first, labels)
    assert classifier.predict(new_texts["nl"], "nl") == peer.predict(second).tolist()


def test_many_examples_are_learned_in_sets(subject_model, new_texts, monkeypatch):
    monkeypatch.setattr(classification, "MOST_EXAMPLES", 5)
    assert Classifier(subject_model).fit({"en": new_texts["en"]}, LABELS).predict(new_texts["nl"], "nl") == LABELS


def test_one_label_is_too_few(subject_model):
    with pytest.raises(InputError, match="two labels"):
        Classifier(subject_model).fit({"en": ["boat", "fish"]}, ["water", "water"])
