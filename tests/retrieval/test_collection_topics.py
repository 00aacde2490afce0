import numpy as np
import pytest

from clir_topics import InputError, TopicIndex, TopicSearcher
from clir_topics.formats import Document

SUBJECTS = {"river": "rivier oever boot water vis", "loan": "lening bank geld rente schuld"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Documents of three words of one subject each, and a dictionary that has one word of each subject."""
    folder, random = tmp_path_factory.mktemp("own"), np.random.default_rng(0)
    documents = [
        Document(f"{name}{number}", " ".join(random.choice(words.split(), 3, replace=False).tolist() * 4))
        for name, words in SUBJECTS.items()
        for number in range(20)
    ]
    (folder / "nl.tsv").write_text("".join(f"{one.id}\t{one.text}\n" for one in documents))
    (folder / "en-nl.tsv").write_text("river\trivier\nloan\tlening\n")
    TopicIndex.build(folder / "nl", language="nl", input=folder / "nl.tsv")
    return folder


def test_topics_of_the_collection_are_added_later_and_reached_through_a_dictionary(clir, folder):
    with pytest.raises(InputError, match="needs topics"):
        TopicSearcher(folder / "nl", "en", "muptm")
    assert clir("index", "--index", folder / "nl", "--language", "nl", "--collection-topics").exit_code == 0
    searcher = TopicSearcher(folder / "nl", "en", "muptm", dictionary=folder / "en-nl.tsv")
    index = searcher.indexes[0]
    layer = index.own_topics
    phi = layer.members[0].phi(0)[layer.words[index.terms.index("lening")]]
    [(_, likelihood, _)] = searcher.translations("loan")["loan"]
    expected = np.log(layer.mixtures[0].dense() @ phi * likelihood)
    scores = dict(searcher.search("loan", 40))
    np.testing.assert_allclose([scores[docid] for docid in index.docids], expected, rtol=1e-4)

    fused = TopicSearcher(folder / "nl", "en", dictionary=folder / "en-nl.tsv")
    assert fused.settings.feedback_topics and all(hit.docid.startswith("loan") for hit in fused.search("loans", 20))
    assert TopicIndex.build(folder / "nl", language="nl", overwrite=True).own_topics
