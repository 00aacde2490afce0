import logging
import platform
import random
import subprocess
import sys
import zipfile
from importlib.resources import files

import pytest
import pytrec_eval

from clir_topics.errors import InputError
from clir_topics.evaluation import evaluate
from clir_topics.evaluation.metrics import CURVE

TREC_EVAL_NAMES = {
    "map": "map",
    "map@5": "map_cut_5",
    "precision@5": "P_5",
    "precision@30": "P_30",
    "recall": "set_recall",
    "recall@10": "recall_10",
    "r-precision": "Rprec",
    "mrr": "recip_rank",
    "ndcg": "ndcg",
    "ndcg@10": "ndcg_cut_10",
    "hit_rate@5": "success_5",
    **{point: f"iprec_at_recall_{point[-3:]}0" for point in CURVE},
}
MEASURES = {"map", "map_cut", "P", "set_recall", "recall", "Rprec", "recip_rank", "ndcg", "ndcg_cut", "success"}


def ranking(*docids):
    return {docid: -float(rank) for rank, docid in enumerate(docids)}


@pytest.mark.parametrize("level", [1, 2])
def test_scores_equal_trec_eval_with_ties_missing_topics_and_negative_grades(level):
    draw = random.Random(level)
    docids = [f"{prefix}{number}" for prefix in ("d", "D#", "é") for number in range(15)]
    qrels = {
        f"q{topic}": {docid: draw.randint(-1, 3) for docid in draw.sample(docids, draw.randint(1, 30))}
        | {"never retrieved": 0}
        for topic in range(300)
    }
    scorers = {
        "many ties": lambda: float(draw.randint(-2, 2)),
        "ties in single precision only": lambda: 1 + draw.random() * 1e-6,
        "no ties": draw.random,
    }
    runs = {
        name: {
            f"q{topic}": {docid: score() for docid in draw.sample(docids, draw.randint(1, 40))}
            for topic in draw.sample(range(320), 280)
        }
        for name, score in scorers.items()
    }

    ours = evaluate(qrels, runs, list(TREC_EVAL_NAMES), level)

    trec_eval = pytrec_eval.RelevanceEvaluator(qrels, {*MEASURES, "iprec_at_recall"}, relevance_level=level)
    for name, run in runs.items():
        theirs = trec_eval.evaluate(run)
        for metric, measure in TREC_EVAL_NAMES.items():
            expected = {topic: theirs[topic][measure] if topic in run else 0 for topic in qrels}
            assert ours.per_query[name][metric] == pytest.approx(expected, abs=1e-9), (name, metric)
            assert ours.means[name][metric] == pytest.approx(sum(expected.values()) / len(qrels))


@pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="runs a Linux binary")
def test_by_default_files_score_as_in_the_trec_eval_that_pyserini_runs(tmp_path):
    jar = next(file for file in files("pyserini.resources.jars").iterdir() if file.name.endswith("fatjar.jar"))
    program = tmp_path / "trec_eval"
    program.write_bytes(zipfile.Path(jar, "trec_eval/trec_eval-linux-amd64").read_bytes())
    program.chmod(0o700)
    draw, qrels, run = random.Random(0), tmp_path / "qrels", tmp_path / "run"
    qrels.write_text("".join(f"{t} 0 d{d} {draw.randint(0, 2)}\n" for t in range(90) for d in range(t + 1)))
    hits = [(t, d, 80 + draw.random() * 1e-4) for t in range(3, 95) for d in draw.sample(range(100), 70)]
    run.write_text("".join(f"{topic} Q0 d{docid} 1 {score:.6f} x\n" for topic, docid, score in hits))

    ours = evaluate(qrels, run, list(TREC_EVAL_NAMES))

    printed = subprocess.check_output([program, "-c", "-q", "-m", "all_trec", qrels, run], text=True)
    theirs = {(name, topic): value for name, topic, value in map(str.split, printed.splitlines())}
    for metric, measure in TREC_EVAL_NAMES.items():
        for topic, value in (ours.per_query["run"][metric] | {"all": ours.means["run"][metric]}).items():
            assert value == pytest.approx(float(theirs.get((measure, topic), 0)), abs=5.1e-5), (metric, topic)


@pytest.mark.parametrize(
    ("switch", "close_scores", "curve"),
    [
        ({}, 0.5, [1, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0, 0, 0]),
        ({"trec_eval_version": 10}, 1, [1, 1, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0, 0]),
        ({"iprec_version": 10}, 1, [1, 1, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0, 0]),
    ],
)
def test_one_switch_sets_both_the_precision_of_scores_and_the_rounding_of_recall(switch, close_scores, curve):
    close = evaluate({"1": {"a": 1, "b": 0}}, {"r": {"1": {"a": 80.000002, "b": 80.000001}}}, "iprec@0", **switch)
    assert close.means["r"]["iprec@0.0"] == close_scores
    two_of_three = {"r": {"1": ranking("a", "x", "y", "b")}}
    assert evaluate({"1": dict.fromkeys("abc", 1)}, two_of_three, "iprec", **switch).curves["r"] == curve


def test_rbp_counts_each_relevant_document_once_whatever_its_grade():
    qrels, run = {"1": {"a": 3, "b": 1, "c": 2, "n": 0}, "2": {"a": 2}}, {"1": ranking("n", "a", "b", "x", "c")}
    scores = evaluate(qrels, {"r": run}, "RBP,rbp.95", relevance_level=2).per_query["r"]
    for metric, p in (("rbp", 0.8), ("rbp.95", 0.95)):
        assert scores[metric] == pytest.approx({"1": (1 - p) * (p + p**4), "2": 0})


def test_a_small_clef_run_scores_as_worked_by_hand_and_the_notes_say_what_happened(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("clir_topics"), "propagate", True)
    qrels = {"41": {"a": 1, "b": 1, "c": 1, "n": 0, "pooled": -1}, "42": {"a": 1}, "43": {"n": 0}}
    runs = {
        "mine": {"C041": ranking("a", "n", "pooled", "b", "x"), "C043": ranking("n"), "C099": ranking("a")},
        "elsewhere": {"41": ranking("LA01"), "42": ranking("LA02")},
    }

    with caplog.at_level(logging.INFO, "clir_topics"):
        result = evaluate(qrels, runs, "map,mrr@1,judged@4,judged@10,iprec", require_relevant=True)

    assert result.topics == ["41", "42"]
    assert result.per_query["mine"]["map"] == {"41": (1 + 2 / 4) / 3, "42": 0}
    assert result.means["mine"]["mrr@1"] == 0.5
    assert result.per_query["mine"]["judged@4"] == {"41": 3 / 4, "42": 0}
    assert result.per_query["mine"]["judged@10"]["41"] == 3 / 5
    assert result.unanswered == {"mine": ["42"], "elsewhere": []}
    for note in (
        "no relevant document: 1 (43), left out",
        "C041 as 41",
        "no judgments, left out: 1 (C099)",
        "no hits, which score 0: 1 (42)",
        "elsewhere: none of its documents is judged",
    ):
        assert note in caplog.text


def test_evaluating_leaves_ranx_and_its_side_effects_out_of_the_callers_process(tmp_path, monkeypatch):
    monkeypatch.setenv("IR_DATASETS_HOME", str(tmp_path / "ir_datasets"))
    script = (
        "import os, sys; from clir_topics.evaluation import evaluate;"
        "print(evaluate({1: {7: 1}}, {'run': {1: {7: 0.5, 8: 0.5}}}, 'map').means,"
        "{'ranx', 'numba', 'matplotlib'} & set(sys.modules), os.environ.get('NUMBA_DISABLE_JIT'))"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert printed.stdout == "{'run': {'map': 0.5}} set() None\n"
    assert not (tmp_path / "ir_datasets").exists()


@pytest.mark.parametrize(
    ("qrels", "runs", "options", "cause"),
    [
        ({"1": {"a": 1}}, {}, {}, "no run"),
        ({"1": {"a": 1}}, ["a.run", "a.run"], {}, "given twice"),
        ({"1": {"a": 1}}, {"r": {}}, {}, "r: this run is empty"),
        ({"1": {"a": 1}}, {"r": {}}, {"relevance_level": 2}, "no document of grade 2"),
        ({"1": {"a": 1}}, {"r": {}}, {"relevance_level": 0}, "from 1"),
        ({"1": {"a": 1}}, {"r": {}}, {"trec_eval_version": 8}, "9, 10"),
        ({"1": {"a": 0.5}}, {"r": {}}, {}, "whole number"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(qrels, runs, options, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(qrels, runs, **options)
