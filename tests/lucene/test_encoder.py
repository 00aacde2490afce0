import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clir_topics.lucene import LANGUAGES, Analyzer, AnalyzerSpec, TermEncoder, encoder

SPECS = [
    *(AnalyzerSpec(language) for language in LANGUAGES if language != "th"),
    AnalyzerSpec("sw", "plain"),
    AnalyzerSpec("sw", "whitespace"),
]
# What joins, splits or clings to words, and words of several scripts.
PIECES = [
    *" \t\n\r\x0b\x0c\x00\x1c\x85\xa0\u202f\u3000\u200c\u200d\u0301\ufeff\ufe0f\ud800'’.,:_-\"#",
    *["the", "l'eau", "Cats", "İs", "kinderen", "3", "λέξεις", "детей", "東京", "カナ", "한국", "ไทย", "کتاب"],
    *["א", "książki", "😀", "🇳", "🇱", "x" * 254],
]
TEXTS = st.lists(
    st.lists(st.sampled_from(PIECES) | st.just(" ") | st.characters(), max_size=30).map("".join), max_size=4
)


def decoded(term_encoder, texts):
    tokens = term_encoder.encode(texts)
    return [[term_encoder.terms[term] for term in tokens[text]] for text in range(len(tokens))]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(TEXTS, TEXTS)
def test_encoding_equals_analyzing_each_whole_text(first, second):
    for analyzer in map(Analyzer, SPECS):
        expected = [[token.term for token in tokens] for tokens in analyzer.tokens_of(first + second)]
        term_encoder = TermEncoder(analyzer)
        assert decoded(term_encoder, first) + decoded(term_encoder, second) == expected
        assert term_encoder.terms == list(dict.fromkeys(term for text in expected for term in text))


def test_small_batches_and_a_full_cache_change_nothing(monkeypatch):
    monkeypatch.setattr(encoder, "_BATCH_CHARACTERS", 5)
    monkeypatch.setattr(encoder, "_MAX_CHUNKS", 1)
    texts = ["cats and dogs", "", "dogs, birds", "cats"]
    assert decoded(TermEncoder(Analyzer("en")), texts) == [["cat", "dog"], [], ["dog", "bird"], ["cat"]]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "library libraries, (libraries) Europe's", ["libraries", "Europe"]),
        ("fr", "l'eau d'eau aujourd'hui", ["eau", "aujourd'hui"]),
        ("zh", "信息检", ["信息", "息检"]),
    ],
)
def test_a_term_is_spelled_as_its_commonest_word(language, text, expected):
    term_encoder = TermEncoder(Analyzer(language))
    term_encoder.encode([text])
    assert term_encoder.spellings() == expected
