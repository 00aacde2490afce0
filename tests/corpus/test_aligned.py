import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clir_topics.corpus import AlignedCorpus
from clir_topics.errors import InputError
from clir_topics.lucene import AnalyzerSpec

TEXTS = {
    "en": {"1": "Rivers and the river banks, rivers", "2": "the", "3": "bank loans"},
    "NL": {"4": "geld", "3": "lening bank", "1": "rivier"},
}


def terms(corpus, language):
    vocabulary, tokens = corpus.vocabularies[language], corpus.tokens[language]
    return {id: [vocabulary.terms[term] for term in tokens[row]] for row, id in enumerate(corpus.ids)}


def test_documents_are_aligned_by_id_and_not_by_position():
    corpus = AlignedCorpus.from_texts(TEXTS)
    assert corpus.languages == ["en", "nl"]
    assert terms(corpus, "en") == {"1": ["river", "river", "bank", "river"], "2": [], "3": ["bank", "loan"], "4": []}
    assert terms(corpus, "nl") == {"1": ["rivier"], "2": [], "3": ["lening", "bank"], "4": ["geld"]}


def test_the_vocabulary_counts_terms_and_keeps_the_commonest_spelling():
    vocabulary = AlignedCorpus.from_texts({"en": {"1": "loans loan loans", "2": "loans bank"}}).vocabularies["en"]
    loan, bank, unknown = vocabulary.ids(["loan", "bank", "rivier"])
    assert (vocabulary.spellings[loan], unknown) == ("loans", -1)
    assert vocabulary.counts[[loan, bank]].tolist() == [4, 1]
    assert vocabulary.document_counts[[loan, bank]].tolist() == [2, 1]


def test_files_give_the_same_corpus_as_texts(tmp_path):
    for language, side in TEXTS.items():
        lines = [json.dumps({"id": id, "contents": text}) + "\n" for id, text in side.items()]
        (tmp_path / f"{language}.jsonl").write_text("".join(lines))
    read = AlignedCorpus.read({language: tmp_path / f"{language}.jsonl" for language in TEXTS})
    assert read.digest == AlignedCorpus.from_texts(TEXTS).digest
    assert read.digest != AlignedCorpus.from_texts(TEXTS | {"NL": TEXTS["NL"] | {"4": "goud"}}).digest


words = st.lists(st.sampled_from(["a", "bb", "ccc", "δ"]), min_size=1, max_size=5)
sides = st.dictionaries(st.sampled_from("uvwxyz"), words, min_size=1)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(sides, sides)
def test_counts_equal_a_plain_count_of_each_document(first, second):
    given = {"aa": first, "bb": second}
    texts = {code: {id: " ".join(text) for id, text in side.items()} for code, side in given.items()}
    corpus = AlignedCorpus.from_texts(texts, analyzers=[AnalyzerSpec(code, "plain") for code in given])
    for code, side in given.items():
        expected = [[Counter(side.get(id))[term] for term in corpus.vocabularies[code].terms] for id in corpus.ids]
        assert np.array_equal(corpus.counts(code).toarray(), expected)


def test_a_language_without_an_analyzer_or_without_words_is_refused():
    with pytest.raises(InputError, match="--analyzer plain"):
        AlignedCorpus.from_texts({"xh": {"1": "maji"}})
    with pytest.raises(InputError, match="the en corpus holds no words"):
        AlignedCorpus.from_texts({"en": {"1": "the"}})
