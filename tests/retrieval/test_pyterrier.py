import pickle

import pandas as pd
import pytest

from clir_topics import TopicSearcher
from clir_topics.experiments.demo import QRELS
from clir_topics.formats import read_qrels
from clir_topics.retrieval import Query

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


@pytest.fixture
def transformer(help_index):
    from clir_topics.retrieval.pyterrier import TopicTransformer

    return lambda scorer=None, *own, **settings: TopicTransformer(
        TopicSearcher(help_index, "en", scorer, **settings), *own
    )


def test_a_grid_search_finds_the_better_setting(transformer, help_topics, mean_reciprocal_rank, help_index):
    queries, judgments = help_topics[1], read_qrels(QRELS)
    topics = pd.DataFrame(queries.items(), columns=["qid", "query"])
    qrels = pd.DataFrame([(qid, d, 1) for qid in queries for d in judgments[qid]], columns=["qid", "docno", "label"])
    tuned = transformer("muptm-unigram", 100)
    given, before = tuned.searcher, tuned.get_parameter("lambda")
    grid = {tuned: {"lambda": [0.1, 0.9], "mu": [50]}}
    score, _ = pt.GridSearch(tuned, grid, topics, qrels, "recip_rank", return_type="best_setting")
    each = [TopicSearcher(help_index, "en", "muptm-unigram", lambda_=value, mu=50) for value in (0.1, 0.9)]
    assert score == pytest.approx(max(mean_reciprocal_rank(searcher, queries) for searcher in each), abs=0.002)
    assert tuned.get_parameter("lambda_") == given.settings.lambda_ == before
    with pytest.raises(ValueError, match="no parameter k1"):
        tuned.set_parameter("k1", 2)


def test_names_tell_settings_apart_and_survive_pickling(transformer):
    changed = transformer("psq")
    changed.set_parameter("scorer", "fused")
    changed.set_parameter("mu", 77)
    every = [changed, transformer(), transformer("psq"), transformer(None, 5), transformer(exact=True)]
    assert len(set(map(repr, every))) == len(every)
    assert repr(changed).endswith("nl, en, fused, mu=77.0)")
    copy = pickle.loads(pickle.dumps(changed >> pt.text.get_text(changed)))
    assert copy.search("footnotes").equals((changed >> pt.text.get_text(changed.searcher)).search("footnotes"))


def test_text_is_loaded_and_empty_frames_pass(transformer, help_index):
    first = transformer(None, 3)
    pipeline = first >> pt.text.get_text(first, ["text", "id"])
    found = pipeline.search("footnotes")
    assert found["text"].tolist() == list(map(help_index.text, found["id"]))
    assert set(pt.inspect.transformer_outputs(pipeline, ["qid", "query"])) == set(found.columns)
    with pytest.raises(ValueError, match="stores no raw"):
        pt.text.get_text(first, "raw")(found)


def test_a_column_carries_translations(transformer):
    translated = transformer(None, 5, None, "dutch")
    frame = pd.DataFrame({"qid": ["1", "2"], "query": ["notes", "notes"], "dutch": ["voetnoten", None]})
    found, searcher = translated(frame).groupby("qid")["docno"].agg(list), translated.searcher
    assert found["1"] == list(dict(searcher.search(Query("notes", ["voetnoten"]), 5))) != found["2"]
    assert found["2"] == list(dict(searcher.search("notes", 5)))
