"""The passage of a hit that best shows why it was found."""

from collections.abc import Mapping, Sequence

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.lucene import Token
from clir_topics.retrieval.query import QueryLike
from clir_topics.retrieval.searcher import TopicSearcher

_WIDTH = 160
_SEARCHED_CHARACTERS = 20_000


def snippets(searcher: TopicSearcher, query: QueryLike, docids: Sequence[str]) -> list[str]:
    """One printable line for each document. It is empty if the index stores no text."""
    read, wanted = searcher.read([query])[0], []
    for number, index in enumerate(searcher.indexes):
        evidence = searcher.scorer.evidence(read, number)
        words = Weights.total(Weights.total(own.sources.values()).top(5) for own in evidence)
        wanted.append(dict(zip(index.vocabulary.take(words.ids), words.values.tolist(), strict=True)))
    lines = []
    for docid in docids:
        number, _ = searcher.collection.locate(docid)
        text = (searcher.text(docid) or "")[:_SEARCHED_CHARACTERS]
        text = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
        start = _best_start(searcher.indexes[number].reader.tokens(text), wanted[number]) if len(text) > _WIDTH else 0
        end = start + _WIDTH
        if end < len(text) and (space := text.rfind(" ", end - 20, end)) > 0:
            end = space
        lines.append(("… " if start else "") + text[start:end] + (" …" if end < len(text) else ""))
    return lines


def _best_start(tokens: list[Token], wanted: Mapping[str, float]) -> int:
    matches = [token for token in tokens if token.term in wanted]
    starts = [0, *(token.start for token in matches)]
    worth = [
        sum(wanted[term] for term in {token.term for token in matches if start <= token.start < start + _WIDTH - 20})
        for start in starts
    ]
    return starts[np.argmax(worth)]
