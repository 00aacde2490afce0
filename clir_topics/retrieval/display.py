"""Hits as lines for a person to read: rank, snippet and, if asked, the parts of the score."""

import math
from collections.abc import Iterator, Sequence

from clir_topics.retrieval.coverage import check_queries
from clir_topics.retrieval.query import Query
from clir_topics.retrieval.scorers.base import TermExplanation
from clir_topics.retrieval.searcher import Explanation, TopicSearcher
from clir_topics.retrieval.snippets import snippets


def explain_query(
    searcher: TopicSearcher, text: str, docids: Sequence[str], hits: int, with_parts: bool
) -> tuple[Query, list[Explanation]]:
    """The given documents, or else the first `hits`."""
    check_queries(searcher, [query := Query(text)], searcher.read([query]))
    if docids:
        return query, searcher.explanations(query, docids)
    found = searcher.search(query, hits)
    if with_parts:
        return query, searcher.explanations(query, [hit.docid for hit in found], hits)
    return query, [Explanation(docid, rank, score, []) for rank, (docid, score) in enumerate(found, 1)]


def describe_hits(
    searcher: TopicSearcher, query: Query, hits: Sequence[Explanation], with_parts: bool
) -> Iterator[str]:
    for hit, passage in zip(hits, snippets(searcher, query, [hit.docid for hit in hits]), strict=True):
        yield f"{hit.rank or '-':>3}. {hit.docid}  ({hit.score:.3f})"
        if passage:
            yield f"     {passage}"
        yield from map(_describe, hit.parts if with_parts else ())


def _describe(part: TermExplanation) -> str:
    lines = [f"     {part.score:+8.3f}  {part.word}"]
    if not math.isnan(part.probability):
        shares = ", ".join(f"{name} {share:.0%}" for name, share in part.shares.items() if share >= 0.005)
        lines[0] += f"  P={part.probability:.2g}: {shares}"
    if part.translations:
        lines.append("matches " + ", ".join(f"{word} {weight:.2g}" for word, weight in part.translations))
    lines += [f"topic {topic}: {' '.join(words)}" for topic, words in part.topics]
    return f"\n{'':17}".join(lines)
