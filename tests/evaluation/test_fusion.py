import json
import random
from pathlib import Path

import pytest

from clir_topics.errors import InputError
from clir_topics.evaluation import fuse
from clir_topics.formats import read_run


@pytest.fixture
def runs():
    """Log scores, tied scores and plain ones, each over some of the topics and some of the documents."""
    draw = random.Random(0)
    scorers = {"log": lambda: -50 * draw.random(), "tied": lambda: float(draw.randint(0, 3)), "plain": draw.random}
    return {
        name: {str(t): {f"d{d}": score() for d in draw.sample(range(60), 30)} for t in draw.sample(range(12), 9)}
        for name, score in scorers.items()
    }


def added_up(runs, points):
    totals = {}
    for name, run in runs.items():
        for topic, hits in run.items():
            for docid, value in points(name, hits).items():
                totals.setdefault(topic, {})[docid] = totals.get(topic, {}).get(docid, 0) + value
    return totals


def test_rrf_adds_reciprocal_ranks_with_ties_in_trec_evals_order(runs):
    def points(_, hits):
        ranked = sorted(hits, key=lambda docid: (hits[docid], docid), reverse=True)
        return {docid: 1 / (60 + rank) for rank, docid in enumerate(ranked[:20], 1)}

    fused, expected = fuse(runs, depth=20), added_up(runs, points)
    assert fused == {topic: pytest.approx(hits) for topic, hits in expected.items()}
    assert all(list(hits.values()) == sorted(hits.values(), reverse=True) for hits in fused.values())


def test_a_weighted_sum_scales_each_run_so_that_a_missing_document_never_gains(runs):
    weights = {"log": 0.5, "tied": 0.2, "plain": 0.3}

    def points(name, hits):
        low, high = min(hits.values()), max(hits.values())
        return {docid: weights[name] * (score - low) / (high - low) for docid, score in hits.items()}

    fused = fuse(runs, method="wsum", weights=list(weights.values()))
    assert fused == {topic: pytest.approx(hits) for topic, hits in added_up(runs, points).items()}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.run").write_text("C041 Q0 x 1 -1 a\nC041 Q0 y 2 -2 a\n")
    Path("a.run.json").write_text("{}")
    Path("b.run").write_text("41 Q0 y 1 9 b\n41 Q0 z 2 8 b\n42 Q0 z 1 8 b\n")
    Path("other.run").write_text("7 Q0 y 1 9 b\n")
    Path("empty.run").write_text("")
    Path("results.json").write_text("mine")


def test_the_command_writes_a_run_and_a_sidecar_and_matches_ids_spelled_otherwise(files, clir):
    result = clir("fuse", "b.run", "a.run", "a.run.json", "--output", "both.run", "--rrf-k", 0, "--hits", 2)
    assert read_run("both.run") == {"41": {"y": 1.5, "x": 1}, "42": {"z": 1}}
    assert "a.run: topics with no hits, left to the other runs: 1 (42)" in result.stderr
    sidecar = json.loads(Path("both.run.json").read_text())
    assert sidecar["fusion"] == {"method": "rrf", "rrf_k": 0, "hits": 2}
    assert [run["name"] for run in sidecar["runs"]] == ["b.run", "a.run"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.run --output f", "two or more runs"),
        ("a.run b.run --output b.run", "would replace the input b.run"),
        ("a.run b.run --output a.run.json", "would replace the input a.run.json"),
        ("a.run b.run --output results", "results.json: clir-topics did not write"),
        ("a.run other.run --output f", "other.run: no topic id matches"),
        ("a.run empty.run --output f", "empty.run: this run is empty"),
        ("a.run b.run --output f --method rff", "--method is 'rff'; give one of"),
        ("a.run b.run --output f --norm sum", "--norm does not apply to --method rrf"),
        ("a.run b.run --output f --weights 1 2", "--weights does not apply"),
        ("a.run b.run --output f --method sum --rrf-k 9", "--rrf-k does not apply"),
        ("a.run b.run --output f --method wsum --weights 1", "one for each of the 2 runs"),
        ("a.run b.run --output f --method sum --norm none", "a.run: --norm none cannot take"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(files, clir, arguments, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = clir("fuse", *arguments.split())
    assert result.exit_code == 1
    assert cause in result.stderr.splitlines()[-1]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_misspelled_keyword_is_refused_by_name():
    with pytest.raises(InputError, match="did you mean weights"):
        fuse({"a": {}, "b": {}}, weigths=[1, 2])
