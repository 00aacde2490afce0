"""`RUN.json`, beside a run: all that made it, so that `--settings RUN.json` can make it again.

A file is recorded by its path from the sidecar's folder, and the digest of its content.
"""

import os
import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from clir_topics.downloads import is_address, local_path
from clir_topics.errors import InputError
from clir_topics.index import TopicIndex
from clir_topics.retrieval.collection import Collection
from clir_topics.retrieval.run_form import RunForm
from clir_topics.retrieval.settings import read_settings
from clir_topics.storage.digests import file_digest
from clir_topics.storage.guard import StrPath
from clir_topics.version import __version__

if TYPE_CHECKING:
    from clir_topics.retrieval.searcher import TopicSearcher

_FLAGS = {"dictionaries": "--dictionary", "topics": "--topics", "translated_topics": "--translated-topics"}


class File(msgspec.Struct):
    """`path` may be an address. One without a digest is a name, such as a data set's."""

    path: str
    digest: str | None = None


class Index(msgspec.Struct):
    name: str
    fingerprint: str
    path: str | None = None
    auxiliary: str | None = None


class Sidecar(msgspec.Struct):
    """What a run's sidecar says of its inputs. All is empty for a plain file of settings, or for none."""

    path: Any = None
    indexes: list[Index] = []
    topic_language: str | None = None
    exact: bool = False
    dictionaries: list[File | str] = []
    topics: File | str | None = None
    translated_topics: list[File] = []
    reranked: File | str | None = None
    fields: str | list[str] | None = None
    topic_source: str | None = None
    translation_source: str | None = None
    encoding: str | None = None
    hits: int | None = None
    run_tag: str | None = None
    form: RunForm = RunForm()

    @classmethod
    def read(cls, path: StrPath | None) -> "Sidecar":
        try:
            return cls() if path is None else msgspec.convert(read_settings(path) | {"path": path}, cls)
        except msgspec.ValidationError as error:
            raise InputError(f"this is no sidecar of a run ({error}); give the file as it was written", path) from None

    def collection(
        self, indexes: Sequence[StrPath | TopicIndex], topic_indexes: Sequence[StrPath], *languages: str | None
    ) -> Collection:
        """The indexes given, or else the recorded ones. One that is at a recorded path must be unchanged.

        `languages` are those of `open_index`.
        """
        if not indexes:
            indexes = [self._existing(own.path or own.name, "--index") for own in self.indexes]
            topic_indexes = [self._place(own.auxiliary) for own in self.indexes if own.auxiliary]
        collection = Collection(indexes, topic_indexes, *languages)
        recorded = {self._place(own.auxiliary).resolve(): own.fingerprint for own in self.indexes if own.auxiliary}
        for index in collection.indexes:
            if recorded.get(index.auxiliary.resolve(), index.fingerprint) != index.fingerprint:
                raise self._changed(index.path)
        return collection

    def files(self, name: str) -> list[StrPath]:
        """The recorded inputs of one kind, which must be there and unchanged."""
        recorded = getattr(self, name)
        paths: list[StrPath] = []
        for file in recorded if isinstance(recorded, list) else filter(None, [recorded]):
            if isinstance(file, File) and file.digest is None:
                paths.append(file.path)
                continue
            path = file if isinstance(file, str) else file.path
            paths.append(found := path if is_address(path) else self._existing(path, _FLAGS.get(name, "--run")))
            if isinstance(file, File) and file_digest(Path(local_path(found))) != file.digest:
                raise self._changed(found)
        return paths

    def has_topics(self, topics: StrPath) -> bool:
        """Whether the run was made from these topics, wherever they are now."""
        if not isinstance(self.topics, File):
            return self.topics == Path(topics).name
        given = recorded(topics, Path())
        return given["digest"] == self.topics.digest and bool(given["digest"] or given["path"] == self.topics.path)

    def _place(self, recorded: str) -> Path:
        return Path(os.path.normpath(Path(self.path).resolve().parent / recorded))

    def _existing(self, recorded: str, flag: str) -> Path:
        if not (path := self._place(recorded)).exists():
            raise InputError(f"the run was made with {path}, which is missing; give it as {flag}", self.path)
        return path

    def _changed(self, path: StrPath) -> InputError:
        remedy = 'restore it, or save this file\'s "settings" alone to use them on other inputs'
        return InputError(f"{path} has changed since the run was made; {remedy}", self.path)


def absolute(source: StrPath) -> StrPath:
    return Path(source).resolve() if os.path.exists(source) else source


def recorded(source: StrPath, folder: Path) -> dict[str, Any]:
    if is_address(source):
        return {"path": str(source), "digest": file_digest(Path(local_path(source)))}
    if not os.path.isfile(source):
        return {"path": str(source), "digest": None}
    return {"path": os.path.relpath(Path(source).resolve(), folder), "digest": file_digest(Path(source))}


def describe(searcher: "TopicSearcher", folder: Path) -> Mapping[str, Any]:
    """The searcher's part of a sidecar that will lie in `folder`."""
    indexes = [
        {
            "name": index.path.resolve().name,
            "language": index.language,
            "fingerprint": index.fingerprint,
            "path": os.path.relpath(index.path.resolve(), folder),
            "auxiliary": os.path.relpath(index.auxiliary.resolve(), folder),
        }
        for index in searcher.indexes
    ]
    packages = {name: version(name) for name in ("pyserini", "numpy", "numba")}
    return {
        "settings": searcher.settings.as_dict(),
        "exact": searcher.exact,
        "pruned": searcher.scorer.prunes,
        "topic_language": searcher.topic_language,
        "dictionaries": [recorded(path, folder) for path in searcher.dictionaries],
        "indexes": indexes,
        "model": searcher.model and {"digest": searcher.indexes[0].model_digest, **searcher.model.settings},
        "versions": {"clir-topics": __version__, "python": platform.python_version(), **packages},
    }
