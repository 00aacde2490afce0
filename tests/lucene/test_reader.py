import os
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from clir_topics.errors import InputError
from clir_topics.formats import Document
from clir_topics.lucene import Analyzer, LuceneIndex, LuceneWriter, postings
from scripts.benchmarks.stock import StockSearcher, stock_index

ENGLISH = Analyzer("en")
WORDS = ["cats", "dog", "the", "river", "banks", "money", "été", "東", "𐐨"]
QUERIES = ["cats", "river bank money money", 'dog AND (NOT "cats"~2) id:d1 * \\', "the", "", "unheard"]


@pytest.fixture(scope="module")
def documents():
    """Short texts from few words, so that many scores tie."""
    draw = random.Random(0)
    return [Document(f"d#{n}", " ".join(draw.choices(WORDS, k=draw.randint(1, 9)))) for n in range(300)]


@pytest.fixture(scope="module")
def stock(documents, tmp_path_factory):
    return stock_index(documents, tmp_path_factory.mktemp("stock"))


@pytest.fixture(scope="module")
def written(documents, tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    with closing(LuceneWriter(folder, ENGLISH, threads=3)) as writer:
        for start in range(0, len(documents), 20):
            writer.add(*list(zip(*documents[start : start + 20], strict=True))[:2])
        writer.add(["blank"], [""])
        writer.commit("all")
    return folder


def assert_same_hits(hits, expected):
    assert [docid for docid, _ in hits] == [docid for docid, _ in expected]
    assert [score for _, score in hits] == pytest.approx([score for _, score in expected], abs=2e-6)


@pytest.mark.parametrize("scorer", ["bm25", "qld"])
def test_ranking_equals_anserinis_on_either_index(stock, written, scorer):
    for query in QUERIES:
        expected = StockSearcher(stock, "en", scorer).search(query, 100)
        assert_same_hits(LuceneIndex(stock).search(query, ENGLISH, scorer, 100), expected)
        assert_same_hits(LuceneIndex(written).search(query, ENGLISH, scorer, 100), expected)
        assert_same_hits(StockSearcher(written, "en", scorer).search(query, 100), expected)


def test_listed_documents_are_all_ranked_and_no_others(written):
    index = LuceneIndex(written)
    first, second = (docid for docid, _ in index.search("cats", ENGLISH)[::30][:2])
    hits = index.search("cats", ENGLISH, docids=["blank", second, first])
    assert [docid for docid, _ in hits] == [first, second, "blank"]


def test_a_query_may_have_more_words_than_lucene_allows_by_default(written):
    index = LuceneIndex(written)
    query = " ".join(f"w{n}" for n in range(1500))
    assert index.search(f"{query} cats", ENGLISH) == index.search("cats", ENGLISH)


def test_threads_get_their_own_hits(stock, written):
    jobs = [(LuceneIndex(path), query) for path in (stock, written) for query in QUERIES] * 5
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda job: job[0].search(job[1], ENGLISH), jobs))
    assert found == [index.search(query, ENGLISH) for index, query in jobs]


@pytest.mark.parametrize("settings", [{"b": 2}, {"k1": -1}, {"scorer": "qld", "mu": 0}, {"k": 0}])
def test_settings_out_of_range_are_refused(written, settings):
    with pytest.raises(InputError):
        LuceneIndex(written).search("cats", ENGLISH, **settings)


def test_counts_equal_the_analyzers(stock, documents, monkeypatch):
    monkeypatch.setattr(postings, "_BATCH_TOKENS", 200)
    docids, terms, counts = LuceneIndex(stock).counts()
    assert (docids, terms) == (sorted(document.id for document in documents), sorted(terms))
    for docid, text, _ in documents:
        row = counts[[docids.index(docid)]]
        found = dict(zip((terms[term] for term in row.indices), row.data, strict=True))
        assert found == Counter(token.term for token in ENGLISH.tokens(text))


def test_text_comes_from_stored_contents_or_raw_json(stock, written, documents, tmp_path):
    raw = stock_index(documents[:3], tmp_path, "-storeRaw")
    assert LuceneIndex(written).text("d#2") == LuceneIndex(raw).text("d#2") == documents[2].text
    assert LuceneIndex(stock).text("d#2") is LuceneIndex(written).text("absent") is None


def test_a_repeated_id_is_named(tmp_path):
    stock_index([Document("a", "cats"), Document("b", "dogs"), Document("a", "birds")], tmp_path)
    with pytest.raises(InputError, match="the id a occurs twice"):
        LuceneIndex(tmp_path).documents()


def test_a_missing_or_truncated_index_is_refused(documents, tmp_path):
    with pytest.raises(InputError, match="no Lucene index"):
        LuceneIndex(tmp_path / "absent")
    assert not (tmp_path / "absent").exists()
    os.truncate(next(stock_index(documents, tmp_path).glob("*.doc")), 100)
    with pytest.raises(InputError, match="Lucene cannot read this index"):
        LuceneIndex(tmp_path)
