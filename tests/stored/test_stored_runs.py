"""Settings and sidecars as the first release wrote them, on the index of format 1. They are never written again."""

import json
import shutil
from pathlib import Path

import pytest

from clir_topics import TopicSearcher
from clir_topics.formats import read_run
from clir_topics.retrieval import rerank_run, search_topics

STORED = Path(__file__).parent
RUNS, INDEX = STORED / "runs-1", STORED / "format-1" / "index"


@pytest.mark.parametrize("line", (RUNS / "settings.jsonl").read_text().splitlines(), ids=lambda line: line[12:25])
def test_each_scorers_settings_keep_their_values(tmp_path, line):
    (tmp_path / "settings.json").write_text(line)
    searcher, saved = TopicSearcher(INDEX, "en", settings=tmp_path / "settings.json"), json.loads(line)
    assert all(saved.get(name, value) == value for name, value in searcher.settings.as_dict().items())
    assert bool(searcher.search("boat")) == (saved["scorer"] not in ("bm25", "qld", "unigram"))


def test_a_sidecar_repeats_its_run_with_its_dictionary():
    run = search_topics(TopicSearcher(INDEX, settings=RUNS / "psq.run.json"))
    assert run == {qid: pytest.approx(scores, abs=1e-4) for qid, scores in read_run(RUNS / "psq.run").items()}


def test_a_sidecar_repeats_a_reranking():
    run = rerank_run(TopicSearcher(INDEX, settings=RUNS / "fused.run.json"), RUNS / "psq.run")
    assert run["2"].keys() == read_run(RUNS / "fused.run")["2"].keys() and next(iter(run["2"])) == "boat"


def test_a_sidecar_names_a_dictionary_that_it_cannot_find(clir, tmp_path):
    shutil.copy(RUNS / "psq.run.json", tmp_path)
    result = clir("search", "--index", INDEX, "--topics", RUNS / "topics.tsv", "--settings", tmp_path / "psq.run.json")
    assert result.exit_code == 1 and "words.tsv, which is missing; give it as --dictionary" in result.stderr
