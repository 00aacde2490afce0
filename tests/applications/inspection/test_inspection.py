import json
import re

import pytest

from clir_topics.applications.inspection import inspect_model
from clir_topics.errors import InputError
from clir_topics.training import Model


def words(topic, language):
    return {each["word"] for each in topic["words"][language]}


def topic_of(findings, word):
    return next(topic for topic in findings["topics"] if word in words(topic, "en"))


@pytest.fixture
def run(clir):
    return lambda *arguments: clir("inspect", *arguments)


def pairs(corpus):
    return [f"{language}={path}" for language, path in corpus.items()]


@pytest.mark.parametrize(
    "settings",
    [{"method": "plsa"}, {"method": "variational"}, {"method": "hdp"}, {"alpha": 0.1, "concatenate": True}],
    ids=str,
)
def test_top_words_are_real_words_side_by_side(train_subjects, new_corpus, tmp_path, settings):
    model = train_subjects(settings.get("method", "concatenated"), **settings)
    findings = inspect_model(model, new_corpus, top_words=4, report=tmp_path / "topics.html").findings
    money = max(findings["topics"], key=lambda topic: len(words(topic, "en") & {"loans", "savings", "money"}))
    assert words(money, "en") < {"money", "loans", "bank", "savings", "mortgage", "credit"}
    assert words(money, "nl") < {"geld", "leningen", "bank", "sparen", "hypotheek", "krediet"}
    assert sum(topic["share"] for topic in findings["topics"]) == pytest.approx(1)
    assert all("test-0-" in document["id"] for document in money["documents"]["nl"])


def test_a_new_corpus_gives_the_planted_perplexity_and_coherence(subjects_model, new_corpus):
    findings = inspect_model(subjects_model, new_corpus, top_words=6).findings
    assert [(row["language"], row["held_out"], row["documents"]) for row in findings["perplexity"]] == [
        ("en", True, 30),
        ("nl", True, 30),
    ]
    assert all(5.9 < row["perplexity"] < 6.2 for row in findings["perplexity"])  # six equally likely words
    assert all(0.7 < row["known_share"] < 0.9 for row in findings["perplexity"])
    assert topic_of(findings, "piano")["npmi"] == pytest.approx({"en": 1, "nl": 1, "en-nl": 1})


def test_training_documents_never_count_as_held_out(subjects_model, training_corpus, new_corpus):
    inspection = inspect_model(subjects_model, {"nl": [training_corpus["nl"], new_corpus["nl"]]})
    found = [(row["held_out"], row["documents"]) for row in inspection.findings["perplexity"]]
    assert found == [(True, 30), (False, 90)]
    assert "90 seen in training" in str(inspection)
    assert list(inspection.findings["npmi"]) == ["nl"]


def test_a_polysemous_word_takes_its_sense_from_its_text(subjects_model):
    texts = ["😀 The Bank gave us credit and a mortgage.", "Boats lay by the bank of the river.", "Zzz"]
    inspection = inspect_model(subjects_model, texts=texts, language="EN", top_words=6)
    money, river = (topic_of(inspection.findings, word)["topic"] for word in ("money", "river"))
    assert money != river
    assert f"😀 The Bank[{money}] gave us credit[{money}] and a mortgage[{money}]." in str(inspection)
    assert f"by the bank[{river}] of" in str(inspection)
    assert "know none" in str(inspection)


def test_runs_with_other_vocabularies_are_matched_by_their_words(subjects_model, train_subjects):
    other = Model.load(train_subjects("other", method="plsa", max_document_share=0.5))
    assert (other.topic_rows["en"] < 0).any()
    for comparison in ({"compare": other}, {"compare_member": 1}):
        findings = inspect_model(subjects_model, top_words=5, **comparison).findings
        assert findings["stability"]["median_matched"] < 0.1 < 5 < findings["stability"]["median_any_pair"]
        for match in findings["stability"]["matches"]:
            assert len(words(findings["topics"][match["topic"]], "nl") & {*match["other_words"]["nl"]}) >= 4


def test_the_command_prints_json_chooses_k_and_exports_questions(run, subjects_model, training_corpus, tmp_path):
    result = run(
        "--model", subjects_model, "--corpus", *pairs(training_corpus), "--choose-k", 12, 1, 3, "--json",
        "--intrusion", tmp_path / "questions.tsv",
    )  # fmt: skip
    findings = json.loads(result.stdout, parse_constant=pytest.fail)
    assert [each["num_topics"] for each in findings["num_topics"]["curve"]] == [1, 3, 12]
    assert findings["num_topics"]["best_held_out"] == findings["num_topics"]["best_marginal"] == 3
    header, *rows = (line.split("\t") for line in (tmp_path / "questions.tsv").read_text("utf-8").splitlines())
    assert (len(rows), header[-1]) == (6, "intruder")
    for language, topic, *shown, intruder in rows:
        assert set(shown) - words(findings["topics"][int(topic)], language) == {intruder}


def test_the_terminal_shows_each_topic_on_a_line_and_no_control_characters(run, subjects_model):
    result = run("--model", subjects_model, "--text", "\x1b[2J piano", "--language", "en")
    assert re.search(r"^\d +33\.\d\d% .*orchestra.*orkest", result.stdout, re.MULTILINE)
    assert "\x1b" not in str(inspect_model(subjects_model, texts=["\x1b[2J piano"], language="en"))


def test_lsa_has_words_and_coherence_but_no_probabilities(train_subjects, new_corpus, tmp_path):
    model = train_subjects("lsa", method="lsa")
    findings = inspect_model(model, new_corpus, top_words=6, report=tmp_path / "topics.html").findings
    assert findings["perplexity"] == [] and findings["npmi"]["en-nl"] > 0
    assert any(words(topic, "nl") >= {"viool", "orkest"} for topic in findings["topics"])
    for request in ({"texts": ["bank"], "language": "en"}, {"compare_member": 0}):
        with pytest.raises(InputError, match="LSA has none"):
            inspect_model(model, **request)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--member", 2], "give 0 to 1"),
        (["--text", "bank"], "--language en or nl"),
        (["--text", "bank", "--language", "fr"], "not fr"),
        (["--corpus", "fr=absent.jsonl"], "not fr"),
        (["--choose-k", 3], "--corpus"),
        (["--top-words", 0], "1 or more"),
    ],
)
def test_a_mistake_is_one_line(run, subjects_model, arguments, message):
    result = run("--model", subjects_model, *arguments)
    assert result.exit_code == 1 and message in result.stderr and result.stderr.count("\n") == 1


def test_no_output_may_change_an_input(subjects_model, new_corpus, tmp_path):
    for outputs in (
        {"report": new_corpus["en"]},
        {"intrusion": subjects_model / "manifest.json"},
        {"report": tmp_path / "both", "intrusion": tmp_path / "both"},
    ):
        with pytest.raises(InputError, match=r"the input|two outputs"):
            inspect_model(subjects_model, new_corpus, **outputs)
