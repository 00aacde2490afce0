"""The files of a folder or an archive, as streams. Nothing is ever unpacked to disk."""

import io
import logging
import os
import re
import tarfile
import zipfile
from collections.abc import Generator, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from clir_topics.downloads import local_path
from clir_topics.errors import InputError
from clir_topics.formats.streams import DAMAGE, Meter, damaged, decompressed, metered, open_bytes, unreadable
from clir_topics.formats.text import quoted
from clir_topics.storage.guard import StrPath

log = logging.getLogger(__name__)

_HIDDEN = re.compile(r"\..*|.*~|__MACOSX|Thumbs\.db|desktop\.ini")
_OFFICE = (".xlsx", ".docx", ".ods", ".odt")  # zip files too


class Member(NamedTuple):
    name: str  # for messages
    relative_path: str | None  # within the folder or archive; None for a file that the user named
    stream: io.BufferedReader


def members(source: StrPath) -> Generator[Member, None, None]:
    """Each file under `source`, or `source` itself. A stream is valid until the next is asked for."""
    in_folder = Path(source).is_dir()
    for path in _walk(Path(source), ()) if in_folder else [source]:
        packed = Meter()
        with open_bytes(path, packed) as stream:
            if stream.peek()[257:263] in (b"ustar\0", b"ustar ") and b"\0" in stream.peek()[:257]:
                yield from _tar_members(stream, str(path), packed)
            elif stream.peek().startswith(b"PK\3\4") and not str(path).lower().endswith(_OFFICE):
                yield from _zip_members(path)
            else:
                relative_path = _plain(Path(path).relative_to(source).as_posix()) if in_folder else None
                yield Member(str(path), relative_path, stream)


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


def _tar_members(stream: io.BufferedReader, name: str, packed: Meter) -> Iterator[Member]:
    whole, stored, expanded = Meter(), Meter(packed), Meter(packed)
    stream = metered(stream, name, whole)
    try:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for entry in archive:
                path = PurePosixPath(entry.name)
                if path.is_absolute() or ".." in path.parts:
                    raise InputError(f"the path {quoted(entry.name)} leaves the archive; pack it anew", name)
                if entry.islnk():
                    raise InputError(f"{quoted(entry.name)} is a hard link; unpack the archive first", name)
                if entry.issym():
                    log.warning("%s: the link %s is not followed", name, quoted(entry.name))
                if entry.isfile() and not any(map(_HIDDEN.fullmatch, path.parts)):
                    yield _member(archive.extractfile(entry), name, str(path), stored, expanded)
            # tarfile takes a broken header for the end. A whole archive ends in zeros and gzip's checksum.
            rest = iter(lambda: archive.fileobj.read(tarfile.RECORDSIZE), b"")
            if any(block.strip(b"\0") for block in rest) or whole.count < archive.offset + tarfile.BLOCKSIZE:
                raise tarfile.ReadError("a file's header is broken")
    except InputError:
        raise
    except (*DAMAGE, ValueError, RecursionError) as error:
        raise damaged(name, error) from None


def _zip_members(path: StrPath) -> Iterator[Member]:
    packed = Meter(count=os.path.getsize(local_path(path)))
    stored, expanded = Meter(packed), Meter(packed)
    try:
        with zipfile.ZipFile(local_path(path)) as archive:
            for entry in archive.infolist():
                if entry.file_size and not any(map(_HIDDEN.fullmatch, entry.filename.split("/"))):
                    yield _member(archive.open(entry), str(path), entry.filename, stored, expanded)
    except InputError:
        raise
    except (*DAMAGE, ValueError, RuntimeError) as error:  # the last for a password or an unknown compression
        raise damaged(str(path), error) from None


def _member(stream: object, archive: str, path: str, stored: Meter, expanded: Meter) -> Member:
    name = f"{archive}, file {quoted(path)}"
    return Member(name, _plain(path), decompressed(metered(stream, name, stored), name, expanded))


def _plain(relative_path: str) -> str:
    """A path as an id: the same whether the file is compressed or not, and valid Unicode."""
    return re.sub(r"\.(gz|bz2|xz)$", "", os.fsencode(relative_path).decode(errors="backslashreplace"))
