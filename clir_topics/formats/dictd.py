"""FreeDict's dictd files: an index of offsets into a compressed text of entries."""

import base64
import io
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from clir_topics.downloads import is_address
from clir_topics.errors import InputError
from clir_topics.formats.streams import HEAD_BYTES, Meter, open_bytes
from clir_topics.formats.text import TextFile, open_text
from clir_topics.limits import MAX_WHOLE_FILE_CHARACTERS
from clir_topics.storage.guard import StrPath

Entry = tuple[str, str, None]

_INDEX_LINE = re.compile(r"([^\t]*+)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(?:\t|\s*+$)")
_REMARK = re.compile(
    r"\((?:[^()]++|\([^()]*+\))*+\)|\[[^\[\]]*+\]|<[^<>]*+>|\{[^{}]*+\}"
    r"|(?<!\S)/++[^/]*+/++(?![^\s,])"  # a pronunciation
    r"|(?<!\S)[0-9]++\.(?=\s\s|\s*+$)|~"  # the number of a further sense; Hindi's space
)
_UNSPOKEN = re.compile(r"(?<=[а-яА-Я])\u0301|\[\[(?:[^][|]*+\|)?|\]\]")  # stress marks, and Wiktionary's links
# Such as `II. <V> 1. `. A part that is about a phrase starts as `III. <V Phras>water down  `.
_SENSE = re.compile(
    r"(?P<part>[IVX]++\.(?:\s++|$)(?:<[^<>]*+>(?P<phrase>\S++(?: [^\s/]\S*+)*+)?)?)?"
    r"(?P<numbers>(?:\s*+(?:[0-9]++\.(?!\S)|[a-z]\.(?=\s\s)))*+)"
)


def dictd_files(path: StrPath) -> tuple[Path, Path] | None:
    """The index and the text, given either. None if `path` is no part of a dictd dictionary."""
    stem = re.sub(r"\.(index|dict|dict\.dz)$", "", str(path))
    index, texts = Path(f"{stem}.index"), [Path(f"{stem}.dict.dz"), Path(f"{stem}.dict")]
    if is_address(path) and stem != str(path):
        return index, texts[Path(path) == texts[1]]
    if stem == str(path) or not Path(path).exists() or (Path(path) == texts[1] and not index.exists()):
        return None
    text = next(filter(Path.exists, texts), None)
    if text is None or not index.exists():
        raise InputError(f"a dictd dictionary is {index.name} with {texts[0].name}; put both in one folder", path)
    return index, text


def dictd_entries(index: Path, text: Path, languages: Sequence[str], encoding: str | None) -> Iterator[Entry]:
    with open_bytes(text, Meter()) as stream:
        data = stream.read()
    # Offsets count bytes, so the entries are cut out first, and then decoded together.
    articles = b"\n\f\n".join(data[start:end] for start, end in _spans(index, len(data)))
    file = TextFile(io.BufferedReader(io.BytesIO(articles), HEAD_BYTES), str(text), languages, encoding, is_bulk=True)
    for article in file.read(MAX_WHOLE_FILE_CHARACTERS).split("\n\f\n"):
        for headwords, sense in _senses(article):
            yield from ((source, target, None) for source in _terms(headwords) for target in _terms(sense))


def _senses(article: str) -> Iterator[tuple[str, str]]:
    """The line after the headwords, and the numbered ones. The others are definitions, examples and references."""
    entry, *lines = [line for line in article.split("\n") if line.strip()] or [""]
    headwords = entry
    for position, (line, following) in enumerate(pairwise([*lines, ""])):
        sense = _SENSE.match(line)
        assert sense
        if sense["part"]:
            headwords = sense["phrase"] or entry
        # What has a dash below it is an English expression.
        if (sense["part"] or sense["numbers"] or position == 0) and not following.startswith(" - "):
            yield headwords, line[sense.end() :]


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
    parts = re.split("[,;]", _REMARK.sub(" ", _UNSPOKEN.sub("", line)), maxsplit=100)
    return [" ".join(part.split()) for part in parts if part.strip()]
