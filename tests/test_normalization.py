import unicodedata
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clir_topics.formats import Document
from clir_topics.lucene import Analyzer, AnalyzerSpec, LuceneIndex, LuceneWriter, TermEncoder
from clir_topics.normalization import normalize
from scripts.benchmarks.stock import StockSearcher, stock_index

LOOK_ALIKES = [
    ("nl", "voet\xadnoot in\u200bvoegen", "voetnoot invoegen"),
    ("nl", "voetnoot\u200e \ufeff\u202aĳs\u202c", "voetnoot ijs"),
    ("de", "Auf\u200clage Ba\u0308ume", "Auflage Bäume"),
    ("fr", "aujourd’hui l´eau 10\u202f000 oﬃciel", "aujourd'hui l'eau 10 000 officiel"),
    ("en", "ＮＡＴＯ ２０ 𝐛𝐨𝐥𝐝 donʼt µm", "NATO 20 bold don't μm"),
    ("ar", "ﺍﻟﻌﺮﺑﻴﺔ\u200f كت\u200dاب", "العربية كتاب"),
    ("zh", "⼈⼝ 葛\U000e0100城", "人口 葛城"),
    ("ja", "ｶﾞｲﾄﾞ", "ガイド"),
    ("ko", unicodedata.normalize("NFD", "한국어"), "한국어"),
    (AnalyzerSpec("yo", "whitespace"), "o\u0323mo\u0323\xa0a\u2011b", "ọmọ a-b"),
]


def terms(analyzer, text):
    return [token.term for token in analyzer.tokens(text)]


@pytest.mark.parametrize(("spec", "typed", "clean"), LOOK_ALIKES)
def test_text_that_looks_the_same_gives_the_same_terms_spellings_and_scores(spec, typed, clean, tmp_path):
    analyzer = Analyzer(spec)
    assert normalize(typed) == clean
    assert terms(analyzer, typed) == terms(analyzer, clean) != []
    first, second = TermEncoder(analyzer), TermEncoder(analyzer)
    first.encode([typed]), second.encode([clean])
    assert (first.terms, first.spellings()) == (second.terms, second.spellings())

    with closing(LuceneWriter(tmp_path, analyzer, threads=1)) as writer:
        writer.add(["typed", "clean", "other"], [typed, clean, "x"])
        writer.commit("")
    index = LuceneIndex(tmp_path)
    hits = index.search(typed, analyzer)
    assert hits == index.search(clean, analyzer)
    assert dict(hits)["typed"] == pytest.approx(dict(hits)["clean"], abs=2e-6)
    assert index.text("typed") == typed


@pytest.mark.parametrize("text", ["کتاب\u200cها", "Java™ note¹ 1½", "ทำงาน\u200bดี", "ত্\u200d", "你好，世界"])
def test_what_changes_a_word_or_its_ends_is_left(text):
    assert normalize(text) == text


def test_persians_non_joiner_still_parts_a_word_from_its_suffix():
    assert terms(Analyzer("fa"), "کتاب\u200cها") == terms(Analyzer("fa"), "کتاب")


def test_every_character_settles_in_one_pass():
    for code in [*range(0x20000), *range(0x2F800, 0x2FA20)]:
        once = normalize(chr(code))
        assert normalize(once) == once


PIECES = [*"aeZ \xad\u200b\u200c\u200d\u0301\u0323\u202f’´ﬃĳ𝐀𐐨ｶﾞ한\u1112\u1161ب\u0915ﺎ", " cats "]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_offsets_point_into_the_text_as_it_was_given(text):
    assert normalize(normalize(text)) == normalize(text)
    for term, start, end in Analyzer(AnalyzerSpec("xx", "whitespace")).tokens(text):
        assert normalize(text[start:end]).strip("\u200c\u200d") == term.strip("\u200c\u200d")


def test_an_index_of_text_that_was_not_normalised_is_matched_as_pyserini_does_or_better(tmp_path):
    texts = ["aujourd’hui", "oﬃciel", "presqu'île", "chapeau"]
    stock_index([Document(f"d{n}", text) for n, text in enumerate(texts)], tmp_path, "-language", "fr")
    index, stock = LuceneIndex(tmp_path), StockSearcher(tmp_path, "fr")
    query = "aujourd’hui presqu’île oﬃciel cha\xadpeau"
    assert sorted(dict(stock.search(query))) == ["d0", "d1"]
    assert sorted(dict(index.search(query, Analyzer("fr")))) == ["d0", "d1", "d2", "d3"]
    tokens = Analyzer("fr", index.document_frequency).tokens(query)
    assert [query[start:end] for _, start, end in tokens] == query.split()
