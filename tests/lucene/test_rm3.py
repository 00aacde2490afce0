from contextlib import closing
from itertools import islice

import pytest

from clir_topics.errors import InputError
from clir_topics.experiments.demo import DOCUMENTS, TOPICS
from clir_topics.formats import Document, read_documents, read_topics
from clir_topics.lucene import Analyzer, LuceneIndex, LuceneWriter, rm3_weights
from scripts.benchmarks.stock import rm3_run

CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз")


def our_rm3(documents, language, folder):
    """On an index without term vectors."""
    analyzer, texts = Analyzer(language), {document.id: document.text for document in documents}
    with closing(LuceneWriter(folder, analyzer, threads=1)) as writer:
        writer.add(list(texts), list(texts.values()))
        writer.commit("")
    index = LuceneIndex(folder)

    def search(query, docids=None, **settings):
        weights = rm3_weights(index, query, analyzer, lambda docid: analyzer.term_counts(texts[docid]), **settings)
        return dict(index.search(weights, analyzer, docids=docids))

    return search


@pytest.mark.parametrize(("language", "letters"), [("en", {}), ("ru", CYRILLIC)])
def test_ranking_equals_anserinis_in_any_script(language, letters, tmp_path):
    pages = islice(read_documents([DOCUMENTS]), 200)
    documents = [Document(page.id, page.text[:1500].lower().translate(letters)) for page in pages]
    topics = islice(read_topics(TOPICS["nl"], language="nl").items(), 0, 600, 20)
    queries = {qid: text.lower().translate(letters) for qid, text in topics}
    search = our_rm3(documents, language, tmp_path)
    expected = rm3_run(documents, language, queries, filter_terms=language == "en")
    assert sum(map(len, expected.values())) > 1000
    for qid, query in queries.items():
        assert list(search(query)) == list(expected[qid])
        assert search(query) == pytest.approx(expected[qid], abs=1.1e-4)


def test_feedback_finds_a_document_without_the_querys_words_and_reranking_keeps_its_score(tmp_path):
    texts = ["cats purr", "purr loudly", *(f"dogs{n}" for n in range(20))]
    search = our_rm3([Document(f"d{n}", text) for n, text in enumerate(texts)], "en", tmp_path)
    assert list(search("cats")) == ["d0", "d1"]
    assert search("cats", ["d5", "d1"]) == {"d1": search("cats")["d1"], "d5": 0}
    assert search("unheard") == search("") == {}
    with pytest.raises(InputError, match="from 0 to 1"):
        search("cats", original_weight=2)
