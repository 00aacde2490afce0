import json
import shlex
import shutil
from pathlib import Path

import pytest

from clir_topics.errors import InputError
from clir_topics.experiments import demo
from clir_topics.formats import read_documents, read_qrels, read_topics


@pytest.mark.parametrize(("topics", "judgments"), [(demo.TOPICS, demo.QRELS), (demo.SUBJECTS, demo.SUBJECTS_QRELS)])
def test_the_shipped_files_belong_together_and_no_searched_page_is_trained_on(topics, judgments):
    searched, qrels = {document.id for document in read_documents(demo.DOCUMENTS)}, read_qrels(judgments)
    assert {docid for grades in qrels.values() for docid in grades} <= searched
    for language in ("en", "nl"):
        assert read_topics(topics[language], language=language).keys() == qrels.keys()
        assert searched.isdisjoint(document.id for document in read_documents(demo.CORPUS[language]))


@pytest.fixture
def sample_of_the_data(tmp_path, monkeypatch):
    """Every sixth training page and topic, which keeps the test quick."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("clir_topics.evaluation.topic_details.MOST_EXPLANATIONS", 20)
    for language in ("en", "nl"):
        corpus, topics = tmp_path / f"{language}.jsonl", tmp_path / f"{language}.txt"
        pages = sorted(read_documents(demo.CORPUS[language]))[::6]
        corpus.write_text("".join(json.dumps({"id": page.id, "contents": page.text}) + "\n" for page in pages))
        topics.write_bytes(b"\n\n".join(demo.TOPICS[language].read_bytes().split(b"\n\n")[::6]))
        monkeypatch.setitem(demo.CORPUS, language, corpus)
        monkeypatch.setitem(demo.TOPICS, language, topics)


@pytest.fixture
def invoke(clir):
    def printed_lines(*arguments):
        result = clir(*arguments)
        assert result.exit_code == 0, result.stderr
        return result.stdout.splitlines()

    return printed_lines


def test_the_demo_compares_the_scorers_and_its_commands_write_the_same_files(sample_of_the_data, invoke):
    printed = invoke("demo", "--output", "my demo")

    rows = [line.split() for line in printed if line[1:3] == "  " and ".run" in line]
    means = {name.removesuffix(".run"): float(mean) for _, name, mean, *_ in rows[:7]}
    assert len(means) == 7 == len(rows) / 2
    assert means["bm25-untranslated"] < min(means["muptm-unigram"], means["psq"], means["bm25-same-language"])
    assert means["fused"] > max(means["muptm-unigram"], means["psq"])

    written = {
        path: path.read_bytes() for path in Path("my demo").rglob("*") if path.suffix in (".run", ".png", ".html")
    }
    assert len(written) == 17
    for folder in ("models", "indexes"):
        shutil.rmtree(Path("my demo", folder))
    for path in written:
        path.unlink()
    for line in printed:
        if line.startswith("clir-topics "):
            invoke(*shlex.split(line)[1:])
    assert [path for path in written if path.read_bytes() != written[path]] == []

    again = demo.run_demo("my demo")
    assert set(again.commands) < set(printed)
    curve = again.subjects_comparison.evaluation.curves["fused.run"]
    assert curve[0] > 2 * curve[-1] > 0


def test_the_demo_stops_before_any_work_at_a_file_of_the_users(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="did not write this file"):
        demo.run_demo(tmp_path)
    assert [file.read_text() for file in tmp_path.glob("[!.]*")] == ["mine"]
