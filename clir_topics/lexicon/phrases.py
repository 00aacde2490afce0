"""Many short texts, such as a dictionary's words, as their terms."""

from collections.abc import Sequence
from itertools import pairwise

from clir_topics.lucene import Analyzer

_BATCH = 100_000


def phrases_of(texts: Sequence[str], analyzer: Analyzer) -> list[str]:
    """Each text's terms, joined by spaces."""
    phrases = []
    for start in range(0, len(texts), _BATCH):
        _, (terms, _, _, offsets) = analyzer.as_lines(texts[start : start + _BATCH])
        phrases += [terms[a] if b == a + 1 else " ".join(terms[a:b]) for a, b in pairwise(offsets.tolist())]
    return phrases
