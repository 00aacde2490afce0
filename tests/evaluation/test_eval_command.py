import json
from pathlib import Path

import pytest


@pytest.fixture
def run_eval(clir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("qrels").write_text("41 0 a 1\n42 0 b 1\n43 0 c 0\n")
    Path("bm25.run").write_text("C041 Q0 a 1 1 x\nC041 Q0 z 2 1 x\n")
    Path("bm25.run.json").write_text('{"scorer": "bm25"}')
    for folder in ("old", "new"):
        Path(folder).mkdir()
        Path(folder, "fused.run").write_text("41 Q0 a 1 2 x\n42 Q0 b 1 2 x\n")
    return lambda arguments: clir("eval", "--qrels", "qrels", *arguments.split())


def test_json_names_runs_by_file_name_and_metrics_as_ranx_does(run_eval):
    result = run_eval(
        "./bm25.run bm25.run.json old/fused.run new/fused.run --json --per-query --report r.html --plot p.png"
    )
    printed = json.loads(result.stdout)
    assert list(printed) == ["bm25.run", "old/fused.run", "new/fused.run"]
    assert list(printed["bm25.run"])[:5] == ["map", "precision@10", "ndcg@20", "recall@1000", "iprec@0.0"]
    assert printed["bm25.run"]["map"] == pytest.approx(0.5 / 3)
    assert printed["bm25.run"]["per_query"]["map"] == {"41": 0.5, "42": 0, "43": 0}
    assert "C041 as 41" in result.stderr
    assert "0.1667" in Path("r.html").read_text(encoding="utf-8")
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_the_outputs_ending_chooses_the_format_of_the_tests_against_a_baseline(run_eval):
    run_eval("new/fused.run --baseline bm25.run --metrics MAP --require-relevant --p-values --output t.csv")
    assert Path("t.csv").read_text().splitlines() == [
        "metric,run,against,difference,wins,ties,losses,p,p (Holm)",
        "map,fused.run,bm25.run,+0.7500,2,0,0,0.205,0.205",
    ]


def test_labels_name_the_rows_and_the_baseline_though_they_or_the_paths_hold_an_equals_sign(run_eval):
    Path("k=1.run").write_text("41 Q0 a 1 2 x\n")
    printed = run_eval("K=400=old/fused.run k=1.run BM25=bm25.run --baseline BM25 --metrics iprec@0 --json")
    assert list(json.loads(printed.stdout)) == ["K=400", "k=1.run", "BM25"]


def test_an_earlier_table_is_replaced_unless_it_was_edited(run_eval):
    assert [run_eval("bm25.run --metrics iprec --output t.md").exit_code for _ in range(2)] == [0, 0]
    Path("t.md").write_text("my notes")
    assert run_eval("bm25.run --metrics iprec --output t.md").exit_code == 1
    assert Path("t.md").read_text() == "my notes"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("bm25.run --output bm25.run", "would replace the input"),
        ("bm25.run --report qrels", "would replace the input"),
        ("bm25.run --report same --output same", "a name of its own"),
        ("bm25.run --plot curves.jpg", ".pdf, .png or .svg"),
        ("bm25.run --json --format csv", "not both"),
        ("bm25.run --output bm25.run.json", "would replace the input"),
        ("bm25.run --output old/fused.run", "did not write this file"),
        ("bm25.run --plot new.png --report old/fused.run", "did not write this file"),
        ("x=old/fused.run x=new/fused.run", "two runs are labelled 'x'"),
        ("bm25.run --baseline bm52", "is no run and no file"),
        ("absent.run", "absent.run"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(run_eval, arguments, cause):
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    result = run_eval(arguments)
    assert result.exit_code != 0
    assert cause in result.stderr.splitlines()[-1]
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before
