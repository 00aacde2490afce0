from importlib.resources import files
from itertools import islice

import pytest

from clir_topics.corpus import AlignedCorpus
from clir_topics.errors import InputError
from clir_topics.formats import read_documents
from clir_topics.lucene import Analyzer, AnalyzerSpec, LuceneIndex, LuceneWriter

UNSTEMMED = AnalyzerSpec("nl", stemmer="none")


@pytest.fixture(scope="module")
def texts():
    pages = read_documents(str(files("clir_topics.experiments") / "lohelp" / "docs" / "nl.jsonl.gz"))
    return {page.id: page.text for page in islice(pages, 60)}


def build(path, texts, spec):
    writer = LuceneWriter(path, Analyzer(spec), 1)
    writer.add(list(texts), list(texts.values()))
    writer.commit("")
    writer.close()
    return path


def bags(corpus):
    terms, tokens = corpus.vocabularies["nl"].terms, corpus.tokens["nl"]
    return {id: sorted(terms[term] for term in tokens[row]) for row, id in enumerate(corpus.ids)}


@pytest.mark.parametrize("spec", [AnalyzerSpec("nl"), UNSTEMMED])
def test_an_index_gives_the_counts_and_spellings_of_its_text(tmp_path, texts, spec):
    indexed = AlignedCorpus.read({"nl": build(tmp_path, texts, spec)}, analyzers=[spec])
    direct = AlignedCorpus.from_texts({"nl": dict(sorted(texts.items()))}, analyzers=[spec])
    assert bags(indexed) == bags(direct)
    assert sorted(indexed.vocabularies["nl"].spellings) == sorted(direct.vocabularies["nl"].spellings)


@pytest.mark.parametrize("stores_text", [True, False])
def test_another_analyzer_is_noticed(tmp_path, texts, monkeypatch, stores_text):
    if not stores_text:
        monkeypatch.setattr(LuceneIndex, "texts", lambda self, numbers: [None] * len(numbers))
    assert len(AlignedCorpus.read({"nl": build(tmp_path / "right", texts, "nl")})) == 60
    with pytest.raises(InputError, match="not made by the nl analyzer"):
        AlignedCorpus.read({"nl": build(tmp_path / "wrong", texts, UNSTEMMED)})


def test_an_index_is_not_combined_with_other_sources(tmp_path, texts):
    with pytest.raises(InputError, match="give it alone"):
        AlignedCorpus.read({"en": "en.jsonl", "nl": build(tmp_path, texts, "nl")})
