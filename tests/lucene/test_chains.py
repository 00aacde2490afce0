"""Under Pyserini 1 these check the expected terms against Lucene 9 itself; under Pyserini 2, our copy of it."""

from contextlib import closing
from pathlib import Path

import pytest

from clir_topics.errors import InputError
from clir_topics.formats import Document
from clir_topics.lucene import Analyzer, AnalyzerSpec, LuceneIndex, LuceneWriter
from clir_topics.lucene.languages import running_lucene
from scripts.benchmarks.stock import stock_index

FROM_LUCENE_9 = Path(__file__).parents[1] / "stored" / "format-1" / "index"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fa", "اختیاری و سینی ۱۲ کتاب\u200cها", "اختياري سيني 12 كتاب"),
        ("ro", "Şi și paşapoarte Specificați specificaţi", "și paşapoart specificaț specific"),
        ("sv", "rigoröst utlöstes hopplöst sitta sitt och", "rigoröst utlöst hopplös sitt"),
    ],
)
def test_an_index_from_lucene_9_is_read_as_lucene_9_did(language, text, expected):
    spec = LuceneIndex(FROM_LUCENE_9).analysis(AnalyzerSpec(language))
    assert spec.analyzer == f"{language}-lucene9"
    assert [token.term for token in Analyzer(spec).tokens(text)] == expected.split()


def test_an_analysis_that_cannot_be_repeated_is_refused_with_the_version_that_can():
    other, advice = (10, "pyserini>=2") if running_lucene() == 9 else (9, "pyserini==1.6.0")
    with pytest.raises(InputError, match=advice):
        Analyzer(AnalyzerSpec("et").in_lucene(other)).tokens("päist")


def test_an_index_that_was_written_here_keeps_the_analyzer_that_it_was_given(tmp_path):
    for spec in (AnalyzerSpec("fa").in_lucene(9), AnalyzerSpec("sw")):
        with closing(LuceneWriter(tmp_path, Analyzer(spec), threads=1)) as writer:
            writer.add(["a"], ["word"])
            writer.commit("")
        assert LuceneIndex(tmp_path).analysis(spec) == spec
    assert LuceneIndex(FROM_LUCENE_9).analysis(AnalyzerSpec("sw")).analyzer == "plain"


@pytest.mark.parametrize(
    ("language", "flags", "text"),
    [
        *((language, [], "Watoto wote, ọmọ") for language in ("ha", "so", "sw", "yo")),
        ("fa", [], "اختیاری سینی"),
        ("ko", [], "대한민국의 수도는 서울특별시이다 컴퓨터"),
        ("ko", ["-language", "zh"], "대한민국의 수도는 서울특별시이다 컴퓨터"),
    ],
)
def test_a_stock_index_is_read_as_anserini_wrote_it(language, flags, text, tmp_path):
    index = LuceneIndex(stock_index([Document("a", text)], tmp_path, *flags or ["-language", language]))
    spec = index.analysis(AnalyzerSpec(language))
    assert sorted(Analyzer(spec).term_counts(text)) == index.counts()[1]
