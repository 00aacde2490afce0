import json
from dataclasses import asdict

import pytest

from clir_topics.errors import InputError
from clir_topics.lucene import AnalyzerSpec


def test_equal_analyzers_have_equal_specs():
    assert AnalyzerSpec("NL") == AnalyzerSpec("nl", "nl")
    assert AnalyzerSpec("nl", stemmer="porter") == AnalyzerSpec("nl", "en")
    assert AnalyzerSpec("en", stopwords=("b", "a", "a")) == AnalyzerSpec("en", stopwords=("a", "b"))


@pytest.mark.parametrize(
    "spec", [AnalyzerSpec("ko"), AnalyzerSpec("sw", "plain", stopwords=("na",)), AnalyzerSpec("nl", stemmer="none")]
)
def test_a_spec_survives_json(spec):
    assert AnalyzerSpec(**json.loads(json.dumps(asdict(spec)))) == spec


def test_an_unknown_code_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"'dutch'.* el en es .* nl .*--analyzer plain"):
        AnalyzerSpec("dutch")


@pytest.mark.parametrize("settings", [{"analyzer": "nl", "stemmer": "none"}, {"stopwords": ()}, {"stemmer": "x"}])
def test_settings_that_the_analyzer_would_ignore_are_refused(settings):
    with pytest.raises(InputError, match="--analyzer en"):
        AnalyzerSpec("nl", **settings)
