"""A head start for a command that will ask Java a few small things."""

from collections.abc import Sequence
from pathlib import Path

from clir_topics.lucene.delegate import delegate_ahead
from clir_topics.storage.guard import StrPath


def start_in_background(*indexes: StrPath) -> None:
    """Start Java in a second process, which analyzes and searches from now on, one call at a time."""
    delegate_ahead(_load_classes, [Path(index).resolve() for index in indexes])


def _load_classes(indexes: Sequence[Path]) -> None:
    from clir_topics.lucene import Analyzer, LuceneIndex

    Analyzer("en").tokens("word")
    for index in indexes[:1]:
        LuceneIndex(index).text("")
