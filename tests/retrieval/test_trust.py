"""How `fused` weighs its sources, and the fit that gives the weights."""

from dataclasses import replace

import numpy as np
import pytest

from clir_topics import TopicSearcher
from clir_topics.experiments.demo import QRELS, TOPICS
from clir_topics.formats import read_qrels, read_topics, write_dictionary
from clir_topics.retrieval.fitted import COEFFICIENTS, FITTED, IN_ONE_LANGUAGE
from clir_topics.retrieval.sources.trust import TRUST, Signs
from scripts.fitting import first_ranking
from scripts.fitting.pools import pools_of


def test_a_listed_translation_counts_as_its_signs_say(index_of, tmp_path):
    index = index_of(None, "ru", {"a": "кит кит море", "b": "кашалот кот"})
    write_dictionary(tmp_path / "d.tsv", [("whale", "кит", None), ("whale", "кашалот", None), ("cat", "кит", None)])
    searcher = TopicSearcher(index, "en", dictionary=tmp_path / "d.tsv")
    [(_, sources, _)] = searcher.scorer.evidence(searcher.read(["Whale"])[0], 0)
    signs = {
        "base": 1,
        "strength": np.log(1 / 2),
        "term_frequency": np.log(1 + 10_000 * 2 / 5),
        "word_covered": np.log(1 + 10_000 * (1 / 2 * 2 / 5 + 1 / 5)),
        "rivals": np.log(1.5),
        "term_listed": 1,
        "capital": 1,
        "other_script": 1,
    }
    expected = np.exp(sum(COEFFICIENTS["dictionary"][sign] * value for sign, value in signs.items()))
    assert dict(searcher.pairs[0].spelled(sources["dictionary"]))["кит"] == pytest.approx(expected)


@pytest.mark.parametrize("query", ["whalebone", "whaler", "humpwhale"])
def test_an_unlisted_word_is_translated_through_its_relatives(index_of, tmp_path, query):
    index = index_of(None, "nl", {"a": "de kat slaapt", "b": "walvis in zee", "c": "een hond blaft"})
    write_dictionary(tmp_path / "d.tsv", [("whale", "walvis", None), ("cat", "kat", None)])
    searcher = TopicSearcher(index, "en", dictionary=tmp_path / "d.tsv")
    assert searcher.search(query)[0].docid == "b"
    assert not searcher.with_settings(replace(searcher.settings, relatives=0)).search(query)


def test_one_ranking_does_not_favour_the_language_of_the_query(help_model, index_of):
    texts = {
        "en": {"en-good": "footnote footnote page", "en-poor": "footnote" + " table cell" * 9, "en-none": "a chart"},
        "nl": {"nl-good": "voetnoot voetnoot pagina", "nl-poor": "voetnoot" + " tabel cel" * 9, "nl-none": "diagram"},
    }
    indexes = [index_of(help_model, language, own) for language, own in texts.items()]
    hits = TopicSearcher(indexes, "en", feedback=False).search("footnote page", 2)
    assert {hit.docid for hit in hits} == {"en-good", "nl-good"}


def judged_pools(searcher, queries):
    qrels = read_qrels(QRELS)
    relevant = [searcher.collection.find(list(qrels[qid])) for qid in queries]
    return pools_of(searcher, list(queries.values()), relevant, spare=np.inf)


@pytest.mark.parametrize("language", ["en", "nl"])
def test_the_fit_scores_documents_as_the_search_does(help_index, help_dictionary, help_topics, language):
    dictionary = help_dictionary if language == "en" else None
    searcher = TopicSearcher(help_index, language, dictionary=dictionary, feedback=False, tolerance=0)
    queries = {qid: text for qid, text in help_topics[1].items() if len(text.split()) < 12 and searcher.search(text)}
    pools = judged_pools(searcher, queries)
    scores, _ = first_ranking.scores(pools, FITTED | IN_ONE_LANGUAGE if language == "nl" else FITTED, TRUST)
    for query, documents, expected in zip(queries.values(), pools.documents, scores, strict=True):
        found = dict(searcher.rerank(query, docids := searcher.collection.docids(documents)))
        np.testing.assert_allclose([found[docid] for docid in docids], expected, rtol=3e-3)


def test_a_fit_on_some_queries_ranks_others_better_than_believing_every_source(help_index, help_dictionary):
    searcher, topics = (
        TopicSearcher(help_index, "en", dictionary=help_dictionary),
        read_topics(TOPICS["en"], language="en"),
    )
    seen, unseen = (judged_pools(searcher, dict(list(topics.items())[start::6])) for start in (0, 3))

    def mean_reciprocal_rank(constants, trust):
        order = np.argsort(-first_ranking.scores(unseen, constants, trust)[0])
        return np.mean(1 / (1 + np.take_along_axis(unseen.is_relevant, order, 1).argmax(axis=1)))

    starts = {name: start for name, (start, _) in first_ranking.CONSTANTS.items()}
    plain = mean_reciprocal_rank(starts, dict.fromkeys(TRUST, np.array(Signs(), float)))
    assert mean_reciprocal_rank(*first_ranking.fit([(seen, 1)], steps=20)) > plain
