import os
import shutil
import threading
from collections import Counter
from itertools import chain

import numpy as np
import pytest

from clir_topics.errors import InputError
from clir_topics.formats import Document
from clir_topics.index import TopicIndex, mixtures, on_disk
from clir_topics.lucene import Analyzer, postings
from scripts.benchmarks.stock import stock_index


@pytest.mark.parametrize("direct", [True, False])
def test_terms_their_order_and_counts_equal_the_analyzers(built, dutch, as_file, tmp_path, direct):
    texts = {document.id: document.text for document in dutch}
    if not direct:  # more terms than fit in one unit of the forward index
        texts["zz"] = " ".join(f"w{number}" for number in range(70_000))
        built = TopicIndex.build(tmp_path / "nl", None, "nl", as_file(list(map(Document, texts, texts.values()))))
    analyzed = [[t.term for t in tokens] for tokens in Analyzer("nl").tokens_of([texts[d] for d in sorted(texts)])]
    assert (built.docids, built.terms) == (sorted(texts), sorted({term for text in analyzed for term in text}))
    assert built.lengths.tolist() == list(map(len, analyzed))
    tokens = built.forward.tokens(built.rows)
    assert [built.vocabulary.take(tokens[row]) for row in built.rows] == analyzed
    assert dict(zip(built.terms, built.term_counts, strict=True)) == Counter(chain(*analyzed))
    assert dict(zip(built.terms, built.document_counts, strict=True)) == Counter(chain(*map(set, analyzed)))
    assert built.postings.sum(axis=1).tolist() == built.term_counts.tolist()


def test_theta_is_the_models_inference(built, model):
    inferred = model.infer_texts([built.text(docid) for docid in built.docids], "nl")
    for stored, expected in zip(built.mixtures, inferred, strict=True):
        np.testing.assert_array_equal(stored.dense(), expected.dense())


def test_threads_blocks_and_input_order_change_nothing(built, model, dutch, as_file, contents, tmp_path, monkeypatch):
    monkeypatch.setattr(postings, "_BATCH_TOKENS", 3000)
    monkeypatch.setattr(on_disk, "BLOCK_KEYS", 1000)
    monkeypatch.setattr(mixtures, "CHUNK_TOKENS", 2000)
    again = TopicIndex.build(tmp_path / "nl", model, "nl", [as_file(dutch[70:]), as_file(dutch[:70])], threads=3)
    assert contents(again) == contents(built)


def test_empty_documents_keep_their_place_with_the_prior(model, dutch, as_file, tmp_path, caplog):
    caplog.set_level("INFO", "clir_topics")
    odd = [Document("#blank", ""), Document("#stop", "de het een")]
    index = TopicIndex.build(tmp_path / "nl", model, "nl", as_file(dutch[:5] + odd))
    assert (index.docids[:2], index.lengths[:2].tolist(), len(index)) == (["#blank", "#stop"], [0, 0], 7)
    np.testing.assert_allclose(index.mixtures[0].dense()[:2], np.full((2, 8), 1 / 8))
    assert "empty or all stop words: 2" in caplog.text


@pytest.mark.parametrize(("docid", "message"), [("a b", "'a b' cannot go in a run"), ("x", "occurs twice")])
def test_a_bad_id_is_named_and_nothing_is_left(model, as_file, tmp_path, docid, message):
    with pytest.raises(InputError, match=message):
        TopicIndex.build(tmp_path / "nl", model, "nl", as_file([Document("x", "tabel"), Document(docid, "cel")]))
    assert [entry.name for entry in tmp_path.iterdir() if entry.suffix != ".lock"] == []


@pytest.mark.parametrize(("language", "message"), [("xx", "known languages are ar bg"), ("de", "knows en, nl")])
def test_a_language_that_cannot_serve_is_refused(model, collection, tmp_path, language, message):
    with pytest.raises(InputError, match=message):
        TopicIndex.build(tmp_path / "nl", model, language, collection)


def test_an_index_works_when_moved_and_its_model_deleted(built, model_folder, collection, tmp_path):
    TopicIndex.build(tmp_path / "nl", shutil.copytree(model_folder, tmp_path / "model"), "nl", collection)
    shutil.rmtree(tmp_path / "model")
    moved = TopicIndex.open((tmp_path / "nl").rename(tmp_path / "elsewhere"))
    assert moved.model.digest == moved.model_digest == built.model_digest
    assert moved.lucene.search("tabel", Analyzer("nl")) == built.lucene.search("tabel", Analyzer("nl")) != []


@pytest.mark.parametrize("name", ["forward.units.npy", "manifest.json", "model/nl.terms.npy"])
def test_a_truncated_file_is_named_and_overwriting_mends_it(built, model, contents, tmp_path, name):
    copy = shutil.copytree(built.path, tmp_path / "nl")
    os.truncate(copy / "clir-topics" / name, 200)
    with pytest.raises(InputError, match=name):
        TopicIndex.open(copy)
    assert contents(TopicIndex.build(copy, model, "nl", overwrite=True)) == contents(built)


def test_a_bare_lucene_index_says_how_to_take_it_over(dutch, tmp_path):
    with pytest.raises(InputError, match="not been taken over yet; run `clir-topics index --language"):
        TopicIndex.open(stock_index(dutch[:2], tmp_path))


def test_readers_see_the_old_index_or_the_new_during_rebuilds(model, dutch, as_file, tmp_path):
    versions = [as_file(dutch[:4]), as_file(dutch[4:10])]
    old = TopicIndex.build(tmp_path / "nl", model, "nl", versions[0])

    def rebuild():
        for round in range(1, 6):
            TopicIndex.build(tmp_path / "nl", model, "nl", versions[round % 2], overwrite=True)

    writer = threading.Thread(target=rebuild)
    writer.start()
    while writer.is_alive():
        index = TopicIndex.open(tmp_path / "nl")
        assert index.docids == index.lucene.documents()[0]
        writer.join(0.01)
    assert len(TopicIndex.open(tmp_path / "nl")) == 6
    assert (old.postings.shape[1], old.text(dutch[0].id)) == (4, dutch[0].text)
