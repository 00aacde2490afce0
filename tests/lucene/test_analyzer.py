from concurrent.futures import ThreadPoolExecutor

import pytest

from clir_topics.errors import InputError
from clir_topics.lucene import LANGUAGES, Analyzer, AnalyzerSpec, Token
from clir_topics.lucene.jvm import java_class

TEXT = "The children's books, l'été de kinderen. Οι λέξεις детей 東京の大学生 한국어를 کتاب‌ها książki 3.5 e-mail"


def terms(spec, text):
    return [token.term for token in Analyzer(spec).tokens(text)]


def java_cuts_thai():
    return java_class("org.apache.lucene.analysis.th.ThaiTokenizer").DBBI_AVAILABLE


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_is_read_as_anserinis_indexer_would(language):
    if language == "th" and not java_cuts_thai():
        with pytest.raises(InputError, match="full JDK"):
            terms("th", TEXT)
        return
    choices = java_class("io.anserini.analysis.AnalyzerMap")
    known = choices.analyzerMap.containsKey(language)
    reference = choices.getLanguageSpecificAnalyzer(language) if known else Analyzer(language).java
    expected = java_class("io.anserini.analysis.AnalyzerUtils").analyze(reference, TEXT).toArray()
    assert terms(language, TEXT) == expected != []


@pytest.mark.parametrize(
    ("spec", "text", "expected"),
    [
        ("el", "Οι Λέξεις", ["λεξ"]),
        ("zh", "信息检索", ["信息", "息检", "检索"]),
        (AnalyzerSpec("sw", "plain"), "The Watoto, wote", ["the", "watoto", "wote"]),
        (AnalyzerSpec("nl", "whitespace"), "De kinderen,", ["De", "kinderen,"]),
        (AnalyzerSpec("en", stemmer="none"), "The libraries", ["libraries"]),
        (AnalyzerSpec("en", stemmer="krovetz", stopwords=()), "The libraries", ["the", "library"]),
        (AnalyzerSpec("en", stopwords=("cats",)), "The cats ran", ["the", "ran"]),
    ],
)
def test_a_spec_selects_its_analyzer(spec, text, expected):
    assert terms(spec, text) == expected


def test_offsets_count_python_characters():
    texts = ["𐐨 cats \ud800 𐐩𐐪 dogs", "", "the birds"]
    assert Analyzer("en").tokens_of(texts) == [
        [Token("𐐨", 0, 1), Token("cat", 2, 6), Token("𐐩𐐪", 9, 11), Token("dog", 12, 16)],
        [],
        [Token("bird", 4, 9)],
    ]


def test_threads_get_their_own_results():
    jobs = [(language, f"kinderen{n} cats kinderen") for n in range(100) for language in ("en", "nl")]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(terms, *zip(*jobs, strict=True))) == [terms(*job) for job in jobs]
