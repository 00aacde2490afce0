"""Pruned search against exact search, on a small real index with every budget cut down to its size."""

import gc

import numpy as np
import pytest

from clir_topics import TopicIndex, TopicSearcher
from clir_topics.experiments.demo import DOCUMENTS
from clir_topics.index import champions
from clir_topics.retrieval import candidates, neighbours, searcher, summed
from clir_topics.retrieval.scorers import base

SCORERS = ["fused", "psq", "muptm", "bm25-translated"]


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    monkeypatch.setattr(base, "SMALL", 0)
    monkeypatch.setattr(summed, "SPARE", 30)
    monkeypatch.setattr(summed, "CHECKED_HITS", (20, 20))
    monkeypatch.setattr(neighbours, "HITS", 20)
    monkeypatch.setattr(candidates, "POSTINGS", 5000)
    monkeypatch.setattr(candidates, "FEEDBACK_POSTINGS", 5000)
    monkeypatch.setattr(searcher, "_DOCUMENTS_FOR_THREADS", 0)


@pytest.fixture
def scored(monkeypatch):
    """The number of documents in each call for exact scores."""
    sizes, compute = [], summed.Shard._compute
    monkeypatch.setattr(summed.Shard, "_compute", lambda self, rows: sizes.append(len(rows)) or compute(self, rows))
    return sizes


@pytest.fixture(scope="module")
def queries(help_topics):
    """Short ones, and some of more terms than a vector has lanes or an estimate has marks."""
    short = list(help_topics[1].values())
    return [*short, " ".join(short[:12]), " ".join(short[20:30]), " ".join(short)]


def search(index, scorer, queries, k=10, threads=1, **options):
    ids = list(map(str, range(len(queries))))
    return list(TopicSearcher(index, "en", scorer, **options).batch_search(queries, ids, k, threads).values())


def overlap(found, exact):
    return np.mean(
        [len(dict(own).keys() & dict(all).keys()) / len(all) for own, all in zip(found, exact, strict=True) if all]
    )


@pytest.mark.parametrize("scorer", SCORERS)
def test_few_documents_are_scored_and_the_first_hits_are_those_of_exact_search(help_index, queries, scorer, scored):
    found, work = search(help_index, scorer, queries), sum(scored)
    scored.clear()
    assert overlap(found, search(help_index, scorer, queries, exact=True)) >= 0.99
    assert work < 0.6 * sum(scored)


@pytest.mark.parametrize("scorer", SCORERS)
def test_a_hit_has_its_exact_score(help_index, queries, scorer):
    changes = {"feedback": 0} if scorer == "fused" else {}
    everything = search(help_index, scorer, queries, len(help_index), exact=True, **changes)
    for own, exact in zip(search(help_index, scorer, queries, **changes), everything, strict=True):
        assert set(own) <= set(exact)
        assert own == sorted(own, key=lambda hit: hit[::-1], reverse=True)


@pytest.mark.parametrize("feedback", [1, 500])
def test_feedback_finds_documents_of_its_own_however_heavy_it_is(help_index, queries, feedback):
    found, exact = (search(help_index, "psq", queries, feedback=feedback, exact=exact) for exact in (False, True))
    assert overlap(found, exact) >= 0.98


def test_lists_that_were_cut_short_still_find_the_first_hits(help_model, queries, tmp_path, monkeypatch):
    monkeypatch.setattr(champions, "LEAST_DOCUMENTS", 1000)
    index = TopicIndex.build(tmp_path / "nl", help_model, "nl", DOCUMENTS)
    assert len(index.champions.rows) < 0.85 * index.document_counts.sum()
    assert overlap(search(index, "fused", queries), search(index, "fused", queries, exact=True)) >= 0.98


def test_threads_and_the_order_of_queries_change_nothing(help_index, queries):
    assert search(help_index, "fused", queries[::-1], threads=4)[::-1] == search(help_index, "fused", queries)


def test_reranking_gives_the_scores_of_searching_and_reads_little_else(help_index, queries, scored):
    fused, psq = (TopicSearcher(help_index, "en", scorer) for scorer in ("fused", "psq"))
    for query in queries[::7]:
        hits = fused.search(query)
        assert fused.rerank(query, hits[::-1]) == hits
        scored.clear()
        psq.rerank(query, hits)
        assert sum(scored) <= len(hits)


def test_as_many_hits_come_as_were_asked_for(help_index):
    fused = TopicSearcher(help_index, "en")
    assert [len(fused.search("macro", k)) for k in (1, 200, 10_000)] == [1, 200, len(help_index)]


def test_equal_documents_come_in_the_order_of_exact_search(help_model, index_of):
    index = index_of(help_model, "nl", {f"d{number:03}": "tabel" if number % 7 else "cel" for number in range(999)})
    assert search(index, "fused", ["table", "cell"]) == search(index, "fused", ["table", "cell"], exact=True)


def test_a_query_leaves_nothing_for_the_collector_which_rests_during_a_batch(help_index, queries):
    fused = TopicSearcher(help_index, "en")
    read = fused.read(queries[:10])
    fused.rank(read, 10, 1)
    gc.collect()
    fused.rank(read, 10, 1)
    assert (gc.collect(), gc.isenabled()) == (0, True)
