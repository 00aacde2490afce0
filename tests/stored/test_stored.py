"""Every release must open these folders, whole. They are never rebuilt: a new format adds a folder of its own."""

from pathlib import Path

import numpy as np

from clir_topics import Model, TopicIndex, TopicSearcher

FORMAT_1 = Path(__file__).with_name("format-1")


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
