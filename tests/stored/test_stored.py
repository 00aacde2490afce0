"""Every release must open these folders, whole. They are never rebuilt: a new format adds a folder of its own."""

from pathlib import Path

import numpy as np
import pytest

from clir_topics import Model, TopicIndex, TopicSearcher

FORMAT_1, FORMAT_2 = Path(__file__).with_name("format-1"), Path(__file__).with_name("format-2")


def test_the_model_of_format_1_opens_whole():
    model = Model.load(FORMAT_1 / "model")
    assert model.languages == ["en", "nl"]
    assert model.members[0].topic_totals.tolist() == [[80, 80], [80, 80]]
    english, dutch = model.vocabularies["en"], model.vocabularies["nl"]
    assert dutch.spellings[model.lexicons["en", "nl"][english.ids(["loan"])].argmax()] == "lening"
    assert model.infer_texts(["a boat on the river"], "en")[0].dense().argmax() == 0


def test_the_index_of_format_1_opens_whole_and_searches():
    index = TopicIndex.open(FORMAT_1 / "index")
    assert index.docids == ["boat", "empty", "loan", "tax"]
    np.testing.assert_allclose(index.mixtures[0].dense()[:, 0], [0.8, 0.5, 0.2, 0.2], atol=1e-3)
    assert index.text("loan") == "Geld voor een lening"
    assert TopicSearcher(index, "en").search("debts")[0].docid == "tax"
    assert TopicSearcher(index, "nl", "bm25").search("rivier")[0].docid == "boat"


def test_the_index_of_format_2_opens_whole_with_its_model():
    index = TopicIndex.open(FORMAT_2 / "index")
    assert index.docids == ["boat", "empty", "fish", "loan", "tax"]
    assert index.vocabulary.take(index.forward.tokens(index.rows)[4]) == ["belast", "geld", "schuld", "lening"]
    assert index.text("loan") == "Geld voor een lening"
    assert index.model.members[0].topic_totals.tolist() == [[30, 30], [30, 30]]
    about_rivers = index.mixtures[0].dense()[:, index.model.infer_texts(["river"], "en")[0].dense().argmax()]
    assert about_rivers[[0, 2]].min() > about_rivers[1] > about_rivers[3:].max()
    np.testing.assert_allclose(index.own_topics.mixtures[0].dense().sum(axis=1), 1, rtol=1e-5)
    assert TopicSearcher(index, "nl", "bm25").search("vis")[0].docid == "fish"


@pytest.mark.parametrize("scorer", ["fused", "psq", "bm25-translated"])
def test_the_lists_of_format_2_nominate_the_best_document(scorer):
    searcher = TopicSearcher(FORMAT_2 / "index", "en", scorer, **{"feedback": 0} if scorer == "fused" else {})
    assert searcher.search("debts")[0].docid == "tax"
    assert searcher.scorer.prepare(searcher.read(["debts"])[0]).shards[0]._estimate(1).best(1).tolist() == [4]
