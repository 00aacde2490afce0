"""A query's text as terms, read by its own language's analyzer and by each index's."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from clir_topics.errors import InputError
from clir_topics.limits import MAX_QUERY_CHARACTERS
from clir_topics.lucene import Analyzer, Token


class QueryTerm(NamedTuple):
    """A token of the query language's analyzer.

    `word` is its spelling, `shared` holds the terms that the index's analyzer makes of the same characters, and
    `phrases` the dictionary entries that it is part of.
    """

    term: str
    word: str
    shared: tuple[str, ...]
    phrases: tuple[tuple[str, ...], ...] = ()


Query = Counter[QueryTerm]


def clean(text: str) -> str:
    """`text` in the normal form that documents are read in."""
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(f"a query has {len(text):,} characters; shorten it to {MAX_QUERY_CHARACTERS:,}")
    return unicodedata.normalize("NFC", text)


def read_terms(texts: Sequence[str], own: Analyzer, index: Analyzer) -> list[list[QueryTerm]]:
    """Each text's terms, in order."""
    tokens = own.tokens_of(texts)
    others = tokens if own.spec == index.spec else index.tokens_of(texts)
    return list(map(_attach, texts, tokens, others))


def _attach(text: str, tokens: list[Token], others: list[Token]) -> list[QueryTerm]:
    """Match two readings by character offset, since analyzers cut hyphens, stop words and Chinese differently."""
    exact: dict[tuple[int, int], list[str]] = {}
    covering: dict[int, list[str]] = {}
    for other in others:
        exact.setdefault((other.start, other.end), []).append(other.term)
        for place in range(other.start, other.end):
            covering.setdefault(place, []).append(other.term)
    terms = []
    for term, start, end in tokens:
        shared = exact.get((start, end)) or [t for place in range(start, end) for t in covering.get(place, ())]
        terms.append(QueryTerm(term, text[start:end].lower(), tuple(dict.fromkeys(shared))))
    return terms
