"""Feeds a collection to Lucene, committing now and then so that a stopped build loses little."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

import xxhash

from clir_topics.errors import InputError
from clir_topics.formats import Document
from clir_topics.index.workspace import Workspace
from clir_topics.lucene import Analyzer, LuceneWriter
from clir_topics.lucene.batches import batches
from clir_topics.progress import progress_bar
from clir_topics.storage.guard import StrPath

COMMIT_SECONDS = 20.0

_BATCH_CHARACTERS = 500_000
_RUN_FIELD = re.compile(r"\S+")


def check_docid(docid: str) -> None:
    if not _RUN_FIELD.fullmatch(docid):
        raise InputError(f"the id {docid[:200]!r} cannot go in a run, where white space ends an id; rename it")


def input_sizes(sources: Sequence[StrPath]) -> list[int]:
    """The bytes in each file or folder: a cheap sign of change in input that has not been read yet."""
    return [
        sum(file.stat().st_size for file in (Path(source), *Path(source).rglob("*")) if os.path.isfile(file))
        for source in sources
    ]


def index_collection(
    documents: Iterable[Document], folder: Path, analyzer: Analyzer, workspace: Workspace, threads: int
) -> None:
    """Complete the Lucene index in `folder`. Each commit notes the count and digest of what it holds."""
    tally = _Tally()
    unread = tally.counted(documents)
    with closing(LuceneWriter(folder, analyzer, threads)) as writer, progress_bar("Indexing", "documents") as bar:
        if committed := writer.note:
            for _ in islice(unread, int(committed.split()[0])):
                bar.update()
            if str(tally) != committed:
                raise workspace.refusal("input")
        due = workspace.seconds + COMMIT_SECONDS
        for batch in batches(unread, lambda document: len(document.id) + len(document.text), _BATCH_CHARACTERS):
            writer.add([document.id for document in batch], [document.text for document in batch])
            bar.update(len(batch))
            if workspace.seconds >= due:
                writer.commit(str(tally))
                workspace.record()
                # Each commit leaves new segments, so they grow rarer: up to five minutes apart.
                due = workspace.seconds + min(max(COMMIT_SECONDS, workspace.seconds / 2), 15 * COMMIT_SECONDS)
        if not tally.count:
            raise InputError("the input holds no documents; check its path and format")
        writer.commit(str(tally))
        workspace.record()


class _Tally:
    """The number and digest of the documents read so far."""

    def __init__(self) -> None:
        self.count, self._digest = 0, xxhash.xxh3_128()

    def counted(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            check_docid(document.id)
            self.count += 1
            self._digest.update(f"{document.id} {len(document.text)} {document.text}".encode(errors="replace"))
            yield document

    def __str__(self) -> str:
        return f"{self.count} {self._digest.hexdigest()}"
