"""JSON Lines, and the arrays and indented objects that Pyserini accepts in their place."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from clir_topics.formats.text import TextFile, quoted
from clir_topics.limits import MAX_WHOLE_FILE_CHARACTERS

_SPACE = re.compile(r"\s*")
# An escaped backslash or a whole surrogate pair, which are kept, or else half of a pair.
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.I)


def is_json(file: TextFile) -> bool:
    return bool(re.match(rb'\s*+(\[\s*+)?\{\s*+"', file.head))


def json_objects(file: TextFile) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, with the line on which it, or the array that holds it, starts."""
    indented = re.match(rb"\s*+(\[|\{[ \t\r]*+\n)", file.head)
    return whole_json(file) if indented else _objects(file, _values_by_line(file))


def whole_json(file: TextFile) -> Iterator[tuple[int, dict[str, Any]]]:
    return _objects(file, _values(file, file.read(MAX_WHOLE_FILE_CHARACTERS), 1))


def _objects(file: TextFile, values: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, value in values:
        for item in value if isinstance(value, list) else (value,):
            if not isinstance(item, dict):
                raise file.error(f"{quoted(item)} is not a JSON object; write one object a line", line)
            yield line, item


def _values_by_line(file: TextFile) -> Iterator[tuple[int, Any]]:
    first = 1
    for block in file.byte_blocks():  # orjson is fastest on bytes
        if block.isspace():
            first += block.count(b"\n")
            continue
        for number, line in enumerate(io.BytesIO(block), first):
            try:
                if not line.isspace():
                    yield number, orjson.loads(line)
            except orjson.JSONDecodeError:
                yield from _values(file, file.decode(line, number).rstrip(), number)
        first = number + 1


def _values(file: TextFile, text: str, line: int) -> Iterator[tuple[int, Any]]:
    """Python's slower parser, which reads what Python writes and orjson refuses: NaN and halved emoji."""
    decoder = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
    text = _ESCAPE.sub(lambda escape: escape[1] or r"\ufffd", text)
    first_line, counted, position = line, 0, 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        line, counted = line + text.count("\n", counted, space.end()), space.end()
        try:
            value, position = decoder.raw_decode(text, space.end())
            yield line, value
        except json.JSONDecodeError as error:
            raise file.error(f"this is not valid JSON ({error.msg}); mend it", first_line + error.lineno - 1) from None
        except (RecursionError, ValueError):
            raise file.error("this JSON is nested too deeply, or has a huge number; mend it", line) from None


def text_value(file: TextFile, line: int, record: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    """The text under the first of `keys` that `record` has, or None if it has none of them."""
    for key in keys:
        if key in record:
            value = record[key]
            if isinstance(value, str):
                return value
            if value is None:
                return ""
            if type(value) is int:
                return str(value)
            if isinstance(value, list) and all(isinstance(part, str) for part in value):
                return "\n".join(value)
            raise file.error(f'"{key}" is {quoted(value)}; write it as a JSON string', line)
    return None
