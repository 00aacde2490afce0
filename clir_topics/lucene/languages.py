"""Which Lucene analyzer reads which language."""

import re
import zipfile
from dataclasses import dataclass, replace
from functools import cache

from clir_topics.errors import InputError
from clir_topics.lucene.jvm import anserini_jar

# Classes under org.apache.lucene.analysis. Where Anserini's indexer knows a language, this is its choice.
LUCENE_ANALYZERS = {
    "ar": "ar.Arabic", "bg": "bg.Bulgarian", "bn": "bn.Bengali", "ca": "ca.Catalan", "ckb": "ckb.Sorani",
    "cs": "cz.Czech", "da": "da.Danish", "de": "de.German", "el": "el.Greek", "es": "es.Spanish",
    "et": "et.Estonian", "eu": "eu.Basque", "fa": "fa.Persian", "fi": "fi.Finnish", "fr": "fr.French",
    "ga": "ga.Irish", "gl": "gl.Galician", "hi": "hi.Hindi", "hu": "hu.Hungarian", "hy": "hy.Armenian",
    "id": "id.Indonesian", "it": "it.Italian", "ja": "ja.Japanese", "ko": "ko.Korean", "lt": "lt.Lithuanian",
    "lv": "lv.Latvian", "ne": "ne.Nepali", "nl": "nl.Dutch", "no": "no.Norwegian",
    "pl": "morfologik.Morfologik", "pt": "pt.Portuguese", "pt-br": "br.Brazilian", "ro": "ro.Romanian",
    "ru": "ru.Russian", "sr": "sr.Serbian", "sv": "sv.Swedish", "ta": "ta.Tamil", "te": "te.Telugu",
    "th": "th.Thai", "tr": "tr.Turkish", "uk": "uk.UkrainianMorfologik", "zh": "cjk.CJK",
}  # fmt: skip
# Anserini only splits these on white space. Text that is read here gets the plain analyzer, which matches more.
UNANALYZED = ("ha", "so", "sw", "yo")
LANGUAGES = tuple(sorted(["en", *LUCENE_ANALYZERS]))
# These analyzers make other terms in Lucene 10 than in 9, so a spec names the version too: "fa-lucene9".
_CHANGED = ("et", "fa", "ro", "sv")
_VERSIONED = re.compile(f"({'|'.join(_CHANGED)})-lucene(?:9|10)")
STEMMERS = ("porter", "krovetz", "none")


@dataclass(frozen=True)
class AnalyzerSpec:
    """A language and the way its text becomes terms.

    `analyzer` is the code of the language whose analyzer is used, by default `language` itself; or "plain",
    Unicode words in lower case; or "whitespace", for pretokenized text. As in Pyserini, `stemmer` belongs to
    the English analyzer, and so selects it. `stopwords` replaces the list of the English or plain analyzer.
    """

    language: str
    analyzer: str = ""
    stemmer: str | None = None
    stopwords: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        language = self.language.strip().lower()
        analyzer = self.analyzer.lower() or ("en" if self.stemmer else _own_analyzer(language))
        if analyzer in _CHANGED:
            analyzer += f"-lucene{running_lucene()}"
        if analyzer in UNANALYZED:
            analyzer = "plain"
        if analyzer not in (*LANGUAGES, "plain", "whitespace") and not _VERSIONED.fullmatch(analyzer):
            raise InputError(
                f"there is no analyzer for {analyzer!r}; the known languages are {' '.join(LANGUAGES)}, and "
                "--analyzer plain serves any other"
            )
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", language):
            raise InputError(f"{self.language!r} is not a language code; give one such as nl")
        if self.stemmer and (analyzer != "en" or self.stemmer not in STEMMERS):
            raise InputError(f"the stemmer is one of {', '.join(STEMMERS)}, and goes with --analyzer en only")
        if self.stopwords is not None and analyzer not in ("en", "plain"):
            raise InputError("stop words can be changed only with --analyzer en or --analyzer plain")
        # One spelling for each analyzer, so that equal specs mean equal terms.
        object.__setattr__(self, "language", language)
        object.__setattr__(self, "analyzer", analyzer)
        object.__setattr__(self, "stemmer", (self.stemmer or "porter") if analyzer == "en" else None)
        if self.stopwords is not None:
            object.__setattr__(self, "stopwords", tuple(sorted(set(self.stopwords))))

    def in_lucene(self, version: int) -> "AnalyzerSpec":
        """The analyzer of this name in that major version of Lucene."""
        versioned = _VERSIONED.fullmatch(self.analyzer)
        return replace(self, analyzer=f"{versioned[1]}-lucene{9 if version < 10 else 10}") if versioned else self

    @property
    def flags(self) -> str:
        """The command-line options that ask for this analyzer."""
        flags = [f"--language {self.language}"]
        if self.analyzer != self.language:
            flags.append("--pretokenized" if self.analyzer == "whitespace" else f"--analyzer {self.analyzer}")
        if self.stemmer not in (None, "porter"):
            flags.append(f"--stemmer {self.stemmer}")
        if self.stopwords is not None:
            flags.append("--stopwords FILE" if self.stopwords else "--keep-stopwords")
        return " ".join(flags)


def running_lucene() -> int:
    """9 under Pyserini 1, and 10 under Pyserini 2. This starts no JVM."""
    return 10 if "ro/RomanianNormalizer.class" in _analysis_classes() else 9


def has_korean_analyzer() -> bool:
    return "ko/KoreanAnalyzer.class" in _analysis_classes()


@cache
def _analysis_classes() -> set[str]:
    folder = "org/apache/lucene/analysis/"
    with zipfile.ZipFile(anserini_jar()) as jar:
        return {name.removeprefix(folder) for name in jar.namelist() if name.startswith(folder)}


def _own_analyzer(language: str) -> str:
    """Older releases of Anserini cut Korean into bigrams. A saved spec says which way it was cut."""
    return "zh" if language == "ko" and not has_korean_analyzer() else language
