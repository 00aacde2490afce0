import os
import shutil
import subprocess
import sys
import threading
import urllib.request
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import orjson
import pytest

from clir_topics import InputError, TopicIndex, TopicSearcher
from clir_topics.formats import Document
from clir_topics.retrieval import search_topics
from scripts.benchmarks.stock import stock_index
from tests.lucene.test_prebuilt import MD5, STEM, offline, own_catalogue

DOCUMENTS = [Document("a", "cats on boats"), Document("b", "dogs and cats"), Document("c", "money")]


@pytest.fixture
def stock(tmp_path):
    return stock_index(DOCUMENTS, tmp_path / "stock", "-storeRaw")


def test_a_stock_index_opens_as_english_only_for_lucenes_scorers(stock):
    with pytest.raises(InputError, match="not been taken over"):
        TopicSearcher(stock, "en")
    assert [hit.docid for hit in TopicSearcher(stock, "en", "bm25").search("dog")] == ["b"]


def test_documents_come_as_from_pyserini(stock):
    searcher = TopicSearcher(stock, "en", language="en")
    document = searcher.doc("b")
    assert (searcher.num_docs, document.docid(), document.id(), document.contents()) == (3, "b", "b", None)
    assert orjson.loads(document.raw())["contents"] == "dogs and cats"
    assert searcher.doc("absent") is None
    assert searcher.batch_doc(["b", "absent", "a"], threads=2) == {"b": document, "a": searcher.doc("a")}
    with pytest.raises(InputError, match="as strings"):
        searcher.doc(0)


def test_closing_leaves_an_index_that_was_given_open(stock):
    index = TopicIndex.build(stock, language="en")
    with TopicSearcher(index, "en") as borrowing, TopicSearcher(stock, "en") as owning:
        assert borrowing.search("cats") == owning.search("cats") != []
    with pytest.raises(InputError, match="has been closed"):
        borrowing.search("cats")
    with pytest.raises(InputError, match="closed"):
        owning.doc("a")
    assert index.text("c") == "money"


def test_topics_may_be_the_dictionary_of_get_topics(stock, tmp_path):
    searcher = TopicSearcher(stock, "en", "bm25")
    topics = {301: {"title": "dogs", "description": "money", "narrative": "boats"}, 302: {"title": "boats"}}
    found = {fields: search_topics(searcher, topics, tmp_path / "run", fields=fields) for fields in (None, "title")}
    assert {qid: sorted(hits) for qid, hits in found[None].items()} == {"301": ["b", "c"], "302": ["a"]}
    assert list(found["title"]["301"]) == ["b"]


@own_catalogue
def test_a_prebuilt_index_is_taken_over_in_the_language_of_its_name(tmp_path, monkeypatch, clir):
    persian = [Document("a", "کتاب خوب"), Document("b", "شهر بزرگ")]
    shutil.copytree(stock_index(persian, tmp_path / "fa", "-language", "fa"), tmp_path / "indexes" / f"{STEM}.{MD5}")
    monkeypatch.setenv("PYSERINI_CACHE", str(tmp_path))
    monkeypatch.setattr(urllib.request, "urlopen", offline)
    searcher = TopicSearcher.from_prebuilt_index("neuclir22-fa", "fa", "bm25")
    assert (searcher.indexes[0].language, searcher.search("شهر")[0].docid) == ("fa", "b")
    assert clir("index", "--index", "neuclir22-fa", "--language", "fa", "--overwrite").exit_code == 0
    assert "1. a" in clir("search", "--index", "neuclir22-fa", "--topic-language", "fa", "--query", "کتاب").stdout


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_pool_searches_after_its_parent_has_searched(help_index):
    code = """
import multiprocessing, sys
from clir_topics import AlignedCorpus, TopicSearcher
def work(scorer):
    searcher = TopicSearcher(sys.argv[1], "en", scorer)
    corpus = AlignedCorpus.from_texts({"en": {"1": "cats"}, "nl": {"1": "katten"}})
    return [searcher.search(f"footnotes in calc {n}") for n in range(300)], corpus.vocabularies["en"].terms
expected = [work("fused"), work("bm25")]
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(work, ["fused", "bm25"], chunksize=1) == expected, len(expected[1][0][0]))
"""
    done = subprocess.run([sys.executable, "-c", code, help_index.path], capture_output=True, text=True, timeout=600)
    assert done.stdout == "True 10\n", done.stderr


def test_a_sidecar_holds_the_digest_of_an_address(stock, tmp_path, monkeypatch):
    monkeypatch.setenv("CLIR_TOPICS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "topics.tsv").write_text("1\tdogs\n")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/topics.tsv"
        run = search_topics(TopicSearcher(stock, "en", "bm25"), address, tmp_path / "run")
    again = TopicSearcher(settings=tmp_path / "run.json")
    assert search_topics(again) == run != {}
    next((tmp_path / "cache").glob("*topics.tsv")).write_text("1\tcats\n")
    with pytest.raises(InputError, match="has changed since the run was made"):
        search_topics(again)
