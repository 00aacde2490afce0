"""Lucene's analyzers: text in, terms and their places in the text out."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress, count, pairwise
from operator import ne
from typing import Any, NamedTuple

import numpy as np

from clir_topics.lucene import loops
from clir_topics.lucene.chains import ANALYSIS, lucene_analyzer
from clir_topics.lucene.delegate import delegate
from clir_topics.lucene.fields import TEXT_FIELD
from clir_topics.lucene.jvm import java_calls
from clir_topics.lucene.languages import AnalyzerSpec
from clir_topics.normalization import normalize, original_spans

_TERM, _SPAN = f"{ANALYSIS}.tokenattributes.TermToBytesRefAttribute", f"{ANALYSIS}.tokenattributes.OffsetAttribute"
_SURROGATE = re.compile("[\ud800-\udfff]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Token(NamedTuple):
    """A term, and the characters `text[start:end]` that it came from."""

    term: str
    start: int
    end: int


class Columns(NamedTuple):
    """The tokens of many texts. Those of text `i` lie in `offsets[i]:offsets[i + 1]`."""

    terms: list[str]
    starts: list[int]
    ends: list[int]
    offsets: np.ndarray


class Analyzer:
    """The analyzer that a spec or a language code describes. Threads may share it.

    It normalises text first. Pyserini does not, nor did format 1, so their terms can hold "’" or a soft hyphen.
    To match such terms, give `knows`, which says whether a term exists: a word that exists as typed is left so.
    """

    def __init__(self, spec: AnalyzerSpec | str, knows: Callable[[str], object] | None = None) -> None:
        self.spec, self.knows = AnalyzerSpec(spec) if isinstance(spec, str) else spec, knows

    @property
    def java(self) -> Any:
        """The Lucene object, which Pyserini's `set_analyzer` accepts. It does not normalise."""
        with java_calls():
            return lucene_analyzer(self.spec)

    def tokens(self, text: str) -> list[Token]:
        return self.tokens_of([text])[0]

    def term_counts(self, text: str) -> Counter[str]:
        return Counter(self.columns([text]).terms)

    def tokens_of(self, texts: Sequence[str]) -> list[list[Token]]:
        return _by_text(self.columns(texts))

    def columns(self, texts: Sequence[str]) -> Columns:
        """Starts and ends count the characters of `texts` as given."""
        return _analyze(self.spec, texts, self.normalized(texts))

    def as_lines(self, texts: Sequence[str]) -> tuple[str, Columns]:
        """Many short texts as the lines of one, normalised, and their tokens, placed in that. It is much faster."""
        normal = normalize("\n".join(texts)).split("\n")
        normal = self._as_known(texts, normal) if len(normal) == len(texts) else self.normalized(texts)
        lines = ["\n".join(normal)] if texts else []
        columns = _analyze(self.spec, lines, lines)
        line_ends = np.cumsum(np.fromiter(map(len, normal), np.int64, len(normal)) + 1)
        return "".join(lines), columns._replace(offsets=np.searchsorted(columns.starts, np.append(0, line_ends)))

    def normalized(self, texts: Sequence[str]) -> list[str]:
        """`texts` as Lucene gets them."""
        return self._as_known(texts, list(map(normalize, texts)))

    def _as_known(self, texts: Sequence[str], normal: list[str]) -> list[str]:
        """`normal`, with the words that exist as `texts` have them put back."""
        if self.knows is None:
            return normal
        changed = list(compress(count(), map(ne, texts, normal)))
        typed = [unicodedata.normalize("NFC", texts[i]) for i in changed]
        for i, text, tokens in zip(changed, typed, _by_text(_analyze(self.spec, typed, typed)), strict=True):
            normal[i], done = "", 0
            for term, start, end in tokens:
                if term != normalize(term) and self.knows(term):
                    normal[i] += normalize(text[done:start]) + text[max(start, done) : end]
                    done = end
            normal[i] += normalize(text[done:])
        return normal


def _by_text(columns: Columns) -> list[list[Token]]:
    tokens = list(map(Token, columns.terms, columns.starts, columns.ends))
    return [tokens[first:last] for first, last in pairwise(columns.offsets.tolist())]


def _analyze(spec: AnalyzerSpec, texts: Sequence[str], normal: list[str]) -> Columns:
    """The tokens of `normal`, placed in `texts`."""
    terms, numbers = delegate(_read_tokens, spec, list(map(well_formed, normal))) if texts else ([], np.empty(0, int))
    closing = np.flatnonzero(numbers < 0)
    offsets = np.concatenate([[0], (closing - np.arange(len(closing))) // 2])
    spans = numbers[numbers >= 0].reshape(-1, 2)
    for i, (text, read) in enumerate(zip(texts, normal, strict=True)):
        if text.isascii():
            continue
        own = slice(offsets[i], offsets[i + 1])
        if _ASTRAL.search(read):  # Java counts each of these as two characters
            second_halves = [found.start() + n + 1 for n, found in enumerate(_ASTRAL.finditer(read))]
            spans[own] -= np.searchsorted(second_halves, spans[own])
        if read != text:
            spans[own] = original_spans(text, read, spans[own])
    return Columns(terms, spans[:, 0].tolist(), spans[:, 1].tolist(), offsets)


def _read_tokens(spec: AnalyzerSpec, texts: list[str]) -> tuple[list[str], np.ndarray]:
    with java_calls(), loops.borrowed(_TokenLoop) as loop:
        return loop.run(lucene_analyzer(spec), texts)


def well_formed(text: str) -> str:
    """`text` without half surrogate pairs, which JSON can hold but which cannot cross to Java."""
    try:
        text.encode("utf-16")
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


class _TokenLoop:
    """Collects each token's term, start and end, and a -1 after each text."""

    def __init__(self) -> None:
        self._analyzer, self._texts = loops.Variable(f"{ANALYSIS}.Analyzer"), loops.Variable("java.util.Iterator")
        self._terms, self._numbers = loops.Strings(), loops.Integers()
        self._loop = loops.for_each(self._texts, loops.STRING, self._analyze)

    def run(self, analyzer: Any, texts: list[str]) -> tuple[list[str], np.ndarray]:
        self._analyzer.set(analyzer)
        self._texts.set(loops.java_iterator(texts))
        return loops.run(self._loop, self._terms, self._numbers)

    def _analyze(self, text: loops.Expression) -> loops.Expression:
        stream, term, span = map(loops.Variable, (f"{ANALYSIS}.TokenStream", _TERM, _SPAN))
        return loops.in_turn(
            stream.assign(self._analyzer.tokenStream(TEXT_FIELD, text)),
            term.assign(stream.getAttribute(loops.class_literal(_TERM))),
            span.assign(stream.getAttribute(loops.class_literal(_SPAN))),
            stream.reset(),
            loops.repeat_while(
                stream.incrementToken(),
                self._terms.append(term.getBytesRef()),
                self._numbers.append(span.startOffset()),
                self._numbers.append(span.endOffset()),
            ),
            stream.end(),
            stream.close(),
            self._numbers.append(-1),
        )
