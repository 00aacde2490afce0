"""The passage of a hit that best shows why it was found."""

import numpy as np

from clir_topics.lexicon import Weights
from clir_topics.lucene import Analyzer
from clir_topics.retrieval.searcher import TopicSearcher

_WIDTH = 160
_SEARCHED_CHARACTERS = 20_000


def snippet(searcher: TopicSearcher, query: str, docid: str) -> str:
    """One printable line. It is empty if the index stores no text."""
    text = (searcher.text(docid) or "")[:_SEARCHED_CHARACTERS]
    text = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    start = _best_start(searcher, query, docid, text) if len(text) > _WIDTH else 0
    end = start + _WIDTH
    if end < len(text) and (space := text.rfind(" ", end - 20, end)) > 0:
        end = space
    return ("… " if start else "") + text[start:end] + (" …" if end < len(text) else "")


def _best_start(searcher: TopicSearcher, query: str, docid: str, text: str) -> int:
    number, _ = searcher.locate(docid)
    index = searcher.indexes[number]
    analyzer = Analyzer(index.analyzer)
    if searcher.settings.is_lucene:
        wanted = {token.term: 1.0 for token in analyzer.tokens(query)}
    else:
        mixture = searcher.mixtures[number]
        words = Weights.total(mixture.evidence(term).words.top(5) for term in searcher.read([query])[0][number])
        wanted = {index.terms[term]: weight for term, weight in zip(*words, strict=True)}
    matches = [token for token in analyzer.tokens(text) if token.term in wanted]
    starts = [0, *(token.start for token in matches)]
    worth = [
        sum(wanted[term] for term in {token.term for token in matches if start <= token.start < start + _WIDTH - 20})
        for start in starts
    ]
    return starts[np.argmax(worth)]
