"""Collections."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson

from clir_topics.errors import InputError
from clir_topics.formats.records import Document
from clir_topics.formats.text import open_bytes
from clir_topics.storage.atomic import StrPath


def read_documents(
    sources: StrPath | Sequence[StrPath], *, language: str | None = None, encoding: str | None = None
) -> Iterator[Document]:
    seen = set()
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        for path in sorted(Path(source).iterdir()) if Path(source).is_dir() else [source]:
            with open_bytes(path) as stream:
                for record in map(orjson.loads, stream):
                    if record["id"] in seen:
                        raise InputError(f"the id {record['id']} occurs twice", path)
                    seen.add(record["id"])
                    yield Document(str(record["id"]), record["contents"], record.get("label"))
