import shutil

import pytest

from clir_topics import TopicSearcher
from clir_topics.experiments.demo import QRELS
from clir_topics.experiments.evaluating import run_eval
from clir_topics.experiments.insight import gather_insight
from clir_topics.retrieval import search_topics

TEXT_FUNCTIONS = "scalc/01/04060110"


@pytest.fixture
def runs(help_index, tmp_path):
    (tmp_path / "en.tsv").write_text("lo0857\tCLEAN function\n")
    (tmp_path / "nl.tsv").write_text("lo0857\tWISSEN.CONTROL functie\n")
    for language, scorer in (("en", "fused"), ("nl", "bm25")):
        search_topics(TopicSearcher(help_index, language, scorer), tmp_path / f"{language}.tsv", tmp_path / scorer)
    (tmp_path / "theirs").write_text("lo0857 Q0 elsewhere 1 1 x\n")
    (tmp_path / "theirs.json").write_text("[1, 2]")
    return {name: tmp_path / name for name in ("fused", "bm25", "theirs")}


def test_a_reader_sees_that_a_function_has_another_name_in_dutch(runs, help_index, tmp_path, page):
    run_eval(QRELS, runs, metrics="iprec@0", report=tmp_path / "r.html", index=help_index.path)
    page.goto(f"{(tmp_path / 'r.html').as_uri()}#run=fused&other=bm25&topic=lo0857")
    ours, dutch = (page.locator("#topic .sides > div").nth(side).inner_text() for side in (0, 1))
    assert "Query: CLEAN function" in ours and "functie" in ours
    assert "Query: WISSEN.CONTROL functie" in dutch
    document, ours, dutch = page.locator("#relevant td").all_inner_texts()
    assert document.startswith(TEXT_FUNCTIONS) and "Tekstfuncties" in document
    assert "function → functie" in ours and not ours.startswith("rank 1\n")
    assert dutch.startswith("rank 1\n") and "wissen.control → wissen.control" in dutch


def test_without_an_index_there_are_queries_and_no_text(runs):
    insight = gather_insight(runs)
    assert insight.queries == {"fused": {"lo0857": "CLEAN function"}, "bm25": {"lo0857": "WISSEN.CONTROL functie"}}
    assert (insight.text, insight.explain) == (None, {})


def test_a_run_that_another_program_wrote_over_ours_is_not_explained_as_ours(runs, help_index):
    runs["fused"].write_text("lo0857 Q0 elsewhere 1 1 Anserini\n")
    insight = gather_insight(runs, [help_index.path])
    assert list(insight.queries) == list(insight.explain) == ["bm25"]


def test_a_moved_index_explains_and_changed_topics_are_not_passed_off_as_the_runs(runs, help_index, tmp_path, clir):
    moved = shutil.copytree(help_index.path, tmp_path / "moved")
    (tmp_path / "nl.tsv").write_text("lo0857\tiets anders\n")
    insight = gather_insight(runs, [moved])
    assert list(insight.queries) == list(insight.explain) == ["fused"]
    assert insight.text("elsewhere") is None
    for _, translations in insight.explain["fused"]("lo0857", [])["terms"]:
        weights = [weight for _, weight, _ in translations]
        assert weights == sorted(weights, reverse=True)
    assert list(insight.explain["fused"]("lo0857", [TEXT_FUNCTIONS, "elsewhere"])["matches"]) == [TEXT_FUNCTIONS]
    result = clir("eval", "--qrels", QRELS, runs["bm25"], "--metrics", "iprec@0", "--report", tmp_path / "r.html")
    assert "cannot show what bm25 searched" in result.stderr and "nl.tsv has changed" in result.stderr
