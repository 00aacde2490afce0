"""Against Pyserini's own searcher and command line, which import torch. `scripts/test-installs stock` runs these."""

import os
import runpy
import sys

import pytest

from clir_topics import TopicSearcher, start_jvm
from clir_topics.experiments.demo import DOCUMENTS, TOPICS
from clir_topics.formats import Document, read_documents, read_run, trec_order
from scripts.benchmarks.stock import stock_index

pytest.importorskip("torch")


@pytest.fixture(scope="module", autouse=True)
def what_pyserini_needs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", os.environ.get("OPENAI_API_KEY", "unused"))
        start_jvm()
        yield


@pytest.fixture(scope="module")
def passages(tmp_path_factory):
    pages = read_documents([DOCUMENTS])
    halves = [Document(f"{page.id}#{n}", page.text[400 * n :][:400] or "leeg") for page in pages for n in range(2)]
    return stock_index(halves, tmp_path_factory.mktemp("stock"), "-language", "nl", "-storeDocvectors")


def test_it_reads_our_index_and_we_rerank_its_hits(help_index):
    from pyserini.search.lucene import LuceneSearcher

    stock, ours = LuceneSearcher(str(help_index.path)), TopicSearcher(help_index, "en")
    stock.set_language("nl")
    hits = stock.search("voetnoten invoegen", 50)
    assert [hit.docid for hit in hits] == list(
        dict(TopicSearcher(help_index, "nl", "bm25").search("voetnoten invoegen", 50))
    )
    found = {hit.docid for hit in hits}
    expected = [hit for hit in ours.search("inserting footnotes", 1000) if hit.docid in found]
    assert list(dict(ours.rerank("inserting footnotes", hits))) == list(dict(expected))
    assert len(expected) == 50
    assert (stock.num_docs, stock.doc(hits[0].docid).contents()) == (ours.num_docs, ours.doc(hits[0].docid).contents())


@pytest.mark.parametrize(
    "flags", ["--bm25 --k1 1.2 --b 0.7", "--qld --remove-query", "--bm25 --max-passage --max-passage-hits 7"]
)
def test_its_command_line_and_ours_write_the_same_ranking(clir, passages, flags, tmp_path, monkeypatch):
    from clir_topics.formats import read_topics

    topics = tmp_path / "topics.tsv"
    texts = list(read_topics(TOPICS["nl"], language="nl").values())[::30]
    topics.write_text("".join(f"{n}\t{text}\n" for n, text in enumerate(texts, 1)), encoding="utf-8")
    common = ["--index", str(passages), "--topics", str(topics), "--language", "nl", "--hits", "40", *flags.split()]
    monkeypatch.setattr(sys, "argv", ["pyserini", *common, "--output", str(tmp_path / "theirs")])
    runpy.run_module("pyserini.search.lucene", run_name="__main__")
    clir("search", *common, "--topic-language", "nl", "--output", tmp_path / "ours")
    theirs, ours = (
        {qid: trec_order(hits) for qid, hits in read_run(tmp_path / name).items()} for name in ("theirs", "ours")
    )
    assert ours == theirs and len(ours) > 15
