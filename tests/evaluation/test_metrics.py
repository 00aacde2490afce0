import pytest

from clir_topics.errors import InputError
from clir_topics.evaluation.metrics import CURVE, heading, parse_metrics


def test_the_names_of_trec_eval_and_of_papers_become_those_of_ranx():
    assert parse_metrics("MAP, P_10,P.10,nDCG@20,ndcg_cut.5,recip_rank,Rprec,R@100,iprec_at_recall_0.10,") == [
        *("map", "precision@10", "ndcg@20", "ndcg@5", "mrr", "r-precision", "recall@100", "iprec@0.1")
    ]


def test_rbp_takes_its_persistence_as_ranx_spells_it_or_as_a_fraction():
    metrics = parse_metrics("RBP,rbp.80,rbp@0.95,rbp_0.5")
    assert metrics == ["rbp", "rbp.80", "rbp.95", "rbp.5"]
    assert list(map(heading, metrics)) == ["RBP(0.8)", "RBP(0.8)", "RBP(0.95)", "RBP(0.5)"]


def test_iprec_stands_for_the_eleven_points():
    assert parse_metrics(["iprec"]) == list(CURVE) == parse_metrics(CURVE)
    assert len(CURVE) == 11


@pytest.mark.parametrize(
    ("metrics", "cause"),
    [
        ("bpref", "not a metric on offer"),
        ("rbp@10", "not a metric on offer"),
        ("map@0", "not a metric on offer"),
        ("iprec@0.15", "not a metric on offer"),
        ("precision", "needs a cutoff"),
        ("r-precision@5", "takes no cutoff"),
        (",", "no metric"),
    ],
)
def test_a_metric_that_is_not_offered_is_refused(metrics, cause):
    with pytest.raises(InputError, match=cause):
        parse_metrics(metrics)
