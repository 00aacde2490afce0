"""FreeDict's dictd files: an index of offsets into a compressed text of entries."""

import base64
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from clir_topics.errors import InputError
from clir_topics.formats.records import DictionaryEntry
from clir_topics.formats.streams import Meter, open_bytes
from clir_topics.formats.text import TextFile, open_text
from clir_topics.limits import MAX_WHOLE_FILE_CHARACTERS
from clir_topics.storage.atomic import StrPath

_INDEX_LINE = re.compile(r"([^\t]*+)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(?:\t|\s*+$)")
_REMARK = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]|<[^<>]*+>|\{[^{}]*+\}|(?<!\S)/[^/]*+/+(?![^\s,])")
_SENSE = re.compile(r"\s*+[0-9]++\.(?:\s|$)(.*)")


def dictd_files(path: StrPath) -> tuple[Path, Path] | None:
    """The index and the text, given either. None if `path` is no part of a dictd dictionary."""
    stem = re.sub(r"\.(index|dict|dict\.dz)$", "", str(path))
    index, texts = Path(f"{stem}.index"), [Path(f"{stem}.dict.dz"), Path(f"{stem}.dict")]
    if stem == str(path) or not Path(path).exists() or (Path(path) == texts[1] and not index.exists()):
        return None
    text = next(filter(Path.exists, texts), None)
    if text is None or not index.exists():
        raise InputError(f"a dictd dictionary is {index.name} with {texts[0].name}; put both in one folder", path)
    return index, text


def dictd_entries(index: Path, text: Path, languages: Sequence[str], encoding: str | None) -> Iterator[DictionaryEntry]:
    with open_bytes(text, Meter()) as stream:
        data = b"".join(_bounded(stream, text))
    # Offsets count bytes, so the entries are cut out first, and then decoded together.
    articles = b"\n\f\n".join(data[start:end] for start, end in _spans(index, len(data)))
    file = TextFile(io.BufferedReader(io.BytesIO(articles)), str(text), languages, encoding)
    for article in file.read(MAX_WHOLE_FILE_CHARACTERS).split("\n\f\n"):
        headwords, *lines = article.strip().split("\n")
        # Unnumbered lines after the first are definitions, examples and cross-references.
        senses = [sense[1] for sense in map(_SENSE.match, lines) if sense] or list(filter(str.strip, lines))[:1]
        for source in _terms(headwords):
            yield from (DictionaryEntry(source, target) for sense in senses for target in _terms(sense))


def _bounded(stream: io.BufferedReader, path: Path) -> Iterator[bytes]:
    size = 0
    for chunk in iter(stream.read1, b""):
        if (size := size + len(chunk)) > MAX_WHOLE_FILE_CHARACTERS:
            raise InputError(f"this is longer than the limit of {MAX_WHOLE_FILE_CHARACTERS:,} characters", path)
        yield chunk


def _spans(index: Path, size: int) -> list[tuple[int, int]]:
    spans = set()
    with open_text(index) as file:
        for number, line in file.lines():
            if not (match := _INDEX_LINE.match(line)):
                raise file.error("expected a dictd index: a headword, an offset and a length", number)
            start, length = (int.from_bytes(base64.b64decode(digits.rjust(8, "A"))) for digits in match.group(2, 3))
            if start + length > size:
                raise file.error("this entry lies past the end of the dictionary's text; fetch both again", number)
            if not match[1].replace("-", "").startswith("00database"):
                spans.add((start, start + length))
    if sum(end - start for start, end in spans) > 2 * size:
        raise InputError("the entries of this index overlap; fetch it again", index)
    return sorted(spans)


def _terms(line: str) -> list[str]:
    """A line's alternatives, without pronunciation, grammar and remarks."""
    return [term for part in re.split("[,;]", _REMARK.sub(" ", line), maxsplit=100) if (term := part.strip())]
