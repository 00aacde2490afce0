"""The files of a folder or a tar archive, as streams. Nothing is ever unpacked to disk."""

import io
import logging
import os
import re
import tarfile
from collections.abc import Generator, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from clir_topics.errors import InputError
from clir_topics.formats.streams import DAMAGE, Meter, damaged, decompressed, metered, open_bytes, unreadable
from clir_topics.formats.text import quoted
from clir_topics.storage.atomic import StrPath

log = logging.getLogger(__name__)

_HIDDEN = re.compile(r"\..*|.*~|__MACOSX|Thumbs\.db|desktop\.ini")


class Member(NamedTuple):
    name: str  # for messages
    relative_path: str | None  # within the folder or archive; None for a file that the user named
    stream: io.BufferedReader


def members(source: StrPath) -> Generator[Member, None, None]:
    """Each file under `source`, or `source` itself. A stream is valid until the next is asked for."""
    in_folder = Path(source).is_dir()
    for path in _walk(Path(source), ()) if in_folder else [Path(source)]:
        packed = Meter()
        with open_bytes(path, packed) as stream:
            if stream.peek()[257:263] in (b"ustar\0", b"ustar ") and b"\0" in stream.peek()[:257]:
                yield from _archive_members(stream, str(path), packed)
            else:
                yield Member(str(path), _plain(path.relative_to(source).as_posix()) if in_folder else None, stream)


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


def _archive_members(stream: io.BufferedReader, name: str, packed: Meter) -> Iterator[Member]:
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
                    inner = f"{name}, file {quoted(path)}"
                    content = metered(archive.extractfile(entry), inner, stored)
                    yield Member(inner, _plain(str(path)), decompressed(content, inner, expanded))
            # tarfile takes a broken header for the end. A whole archive ends in zeros and gzip's checksum.
            rest = iter(lambda: archive.fileobj.read(tarfile.RECORDSIZE), b"")
            if any(block.strip(b"\0") for block in rest) or whole.count < archive.offset + tarfile.BLOCKSIZE:
                raise tarfile.ReadError("a file's header is broken")
    except InputError:
        raise
    except (*DAMAGE, ValueError, RecursionError) as error:
        raise damaged(name, error) from None


def _plain(relative_path: str) -> str:
    """A path as an id: the same whether the file is compressed or not, and valid Unicode."""
    return re.sub(r"\.(gz|bz2|xz)$", "", os.fsencode(relative_path).decode(errors="backslashreplace"))
