"""A query as the user gives it, and as terms: read by its own language's analyzer and by each index's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from clir_topics.errors import InputError
from clir_topics.limits import MAX_QUERY_CHARACTERS
from clir_topics.lucene import Analyzer, Token
from clir_topics.normalization import normalize

Text: TypeAlias = str | Mapping[str, str]


@dataclass(frozen=True)
class Query:
    """A text, or a topic's fields by name with the title first, and any `translations` into the documents' language."""

    text: Text
    translations: Sequence[Text] = ()

    def __post_init__(self) -> None:
        if isinstance(self.translations, str | Mapping):
            object.__setattr__(self, "translations", [self.translations])
        for text in (self.text, *self.translations):
            if (length := sum(map(len, fields_of(text)))) > MAX_QUERY_CHARACTERS:
                raise InputError(f"a query has {length:,} characters; shorten it to {MAX_QUERY_CHARACTERS:,}")

    def __str__(self) -> str:
        return " ".join(fields_of(self.text))


QueryLike: TypeAlias = Text | Query


class QueryTerm(NamedTuple):
    """A token of the query language's analyzer.

    `word` is its spelling, `shared` holds the terms that the index's analyzer makes of the same characters, and
    `phrases` the dictionary entries that it is part of. A term that `is_translated` comes from a translation of the
    query, and so is in the documents' language. `context` holds its field's terms, if the model has use for them.
    In a script without spaces, `run` is the stretch of unknown letters that the term is two of.
    """

    term: str
    word: str
    shared: tuple[str, ...]
    phrases: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    is_translated: bool = False
    has_capital: bool = False
    is_acronym: bool = False
    run: str = ""


class Reading(NamedTuple):
    """A query as one index sees it: the terms of each field, and of each field of each translation."""

    fields: list[list[QueryTerm]]
    translations: list[list[list[QueryTerm]]]

    @property
    def terms(self) -> list[QueryTerm]:
        return [term for field in self.fields for term in field]


def as_query(query: QueryLike) -> Query:
    return query if isinstance(query, Query) else Query(query)


def fields_of(text: Text) -> list[str]:
    return [text] if isinstance(text, str) else list(text.values())


def read_terms(texts: Sequence[str], own: Analyzer, index: Analyzer) -> list[list[QueryTerm]]:
    """Each text's terms, in order."""
    tokens = own.tokens_of(texts)
    return list(map(_attach, texts, tokens, tokens if own is index else index.tokens_of(texts)))


def _attach(text: str, tokens: list[Token], others: list[Token]) -> list[QueryTerm]:
    """Match two readings by character offset, since analyzers cut hyphens, stop words and Chinese differently."""
    exact: dict[tuple[int, int], list[str]] = {}
    for other in others:
        exact.setdefault((other.start, other.end), []).append(other.term)
    terms = []
    for term, start, end in tokens:
        shared = exact.get((start, end)) or [other.term for other in others if other.start < end and start < other.end]
        word = normalize(text[start:end])
        capital, acronym = word[:1].isupper(), word[1:].isupper() and not text.isupper()
        terms.append(
            QueryTerm(term, word.lower(), tuple(dict.fromkeys(shared)), has_capital=capital, is_acronym=acronym)
        )
    return terms
