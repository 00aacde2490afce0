import logging
import random
import subprocess
import sys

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

    ours = evaluate(qrels, runs, list(TREC_EVAL_NAMES), level, iprec_version=9)

    trec_eval = pytrec_eval.RelevanceEvaluator(qrels, {*MEASURES, "iprec_at_recall"}, relevance_level=level)
    for name, run in runs.items():
        theirs = trec_eval.evaluate(run)
        for metric, measure in TREC_EVAL_NAMES.items():
            expected = {topic: theirs[topic][measure] if topic in run else 0 for topic in qrels}
            assert ours.per_query[name][metric] == pytest.approx(expected, abs=1e-9), (name, metric)
            assert ours.means[name][metric] == pytest.approx(sum(expected.values()) / len(qrels))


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
    # Of three relevant documents, recall 0.4 rounds to the first and recall 0.8 to the second.
    assert [2 * point for point in result.curves["mine"]] == [1, 1, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0, 0]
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
        ({"1": {"a": 1}}, {"r": {}}, {"relevance_level": 0}, "1 or more"),
        ({"1": {"a": 1}}, {"r": {}}, {"iprec_version": 8}, "9 or 10"),
        ({"1": {"a": 0.5}}, {"r": {}}, {}, "whole number"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(qrels, runs, options, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(qrels, runs, **options)
