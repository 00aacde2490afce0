"""The topics of one file, in whichever format its content shows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from clir_topics.formats.json_objects import is_json, json_objects, text_value
from clir_topics.formats.languages import clef_language
from clir_topics.formats.markup import TAG, Element, attributes, elements, plain_text, unescape, without_sections
from clir_topics.formats.records import TopicRecord
from clir_topics.formats.tables import column_name, read_rows, separator_of, split_header
from clir_topics.formats.text import TextFile, quoted
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS, MAX_QUERY_CHARACTERS

FIELD_NAMES = {
    "title": "title", "desc": "desc", "description": "desc", "narr": "narr", "narrative": "narr",
    "text": "text", "query": "text", "question": "text", "contents": "text",
}  # fmt: skip
_ID_NAMES = ("topicid", "queryid", "qid", "id", "num", "number", "identifier", "topic")
_MAX_TAGS = 1000
_LABEL = re.compile(r"\A(?:Number|Topic|Title|Description|Narrative)\s*:\s*", re.I)


def file_topics(file: TextFile) -> Iterator[TopicRecord]:
    if re.search(rb"(?:^|>)[ \t]*+<top(?:ic)?[\s>]", file.head, re.I | re.M):
        text = without_sections(file.read(MAX_DOCUMENT_CHARACTERS))
        for element in elements(file, [text], "top|topic"):
            yield from _markup_topic(file, element)
    elif is_json(file):
        for line, record in json_objects(file):
            yield from _named_topic(file, line, record)
    else:
        yield from _table_topics(file)


def _markup_topic(file: TextFile, topic: Element) -> Iterator[TopicRecord]:
    """One record for each language in which the element has fields."""
    if len(topic.content) > 10 * MAX_QUERY_CHARACTERS or topic.content.count("<") > _MAX_TAGS:
        raise file.error("this topic is far past the limit on a query's length; shorten it", topic.line)
    topic_id = topic.attributes.get("number") or topic.attributes.get("id") or ""
    versions: dict[str | None, dict[str, str]] = defaultdict(dict)
    for tag, text in _fields(topic.content):
        prefix, _, name = tag["name"].lower().rpartition("-")
        text = _LABEL.sub("", plain_text(text))
        if name in _ID_NAMES:
            topic_id = text
        elif name in FIELD_NAMES:
            language = attributes(tag[0]).get("lang") or clef_language(prefix) or topic.attributes.get("lang")
            fields, field = versions[language], FIELD_NAMES[name]
            if field in fields:
                raise file.error(f"this topic has <{tag['name']}> twice; keep one", topic.line)
            fields[field] = text
    for language, fields in (versions or {None: {}}).items():
        yield TopicRecord(topic.line, topic_id, fields, language)


def _fields(content: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each opening tag, with what follows up to its closing tag or, if it has none, the next tag."""
    tags = list(TAG.finditer(content))
    ends = [*(tag.start() for tag in tags[1:]), len(content)]
    unclosed: dict[str, int] = {}
    for position, tag in enumerate(tags):
        name = tag["name"].lower()
        if not tag["closing"]:
            unclosed[name] = position
        elif name in unclosed:
            ends[unclosed.pop(name)] = tag.start()
    for tag, end in zip(tags, ends, strict=False):
        if not tag["closing"] and tag["name"].lower().rpartition("-")[2] in (*_ID_NAMES, *FIELD_NAMES):
            yield tag, content[tag.end() : end]


def _named_topic(file: TextFile, line: int, record: dict[str, Any]) -> Iterator[TopicRecord]:
    """A JSON object or a row under a header. HC4 and NeuCLIR list a topic's versions under `topics`."""
    topic_id = text_value(file, line, {column_name(key): value for key, value in record.items()}, _ID_NAMES)
    versions = record.get("topics") or [record]
    if not isinstance(versions, list) or not all(isinstance(version, dict) for version in versions):
        raise file.error('"topics" must be a list of objects, one for each version of the topic', line)
    for version in versions:
        named = {column_name(key).removeprefix("topic"): value for key, value in version.items()}
        fields: dict[str, str] = {}
        for key, field in FIELD_NAMES.items():
            if text := text_value(file, line, named, (key,)):
                fields.setdefault(field, text)
        source = text_value(file, line, named, ("source",)) if version is not record else None
        yield TopicRecord(line, topic_id or "", fields, text_value(file, line, named, ("lang", "language")), source)


def _table_topics(file: TextFile) -> Iterator[TopicRecord]:
    separator = separator_of(file)
    rows = read_rows(file, separator)
    if separator == " ":
        rows = ((line, re.split(r":?\s+|:", cells[0], maxsplit=1)) for line, cells in rows)
    header, rows = split_header(rows, _ID_NAMES, FIELD_NAMES)
    for line, cells in rows:
        # Without tabs, only a digit tells an id from a query's first word.
        if len(cells) < 2 or not (separator == "\t" or header or re.search("[0-9]", cells[0])):
            raise file.error(
                f"expected <top> elements, JSONL, or an id, a tab and a query, not {quoted(' '.join(cells))}", line
            )
        cells[1:] = map(unescape, cells[1:])
        if header is None and separator == "\t" and any(cells[2:]):
            raise file.error("this has over two columns; name them in a header, such as id, title, desc", line)
        if header is None:
            yield TopicRecord(line, cells[0], {"text": " ".join(cells[1:])})
        else:
            cells[len(header) - 1 :] = [" ".join(cells[len(header) - 1 :])]
            yield from _named_topic(file, line, dict(zip(header, cells, strict=False)))
