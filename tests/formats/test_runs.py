import json

import pytest
import pytrec_eval
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clir_topics.errors import InputError
from clir_topics.formats import read_run, trec_order, write_run
from clir_topics.storage.atomic import atomic_file

close_scores = st.builds(
    lambda base, nudge: base + nudge,
    st.sampled_from([-80.25, -1.0, 0.0, 1.0, 1e9]),
    st.sampled_from([0.0, 1e-60, -1e-60, 1e-12, 1e-9, 1e-7, 0.5]),
)
hits = st.dictionaries(st.text("aB9#é", min_size=1, max_size=2), close_scores, min_size=1, max_size=8)
seeded = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


def ranked_by_trec_eval(scores):
    """Each document is the one relevant to a query of its own, whose reciprocal rank gives its place."""
    evaluator = pytrec_eval.RelevanceEvaluator({docid: {docid: 1} for docid in scores}, {"recip_rank"})
    results = evaluator.evaluate(dict.fromkeys(scores, scores))
    return sorted(scores, key=lambda docid: -results[docid]["recip_rank"])


@seeded
@given(hits)
def test_order_is_trec_evals(scores):
    assert trec_order(scores) == ranked_by_trec_eval(scores)


@seeded
@given(hits)
def test_trec_eval_keeps_the_written_order_however_close_the_scores(tmp_path, scores):
    write_run(tmp_path / "run", {"1": scores}, "tag")
    written = read_run(tmp_path / "run")["1"]
    exact_order = sorted(scores, key=lambda docid: (scores[docid], docid), reverse=True)
    assert list(written) == ranked_by_trec_eval(written) == exact_order
    assert written == pytest.approx(scores, rel=2e-6)


def test_a_run_has_trecs_columns_and_a_sidecar(tmp_path):
    write_run(tmp_path / "a.run", {"41": {"a": -2.5, "b#1": -2.5, "c": 0.1}, "42": {}}, "tag", {"index": tmp_path})
    assert (tmp_path / "a.run").read_text() == "41 Q0 c 1 0.1 tag\n41 Q0 b#1 2 -2.5 tag\n41 Q0 a 3 -2.5 tag\n"
    assert json.loads((tmp_path / "a.run.json").read_text()) == {"index": str(tmp_path)}


def test_a_replaced_runs_sidecar_goes_with_it_but_a_file_of_the_users_stays(tmp_path):
    run, sidecar = tmp_path / "a.run", tmp_path / "a.run.json"
    write_run(run, {"1": {"a": 1.0}}, "tag", {"scorer": "fused"})
    write_run(run, {"1": {"b": 1.0}}, "tag")
    assert not sidecar.exists()
    sidecar.write_text("mine")
    write_run(run, {"1": {"c": 1.0}}, "tag")
    assert sidecar.read_text() == "mine"


def test_a_run_sent_to_a_redirected_descriptor_has_no_sidecar(tmp_path):
    with open(tmp_path / "a.run", "w") as redirected:
        write_run(f"/dev/fd/{redirected.fileno()}", {"1": {"a": 1.0}}, "tag", {})
    assert [file.read_text() for file in tmp_path.iterdir()] == ["1 Q0 a 1 1.0 tag\n"]


@pytest.mark.parametrize(
    ("scores", "tag", "cause"),
    [
        ({"a b": 1}, "t", "'a b'"),
        ({"": 1}, "t", "''"),
        ({"a": 1}, "my run", "'my run'"),
        ({"a": float("nan")}, "t", "finite"),
    ],
)
def test_what_a_run_cannot_hold_leaves_the_old_one(save, scores, tag, cause):
    path = save("")
    with atomic_file(path) as stream:
        stream.write("old")
    with pytest.raises(InputError, match=cause):
        write_run(path, {"1": {"fine": 1.0}, "2": scores}, tag, {})
    assert [file.read_text() for file in path.parent.iterdir() if file.suffix != ".written"] == ["old"]


@pytest.mark.parametrize(
    "content",
    [
        "1 Q0 a#1 1 2.5 t\n2 Q0 c 1 1e-3 t\n1 Q0 b 2 -1 t\n",
        "# comment\r\n1\tQ0\ta#1\t9\t  2.5\tt more words\r\n\r\n1\tQ0\tb\t0\t-1\tt\r\n2\tQ0\tc\t0\t.001\tt",
        "qid,docno,rank,score\n1,a#1,0,2.5\n1,b,1,-1\n2,c,0,0.001\n",
    ],
)
def test_runs_are_read_as_other_tools_write_them(save, content):
    assert read_run(save(content)) == {"1": {"a#1": 2.5, "b": -1}, "2": {"c": 0.001}}


def test_tabs_keep_a_docid_with_spaces_whole(save):
    assert read_run(save("1\tQ0\tnota 2020\t1\t9.5\tmine\n")) == {"1": {"nota 2020": 9.5}}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 Q0 a 2 1 t", "query '1' has the docid 'a' twice"),
        ("1 0 b 1", "expected"),
        ("1 Q0 my doc 2 1 t", "expected"),
        ("1 Q0 nota 2020 2 1.5 t", "expected"),
        ("1 Q0 b 2 1,5 t", "the score '1,5'"),
        ("1 Q0 b 2 nan t", "the score 'nan'"),
    ],
)
def test_bad_runs_are_refused_with_the_line(save, line, cause):
    with pytest.raises(InputError, match=f"line 2: {cause}"):
        read_run(save(f"1 Q0 a 1 2 t\n{line}\n"))
