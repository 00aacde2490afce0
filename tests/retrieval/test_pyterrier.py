import pandas as pd
import pytest

from clir_topics import TopicSearcher
from clir_topics.experiments.demo import QRELS
from clir_topics.formats import read_qrels

pt = pytest.importorskip("pyterrier")


def test_it_retrieves_and_reranks_in_an_experiment(help_index, help_topics, mean_reciprocal_rank):
    from clir_topics.retrieval.pyterrier import TopicTransformer

    queries, judgments = help_topics[1], read_qrels(QRELS)
    topics = pd.DataFrame(queries.items(), columns=["qid", "query"])
    qrels = pd.DataFrame([(qid, d, 1) for qid in queries for d in judgments[qid]], columns=["qid", "docno", "label"])
    searcher = TopicSearcher(help_index, "en")
    fused, first = TopicTransformer(searcher), TopicTransformer(TopicSearcher(help_index, "en", "muptm"))
    table = pt.Experiment([fused % 100, (first >> fused) % 100, first], topics, qrels, ["recip_rank"])
    expected = mean_reciprocal_rank(searcher, queries)
    assert table["recip_rank"][:2].tolist() == pytest.approx([expected, expected], abs=0.002)
    assert table["recip_rank"][2] < expected
