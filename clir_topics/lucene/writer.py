"""Writes a Lucene index in Pyserini's layout, with positions, and with the text stored as it was given."""

import errno
from collections import deque
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from clir_topics.lucene import loops
from clir_topics.lucene.analyzer import Analyzer, well_formed
from clir_topics.lucene.fields import ANALYZER_KEY, ID_FIELD, NOTE_KEY, TEXT_FIELD
from clir_topics.lucene.jvm import java_calls, java_class, java_path
from clir_topics.normalization import normalize

_BUFFER_MEGABYTES = 256
# More would only wait for the one thread that reads the collection.
_MAX_THREADS = 8


class LuceneWriter:
    """Adds documents on Java's threads, after those of the folder's last commit if it has one.

    What was added since the last `commit` is dropped on `close`. `note` is what that commit was given.
    """

    def __init__(self, path: Path, analyzer: Analyzer, threads: int) -> None:
        threads = min(threads, _MAX_THREADS)
        self._path, self._threads, self._analyzer = path, threads, analyzer.spec.analyzer
        with self._writing():
            folder = java_class("org.apache.lucene.store.NIOFSDirectory")(java_path(path))
            self._writer = _index_class("IndexWriter")(folder, _settings(analyzer))
            notes = {entry.getKey(): entry.getValue() for entry in self._writer.getLiveCommitData()}
            self.note: str | None = notes.get(NOTE_KEY)
            self._pool = java_class("java.util.concurrent.Executors").newFixedThreadPool(threads)
            writer = loops.constant(self._writer, "org.apache.lucene.index.IndexWriter")
            self._flush = loops.as_task(writer.flushNextBuffer())
            # One more than the threads, so that a batch is waiting whenever a thread falls idle.
            self._adders = deque(_Adder(writer) for _ in range(threads + 1))

    def add(self, ids: Sequence[str], texts: Sequence[str]) -> None:
        """Queue a batch, once the oldest one is done."""
        with self._writing():
            self._adders.rotate()
            self._adders[0].start(self._pool, ids, texts)

    def commit(self, note: str) -> None:
        """Make all that was added durable, together with `note`."""
        with self._writing():
            for adder in self._adders:
                adder.wait()
            # A commit alone would write the threads' buffers one after another.
            for flush in [self._pool.submit(self._flush, None) for _ in range(self._threads)]:
                flush.get()
            notes = java_class("java.util.HashMap")()
            notes.put(NOTE_KEY, note)
            notes.put(ANALYZER_KEY, self._analyzer)
            self._writer.setLiveCommitData(notes.entrySet())
            self._writer.commit()

    def close(self) -> None:
        with self._writing():
            self._pool.close()
            self._writer.rollback()

    def _writing(self) -> AbstractContextManager[None]:
        return java_calls(lambda cause: OSError(errno.EIO, cause, str(self._path)))


class _Adder:
    """A task that fills one reused Lucene document with each id and text of a batch, and adds it."""

    def __init__(self, writer: loops.Expression) -> None:
        store, document = _document_class("Field$Store"), _document_class("Document")()

        def field(kind: str, *arguments: Any) -> loops.Expression:
            made = _document_class(kind)(*arguments)
            document.add(made)
            return loops.constant(made, "org.apache.lucene.document.Field")

        id_bytes = java_class("org.apache.lucene.util.BytesRefBuilder")()
        id_field = field("StringField", ID_FIELD, "", store.YES)
        field("BinaryDocValuesField", ID_FIELD, id_bytes.get())
        indexed, stored = field("TextField", TEXT_FIELD, "", store.NO), field("StoredField", TEXT_FIELD, "")
        # Each document's id, stored text and indexed text in turn.
        strings = self._strings = loops.Variable("java.util.Iterator")
        text = loops.Variable(loops.STRING)
        normal = loops.static("java.util.Objects", "toString", strings.next(), text)
        loop = loops.for_each(
            strings,
            loops.STRING,
            lambda docid: loops.in_turn(
                id_field.setStringValue(docid),
                loops.constant(id_bytes, "org.apache.lucene.util.BytesRefBuilder").copyChars(docid),
                stored.setStringValue(text.assign(strings.next())),
                indexed.setStringValue(normal),
                writer.addDocument(loops.constant(document, "java.lang.Iterable")),
            ),
        )
        self._task = loops.as_task(loop)
        self._running: Any = None

    def start(self, pool: Any, ids: Sequence[str], texts: Sequence[str]) -> None:
        strings = loops.java_iterator([s for pair in zip(ids, texts, strict=True) for s in _strings_of(*pair)])
        self.wait()
        self._strings.set(strings)
        self._running = pool.submit(self._task, None)

    def wait(self) -> None:
        if self._running is not None:
            self._running.get()


def _strings_of(docid: str, text: str) -> tuple[str, str, str | None]:
    """The indexed text is None if it equals the stored one, so that most texts cross to Java once."""
    stored = well_formed(text)
    indexed = normalize(stored)
    return docid, stored, None if indexed == stored else indexed


def _settings(analyzer: Analyzer) -> Any:
    settings = _index_class("IndexWriterConfig")(analyzer.java)
    heap_megabytes = java_class("java.lang.Runtime").getRuntime().maxMemory() / 2**20
    settings.setRAMBufferSizeMB(float(min(_BUFFER_MEGABYTES, heap_megabytes / 4)))
    settings.setUseCompoundFile(False)
    # Merging on the adding threads keeps to the thread count, and reports a full disk to the caller.
    settings.setMergeScheduler(_index_class("SerialMergeScheduler")())
    policy = _index_class("TieredMergePolicy")()
    policy.setSegmentsPerTier(30.0)
    policy.setNoCFSRatio(0.0)
    settings.setMergePolicy(policy)
    return settings


def _index_class(name: str) -> Any:
    return java_class(f"org.apache.lucene.index.{name}")


def _document_class(name: str) -> Any:
    return java_class(f"org.apache.lucene.document.{name}")
