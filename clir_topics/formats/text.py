"""The one place where bytes become text."""

import codecs
import io
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from clir_topics.errors import InputError
from clir_topics.formats.languages import WINDOWS_1252_LANGUAGES, language_code
from clir_topics.formats.streams import Meter, open_bytes
from clir_topics.limits import MAX_BROKEN_CHARACTERS, MAX_DOCUMENT_CHARACTERS, MAX_LINE_CHARACTERS
from clir_topics.storage.guard import StrPath

log = logging.getLogger(__name__)

_BLOCK_CHARACTERS = 2**16
_NOT_TEXT = re.compile(r"PK\x03\x04|PAR1|%PDF-|\{\\rtf|[^\0]{0,1024}\0")
_BROKEN = "\ufffe"  # no character, unlike the U+FFFD that sound files hold too


def _mark(error: Any) -> tuple[str, int]:
    return _BROKEN, error.end


def _read_as_latin_1(error: Any) -> tuple[str, int]:
    """For a file whose start is ASCII, and so does not show its codec."""
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("clir_topics.mark", _mark)
codecs.register_error("clir_topics.latin", _read_as_latin_1)


class TextFile:
    """A stream of text in `languages`, read once, in one codec. Readers tell its format by its `head`.

    A broken character is refused, unless the file `is_bulk`: among millions of words, one is of no account.
    """

    def __init__(
        self, stream: io.BufferedReader, name: str, languages: Sequence[str], encoding: str | None, is_bulk: bool
    ) -> None:
        start = stream.peek()
        self.name, self._is_bulk, self._noted = name, is_bulk, False
        foreign = [code for code in languages if language_code(code) not in WINDOWS_1252_LANGUAGES]
        errors = "clir_topics.latin" if start.isascii() and not (foreign or encoding) else "clir_topics.mark"
        only_returns = b"\r" in start[:-3] and b"\n" not in start
        self._text = io.TextIOWrapper(stream, _codec(start, encoding), errors, None if only_returns else "\n")
        self._is_forced = bool(encoding and codecs.lookup(encoding).name == "utf-8")
        self.head = self._text.read(_BLOCK_CHARACTERS).removeprefix("\ufeff")
        if _NOT_TEXT.match(self.head):
            raise self.error("this is binary, or has NUL bytes; save it as text, or give its --encoding")
        if self._text.encoding == "cp1252" and foreign and not encoding:
            raise self.error(f"this is not UTF-8, and Latin-1 cannot spell '{foreign[0]}'; give its --encoding")

    @property
    def suffix(self) -> str:
        """Such as `csv`, for `a.CSV.gz` too."""
        return re.sub(r"(\.gz|\.bz2|\.xz)?'?$", "", self.name.lower()).rpartition(".")[2]

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(message, self.name, line)

    def note(self, message: str, line: int | None = None, level: int = logging.WARNING) -> None:
        log.log(level, "%s", self.error(message, line))

    def blocks(self, line_limit: int = MAX_LINE_CHARACTERS) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with the number of its first. Only a line feed ends one, as for `wc -l`."""
        line, block = 1, self.head
        while block:
            block += (rest := self._text.readline(line_limit))
            if len(rest) == line_limit:
                raise self.error(f"a line is longer than the limit of {line_limit:,} characters; split it")
            block = self._mended(block, line) if _BROKEN in block else block
            block = block.replace("\r\n", "\n") if "\r" in block else block
            yield line, block.replace("\n\ufeff", "\n") if "\ufeff" in block else block  # files joined with `cat`
            line, block = line + block.count("\n"), self._text.read(_BLOCK_CHARACTERS).removeprefix("\ufeff")

    def all_lines(self) -> Iterator[tuple[int, str]]:
        return chain.from_iterable(enumerate(text.removesuffix("\n").split("\n"), at) for at, text in self.blocks())

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines that are not blank."""
        blocks = (enumerate(block.split("\n"), first) for first, block in self.blocks() if not block.isspace())
        return (line for lines in blocks for line in lines if line[1] and not line[1].isspace())

    def read(self, limit: int) -> str:
        """The whole text, if it has at most `limit` characters."""
        blocks, size = [], 0
        for _, block in self.blocks(limit):
            blocks.append(block)
            if (size := size + len(block)) > limit:
                raise self.error(f"this is longer than the limit of {limit:,} characters; split it")
        return "".join(blocks)

    def _mended(self, block: str, line: int) -> str:
        line, codec = line + block.count("\n", 0, block.index(_BROKEN)), self._text.encoding
        if not self._is_bulk or (block.count(_BROKEN) > MAX_BROKEN_CHARACTERS and not self._is_forced):
            raise self.error(f"this line is not valid {codec}; mend it, or give the file's true --encoding", line)
        if not self._noted:
            self.note(f"a character is not valid {codec}, and is left out", line)
        self._noted = True
        return block.replace(_BROKEN, "\ufffd")


def _codec(start: bytes, encoding: str | None) -> str:
    """UTF-8 if most of what is not ASCII is that. Detectors would take one broken byte for proof of Latin-1."""
    try:
        b"a".decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError):
        raise InputError(f"--encoding {encoding} is unknown; use a name such as koi8-r or cp1250") from None
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-32" if start.startswith(codecs.BOM_UTF32_LE) else "utf-16"
    valid = start.decode(errors="ignore")
    characters, strays = len(valid) - len(valid.encode("ascii", "ignore")), len(start) - len(valid.encode())
    return "utf-8" if characters >= max(strays, 1) else encoding or ("cp1252" if strays else "utf-8")


@contextmanager
def open_text(
    path: StrPath, languages: Sequence[str] = (), encoding: str | None = None, is_bulk: bool = False
) -> Iterator[TextFile]:
    with open_bytes(path, Meter()) as stream:
        yield TextFile(stream, str(path), languages, encoding, is_bulk)


def quoted(value: object) -> str:
    """A user's value as a message shows it: on one line, and short."""
    text = str(value)
    return repr(text if len(text) <= 100 else text[:100] + "…")


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """The whole text of a small file."""
    with open_text(path, (), encoding) as file:
        return file.read(MAX_DOCUMENT_CHARACTERS)
