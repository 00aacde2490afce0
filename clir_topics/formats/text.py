"""The one place where bytes become text."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from clir_topics.errors import InputError
from clir_topics.formats.languages import WINDOWS_1252_LANGUAGES, language_code
from clir_topics.formats.streams import HEAD_BYTES, Meter, open_bytes
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS, MAX_LINE_BYTES
from clir_topics.storage.atomic import StrPath

_BLOCK_BYTES = 2**18
_NOT_TEXT = re.compile(rb"PK\x03\x04|%PDF-|\{\\rtf|[^\0]{0,1024}\0")


class TextFile:
    """A stream of text in `languages`, read once. It is UTF-8 if it can be, else in `encoding` or Latin-1.

    `head` holds its first bytes, by which readers tell its format.
    """

    def __init__(
        self, stream: io.BufferedReader, name: str, languages: Sequence[str] = (), encoding: str | None = None
    ) -> None:
        from bs4.dammit import EncodingDetector

        self.name = name
        self._languages = [language_code(language) for language in languages]
        self._encoding = encoding and _codec(encoding)
        start, marked = EncodingDetector.strip_byte_order_mark(stream.peek())
        stream.read(len(stream.peek()) - len(start))
        self._read = stream.read
        # Lines are cut before they are decoded, so an encoding that does not extend ASCII is recoded first.
        wide = marked or (self._encoding if re.search(rb"[\0\x1b]", start) else None)
        if wide and wide != "utf-8":
            self._read = partial(self._recode, io.TextIOWrapper(stream, wide, newline=""))
        self.head = self._read(HEAD_BYTES)
        self._newline = b"\r" if b"\r" in self.head[:-1] and b"\n" not in self.head else b"\n"
        self.head = self.head.replace(self._newline, b"\n")

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(message, self.name, line)

    def byte_blocks(self, line_limit: int = MAX_LINE_BYTES) -> Iterator[bytes]:
        """The undecoded content, cut at the ends of lines."""
        if _NOT_TEXT.match(self.head):
            raise self.error("this is binary, or has NUL bytes; unpack it, save it as text, or give its --encoding")
        pending: list[bytes] = []
        size, chunk = 0, self.head
        while chunk:
            end = chunk.rfind(b"\n") + 1
            size += chunk.find(b"\n") if end else len(chunk)
            if size > line_limit:
                raise self.error(f"a line is longer than the limit of {line_limit >> 20} MiB; split it")
            if end:
                yield b"".join([*pending, memoryview(chunk)[:end]])
                pending, size = [], len(chunk) - end
            pending.append(chunk[end:])
            chunk = self._read(_BLOCK_BYTES).replace(self._newline, b"\n")
        if size:
            yield b"".join(pending)

    def blocks(self, line_limit: int = MAX_LINE_BYTES) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with the number of its first line."""
        line = 1
        for data in self.byte_blocks(line_limit):
            text = self.decode(data, line)
            # Files joined with `cat` keep their byte-order marks.
            yield line, (text.replace("\r\n", "\n") if "\r" in text else text).replace("\n\ufeff", "\n")
            line += data.count(b"\n")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines that are not blank. Only a line feed ends one, as for `wc -l`."""
        for first, block in self.blocks():
            if not block.isspace():
                for number, line in enumerate(block.split("\n"), first):
                    if line and not line.isspace():
                        yield number, line

    def read(self, limit: int) -> str:
        """The whole text, if it has at most `limit` characters."""
        blocks, size = [], 0
        for _, block in self.blocks(max(limit, MAX_LINE_BYTES)):
            blocks.append(block)
            if (size := size + len(block)) > limit:
                raise self.error(f"this is longer than the limit of {limit:,} characters; split it")
        return "".join(blocks)

    def decode(self, data: bytes, line: int) -> str:
        """The text of whole lines, the first of which has the number `line`."""
        from bs4 import UnicodeDammit

        # Latin-1 takes the five bytes that Windows-1252 leaves undefined, so nothing is left to statistics.
        encodings = ["utf-8", self._encoding] if self._encoding else ["utf-8", "windows-1252", "iso-8859-1"]
        decoded = UnicodeDammit(data, user_encodings=encodings)
        used = None if decoded.contains_replacement_characters else decoded.original_encoding
        if used not in ("utf-8", self._encoding or "utf-8") and (doubt := self._doubt(data)):
            readable = re.split("[\udc80-\udcff]", data.decode(errors="surrogateescape"), maxsplit=1)[0]
            raise self.error(doubt, line + readable.count("\n"))
        return decoded.unicode_markup or ""

    def _recode(self, text: io.TextIOWrapper, size: int) -> bytes:
        try:
            return text.read(size).encode()
        except UnicodeError:
            raise self.error(f"this is not valid {text.encoding}; save it as UTF-8") from None

    def _doubt(self, data: bytes) -> str | None:
        """Why `data`, which is not UTF-8, must not be read as Latin-1, which accepts any bytes."""
        if self._encoding:
            return f"the text is neither UTF-8 nor {self._encoding}; give its true --encoding"
        valid = data.decode(errors="ignore")
        valid_characters = len(valid) - len(valid.encode("ascii", "ignore"))
        if 10 * valid_characters > len(data) - len(valid.encode()):
            return "this line is not UTF-8, though other text is; mend it, or give the file's --encoding"
        for language in self._languages:
            if language not in WINDOWS_1252_LANGUAGES:
                return f"the text is not UTF-8, and Latin-1 cannot spell '{language}'; give its --encoding"
        return None


def _codec(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"--encoding {encoding} is unknown; use a name such as koi8-r or cp1250") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


@contextmanager
def open_text(path: StrPath, languages: Sequence[str] = (), encoding: str | None = None) -> Iterator[TextFile]:
    with open_bytes(path, Meter()) as stream:
        yield TextFile(stream, str(path), languages, encoding)


def quoted(value: object) -> str:
    """A user's value as a message shows it: on one line, and short."""
    text = str(value)
    return repr(text if len(text) <= 100 else text[:100] + "…")


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """The whole text of a small file."""
    with open_text(path, (), encoding) as file:
        return file.read(MAX_DOCUMENT_CHARACTERS)
