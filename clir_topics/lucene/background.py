"""A head start for a command that will ask Java a few small things."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from clir_topics.lucene.delegate import delegating
from clir_topics.lucene.jvm import is_running
from clir_topics.resources import thread_count
from clir_topics.storage.guard import StrPath


def in_background(*indexes: StrPath) -> AbstractContextManager[None]:
    """Start Java in a second process, which analyzes and searches within this context, one call at a time."""
    if is_running() or thread_count() < 2:
        return nullcontext()
    return delegating(_load_classes, [Path(index).resolve() for index in indexes])


def _load_classes(indexes: Sequence[Path]) -> None:
    from clir_topics.lucene import Analyzer, LuceneIndex

    Analyzer("en").tokens("word")
    for index in indexes[:1]:
        LuceneIndex(index).text("")
