"""Makes the Lucene analyzer that a spec describes."""

from functools import cache
from typing import Any

from clir_topics.errors import InputError
from clir_topics.lucene.jvm import java_class
from clir_topics.lucene.languages import LUCENE_ANALYZERS, AnalyzerSpec, has_korean_analyzer, running_lucene
from clir_topics.normalization import normalize

ANALYSIS = "org.apache.lucene.analysis"
_RESOURCES = ANALYSIS.replace(".", "/")

Step = tuple[str, dict[str, str]]


def _replace(pattern: str, replacement: str) -> Step:
    return "patternReplace", {"pattern": pattern, "replacement": replacement}


_LOWER: Step = "lowercase", {}
# Lucene 9's token filters, from the parts of Lucene 10. A capital hides a letter from a rule that 9 did not have.
_LUCENE_9: dict[str, list[Step]] = {
    # It had no stemmer.
    "fa": [
        *((name, {}) for name in ("lowercase", "decimalDigit", "arabicNormalization", "persianNormalization")),
        ("stop", {"words": f"{_RESOURCES}/fa/stopwords.txt"}),
    ],
    # Its stop words and stemmer knew ş and ţ with a cedilla, where 10's know them with a comma.
    "ro": [
        *(_LOWER, _replace("ș", "Ș"), _replace("ț", "Ț"), ("romanianNormalization", {})),
        ("stop", {"words": f"{_RESOURCES}/ro/stopwords.txt"}),
        ("snowballPorter", {"language": "Romanian"}),
        *(_replace("ș", "ş"), _replace("ț", "ţ"), _LOWER),
    ],
    # Its stop word was "sitta", not "sitt". Of the endings in -öst it cut only -löst, from the second syllable on.
    "sv": [
        *(_LOWER, _replace("^sitt$", "sitT"), _replace("^sitta$", "sitt")),
        ("stop", {"words": f"{_RESOURCES}/snowball/swedish_stop.txt", "format": "snowball"}),
        _replace("(?<!(?<=.{4})(?<=[aeiouyäåö][^aeiouyäåö].{0,255}l))öst", "öSt"),
        *(("snowballPorter", {"language": "Swedish"}), _LOWER),
    ],
}


@cache
def lucene_analyzer(spec: AnalyzerSpec) -> Any:
    name, _, version = spec.analyzer.partition("-lucene")
    if version and int(version) != running_lucene():
        return _of_another_lucene(name, int(version))
    if name == "ko" and not has_korean_analyzer():
        raise InputError("this Pyserini has no Korean analyzer; upgrade it, or use --analyzer zh for bigrams")
    if name == "th" and not java_class(f"{ANALYSIS}.th.ThaiTokenizer").DBBI_AVAILABLE:
        raise InputError("this Java lacks the dictionary that cuts Thai; set JAVA_HOME to a full JDK 21")
    if name in LUCENE_ANALYZERS:
        return java_class(f"{ANALYSIS}.{LUCENE_ANALYZERS[name]}Analyzer")()
    if name == "whitespace":
        return java_class(f"{ANALYSIS}.core.WhitespaceAnalyzer")()
    stopwords = []
    if spec.stopwords is not None:
        words = java_class("java.util.Arrays").asList(*spec.stopwords, *map(normalize, spec.stopwords))
        stopwords.append(java_class(f"{ANALYSIS}.CharArraySet")(words, False))
    if name == "plain":
        return java_class(f"{ANALYSIS}.standard.StandardAnalyzer")(*stopwords)
    english = java_class("io.anserini.analysis.DefaultEnglishAnalyzer")
    if spec.stemmer == "none":
        return english.newNonStemmingInstance(*stopwords)
    return english.newStemmingInstance(spec.stemmer, *stopwords)


def _of_another_lucene(name: str, version: int) -> Any:
    if version != 9 or name not in _LUCENE_9:
        raise InputError(
            f"this index or model holds {name} as Lucene {version} stems it, which Lucene {running_lucene()} cannot "
            f"repeat; install {'pyserini==1.6.0' if version == 9 else 'pyserini>=2'}, or build it again from the text"
        )
    chain = java_class(f"{ANALYSIS}.custom.CustomAnalyzer").builder().withTokenizer("standard", _settings({}))
    if name == "fa":
        chain.addCharFilter("persian", _settings({}))
    for step, settings in _LUCENE_9[name]:
        chain.addTokenFilter(step, _settings(settings))
    return chain.build()


def _settings(settings: dict[str, str]) -> Any:
    java_map = java_class("java.util.HashMap")()
    for key, value in settings.items():
        java_map.put(key, value)
    return java_map
