"""The files of a folder or an archive, as streams. Nothing is ever unpacked to disk."""

import io
import logging
import os
import re
import tarfile
import zipfile
from collections.abc import Generator, Iterator
from pathlib import Path, PurePosixPath

from clir_topics.downloads import local_path
from clir_topics.errors import InputError
from clir_topics.formats.streams import Meter, decompressed, metered, open_bytes, reporting_damage, unreadable
from clir_topics.formats.text import quoted
from clir_topics.storage.guard import StrPath

log = logging.getLogger(__name__)

_HIDDEN = re.compile(r"\..*|.*~|__MACOSX|Thumbs\.db|desktop\.ini")
_OFFICE = (".xlsx", ".docx", ".ods", ".odt")  # zip files too


def members(source: StrPath) -> Generator[tuple[str, str | None, io.BufferedReader], None, None]:
    """Each file's name for messages, its path within `source`, and a stream that lasts until the next is asked for.

    The path is None if `source` is itself the file.
    """
    in_folder = Path(source).is_dir()
    for path in _walk(Path(source), ()) if in_folder else [source]:
        packed = Meter()
        with open_bytes(path, packed) as stream, reporting_damage(str(path)):
            if stream.peek()[257:263] in (b"ustar\0", b"ustar ") and b"\0" in stream.peek()[:257]:
                entries = _tar_entries(stream, str(path))
            elif stream.peek().startswith(b"PK\3\4") and not str(path).lower().endswith(_OFFICE):
                entries, packed.count = _zip_entries(path), os.path.getsize(local_path(path))
            else:
                yield str(path), _plain(Path(path).relative_to(source).as_posix()) if in_folder else None, stream
                continue
            stored, expanded = Meter(packed), Meter(packed)
            for inner, content in entries:
                if not any(map(_HIDDEN.fullmatch, inner.split("/"))):
                    name = f"{path}, file {quoted(inner)}"
                    yield name, _plain(inner), decompressed(metered(content, name, stored), name, expanded)


def _walk(folder: Path, ancestors: tuple[Path, ...]) -> Iterator[Path]:
    if folder.resolve() in ancestors:  # a link that loops
        return
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise unreadable(error) from None
    for path in paths:
        if _HIDDEN.fullmatch(path.name) or path.is_fifo():
            continue
        yield from _walk(path, (*ancestors, folder.resolve())) if path.is_dir() else [path]


def _tar_entries(stream: io.BufferedReader, name: str) -> Iterator[tuple[str, object]]:
    with tarfile.open(fileobj=metered(stream, name, whole := Meter()), mode="r|") as archive:
        for entry in archive:
            path = PurePosixPath(entry.name)
            if path.is_absolute() or ".." in path.parts:
                raise InputError(f"the path {quoted(entry.name)} leaves the archive; pack it anew", name)
            if entry.islnk():
                raise InputError(f"{quoted(entry.name)} is a hard link; unpack the archive first", name)
            if entry.issym():
                log.warning("%s: the link %s is not followed", name, quoted(entry.name))
            if entry.isfile():
                yield str(path), archive.extractfile(entry)
        # tarfile takes a broken header for the end. A whole archive ends in zeros and gzip's checksum.
        rest = iter(lambda: archive.fileobj.read(tarfile.RECORDSIZE), b"")
        if any(block.strip(b"\0") for block in rest) or whole.count < archive.offset + tarfile.BLOCKSIZE:
            raise tarfile.ReadError("a file's header is broken")


def _zip_entries(path: StrPath) -> Iterator[tuple[str, object]]:
    with zipfile.ZipFile(local_path(path)) as archive:
        yield from ((entry.filename, archive.open(entry)) for entry in archive.infolist() if entry.file_size)


def _plain(relative_path: str) -> str:
    """A path as an id: the same whether the file is compressed or not, and valid Unicode."""
    return re.sub(r"\.(gz|bz2|xz)$", "", os.fsencode(relative_path).decode(errors="backslashreplace"))
