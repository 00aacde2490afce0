import random

import pytest

from clir_topics import InputError, TopicSearcher
from clir_topics.experiments.demo import QRELS
from clir_topics.experiments.tuning import tune


def test_tuning_mends_a_bad_weight_and_search_reads_the_result(help_index, help_topics, tmp_path):
    searcher = TopicSearcher(help_index, "en", "psq", background=0.1, lambda_=0.01)
    result = tune(searcher, help_topics[0], QRELS, tmp_path / "tuned.json", folds=3, hits=50)
    assert result.held_out_map > result.untuned_map + 0.05
    assert TopicSearcher(help_index, "en", settings=tmp_path / "tuned.json").settings == result.settings


def test_a_topics_own_judgments_never_choose_its_settings(help_index, help_topics, tmp_path):
    """Half the topics want what only words find and half what only topics find: no setting serves a stranger."""
    (qid, text), (other_qid, other_text) = random.Random(0).sample(sorted(help_topics[1].items()), 2)
    searcher = TopicSearcher(help_index, "en", "psq", lambda_=0.5)
    wanted = {}
    for topic, query, weight in ((qid, text, 0.3), (other_qid, other_text, 0.9)):
        before = [hit.docid for hit in searcher.search(query, 100)]
        after = [hit.docid for hit in TopicSearcher(help_index, "en", "psq", lambda_=weight).search(query, 30)]
        wanted[topic] = max(after, key=lambda docid: (before.index(docid) + 1) / (after.index(docid) + 1))
    (tmp_path / "qrels").write_text("".join(f"{topic} 0 {docid} 1\n" for topic, docid in wanted.items()))
    result = tune(searcher, help_topics[0], tmp_path / "qrels", folds=2)
    assert result.held_out_map < result.untuned_map


def test_more_folds_than_topics_are_refused(help_index, help_topics):
    with pytest.raises(InputError, match="60 judged topics"):
        tune(TopicSearcher(help_index, "en"), help_topics[0], QRELS, folds=61)
