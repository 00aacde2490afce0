import json

import pytest

from clir_topics import TopicSearcher
from clir_topics.experiments.demo import QRELS, TOPICS
from clir_topics.formats import read_run, trec_order


@pytest.fixture
def common(help_index):
    return "--index", help_index.path, "--topic-language", "en"


def test_the_run_is_pythons_and_its_sidecar_reproduces_it(clir, common, help_index, help_topics, tmp_path):
    topics, queries = help_topics
    result = clir("search", *common, "--topics", topics, "--output", tmp_path / "a.run", "--mu", 50, "--hits", 20)
    assert "each source knew: shared" in result.stderr
    searcher = TopicSearcher(help_index, "en", mu=50)
    for qid, scores in read_run(tmp_path / "a.run").items():
        assert trec_order(scores) == [hit.docid for hit in searcher.search(queries[qid], 20)]
    assert json.loads((tmp_path / "a.run.json").read_text())["indexes"][0]["fingerprint"] == help_index.fingerprint
    again = clir("search", *common, "--topics", topics, "--settings", tmp_path / "a.run.json", "--hits", 20)
    assert again.stdout == (tmp_path / "a.run").read_text()


def test_reranking_a_whole_run_equals_searching(clir, common, help_topics, tmp_path):
    common = (*common, "--topics", help_topics[0])
    clir("search", *common, "--scorer", "muptm", "--output", tmp_path / "first.run")
    assert clir("rerank", *common, "--run", tmp_path / "first.run").stdout == clir("search", *common).stdout


@pytest.mark.parametrize(
    ("line", "named"), [("{qid} Q0 nowhere 1 1 t", "'nowhere'"), ("lost Q0 {docid} 1 1 t", "'lost'")]
)
def test_rerank_names_an_id_that_is_not_there(clir, common, help_index, help_topics, tmp_path, line, named):
    (tmp_path / "run").write_text(line.format(qid=next(iter(help_topics[1])), docid=help_index.docids[0]))
    result = clir("rerank", *common, "--topics", help_topics[0], "--run", tmp_path / "run")
    assert result.exit_code == 1 and named in result.stderr.splitlines()[-1]


def test_a_query_prints_snippets_and_explanations(clir, common):
    lines = clir("search", *common, "--query", "footnotes", "--hits", 1, "--explain").stdout.lower().splitlines()
    assert lines[0].startswith("  1. ") and "voetno" in lines[1] and "aligned" in lines[2] and "voetno" in lines[3]


def test_topics_in_another_language_are_refused(clir, common, tmp_path):
    from clir_topics.formats import read_topics

    dutch = read_topics(TOPICS["nl"], language="nl")
    (tmp_path / "nl.tsv").write_text("".join(f"{qid}\t{text}\n" for qid, text in dutch.items()), encoding="utf-8")
    result = clir("search", *common, "--topics", tmp_path / "nl.tsv")
    assert result.exit_code == 1 and "looks like nl, not en" in result.stderr


def test_no_input_is_replaced(clir, common, help_index, help_topics):
    for output in (help_topics[0], next(help_index.path.glob("segments_*"))):
        before = output.read_bytes()
        assert clir("search", *common, "--topics", help_topics[0], "--output", output).exit_code == 1
        assert output.read_bytes() == before


def test_tune_prints_held_out_map(clir, common, help_topics, tmp_path):
    arguments = "--topics", help_topics[0], "--qrels", QRELS, "--output", tmp_path / "s.json", "--hits", 10
    assert clir("tune", *common, *arguments, "--scorer", "bm25").stdout.startswith("Held-out MAP  0.")
    assert json.loads((tmp_path / "s.json").read_text())["scorer"] == "bm25"


@pytest.mark.parametrize(("as_settings", "cause"), [(True, "replace the input"), (False, "did not write")])
def test_a_sidecar_takes_no_file_of_the_users(clir, common, help_topics, tmp_path, as_settings, cause):
    (tmp_path / "tuned.json").write_text('{"mu": 50}')
    settings = ["--settings", tmp_path / "tuned.json"] * as_settings
    result = clir("search", *common, "--topics", help_topics[0], *settings, "--output", tmp_path / "tuned")
    assert result.exit_code == 1 and cause in result.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"tuned.json": '{"mu": 50}'}
