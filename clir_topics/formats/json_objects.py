"""JSON Lines, and the arrays and indented objects that Pyserini accepts in their place."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from clir_topics.formats.text import TextFile, quoted
from clir_topics.limits import MAX_WHOLE_FILE_CHARACTERS

# Python writes two things that are not JSON: NaN, and half of an emoji's surrogate pair.
_STRING_OR_NAN = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|NaN|-?Infinity')
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.I)


def is_json(file: TextFile) -> bool:
    return bool(re.match(r'\s*+(\[\s*+)?\{\s*+"', file.head)) or file.suffix in ("json", "jsonl")


def json_objects(file: TextFile, whole: bool = False) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, with its line. An array, indented objects and a file that is one `whole` value do not stream."""
    texts: Iterable[tuple[int, str]] = file.lines()
    if whole or re.match(r"\s*+(\[|\{[ \t\r]*+\n)", file.head):
        texts = _values(file.read(MAX_WHOLE_FILE_CHARACTERS))
    for line, text in texts:
        try:
            value = orjson.loads(text)
        except orjson.JSONDecodeError:
            value = _mended(file, line, text)
        for item in value if isinstance(value, list) else (value,):
            if not isinstance(item, dict):
                raise file.error(f"{quoted(item)} is not a JSON object; write one object a line", line)
            yield line, item


def _values(text: str) -> Iterator[tuple[int, str]]:
    """A brace that ends a line is in no string, and if another opens next, a new value starts."""
    line, start = 1, 0
    for end in [*(brace.end() for brace in re.finditer(r"\}[ \t]*+\n(?=\s*+\{)", text)), len(text)]:
        yield line, text[start:end]
        line, start = line + text.count("\n", start, end), end


def _mended(file: TextFile, line: int, text: str) -> Any:
    text = _STRING_OR_NAN.sub(lambda found: found[1] or "null", _ESCAPE.sub(lambda found: found[1] or r"\ufffd", text))
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        near = quoted(text[max(error.pos - 20, 0) : error.pos + 20].strip())
        raise file.error(f"this is not valid JSON near {near}; mend it", line + error.lineno - 1) from None


def text_value(file: TextFile, line: int, record: dict[str, Any], key: str | None) -> str:
    """The text under `key`, which is empty if there is none."""
    value = None if key is None else record.get(key)
    if isinstance(value, str) or value is None:
        return value or ""
    if type(value) is int:
        return str(value)
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "\n".join(value)
    raise file.error(f"{quoted(key)} is {quoted(value)}; write it as a JSON string", line)
