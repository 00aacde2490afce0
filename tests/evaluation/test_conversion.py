import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from clir_topics.errors import InputError
from clir_topics.evaluation import as_run


def hit(docid, score):
    return SimpleNamespace(docid=docid, score=score)


def test_a_searchers_hits_become_a_run():
    assert as_run({41: [hit("a", 2), hit("b", 1.5)], "42": []}) == {"41": {"a": 2.0, "b": 1.5}, "42": {}}


@pytest.mark.parametrize(
    ("hits", "cause"), [([hit("a", 2), hit("a", 1)], "document a twice"), ({"a": float("nan")}, "NaN")]
)
def test_hits_that_have_no_order_are_refused(hits, cause):
    with pytest.raises(InputError, match=cause):
        as_run({"1": hits})


def test_a_run_passes_through_ranx_with_its_scores_and_trec_evals_order_of_ties(tmp_path):
    (tmp_path / "run").write_text("1 Q0 b 1 -1 x\n1 Q0 c 2 -1 x\n1 Q0 a 3 -1 x\n1 Q0 top 4 0.25 x\n")
    script = (
        "import json, ranx; from clir_topics.evaluation import from_ranx, to_ranx;"
        "run = to_ranx('run', 'mine');"
        "mrr = ranx.evaluate(ranx.Qrels({'1': {'a': 1}}), run, 'mrr');"
        "print(json.dumps([run.name, from_ranx(run), mrr]))"
    )
    # In a process of its own, since ranx takes a minute to compile and changes numba's settings.
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "IR_DATASETS_HOME": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    name, run, reciprocal_rank = json.loads(printed)
    assert (name, reciprocal_rank) == ("mine", 1 / 4)
    assert list(run["1"]) == ["top", "c", "b", "a"]
    assert run["1"] == pytest.approx({"top": 0.25, "a": -1, "b": -1, "c": -1}, rel=1e-14)
