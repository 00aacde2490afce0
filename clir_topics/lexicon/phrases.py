"""Many short texts, such as a dictionary's words, as their terms."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from clir_topics.lucene import Analyzer
from clir_topics.normalization import normalize

_BATCH = 100_000


def phrases_of(texts: Sequence[str], analyzer: Analyzer) -> list[str]:
    """Each text's terms, joined by spaces."""
    batches = (_as_lines(texts[start : start + _BATCH], analyzer) for start in range(0, len(texts), _BATCH))
    return [phrase for batch in batches for phrase in batch]


def _as_lines(texts: Sequence[str], analyzer: Analyzer) -> list[str]:
    """Lucene reads one long text much faster than many short ones. The few that normalising changes go singly."""
    lines, whole, odd = list(texts), "\n".join(texts), []
    if normalize(whole) != whole or whole.count("\n") >= len(texts):
        odd = [number for number, text in enumerate(texts) if "\n" in text or normalize(text) != text]
        for number in odd:
            lines[number] = ""
    terms, starts, _, _ = analyzer.columns(["\n".join(lines)])
    ends = np.cumsum(np.fromiter(map(len, lines), np.int64, len(lines)) + 1)
    phrases = _joined(terms, np.searchsorted(starts, np.concatenate([[0], ends])))
    terms, _, _, offsets = analyzer.columns([texts[number] for number in odd])
    for number, phrase in zip(odd, _joined(terms, offsets), strict=True):
        phrases[number] = phrase
    return phrases


def _joined(terms: list[str], offsets: np.ndarray) -> list[str]:
    return [terms[a] if b == a + 1 else " ".join(terms[a:b]) for a, b in pairwise(offsets.tolist())]
