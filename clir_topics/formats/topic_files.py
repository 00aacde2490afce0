"""The topics of one file, in whichever format its content shows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from clir_topics.formats.json_objects import is_json, json_objects, text_value
from clir_topics.formats.languages import clef_language
from clir_topics.formats.markup import TAG, Element, attributes, elements, plain_text, unescape, without_sections
from clir_topics.formats.records import TopicRecord
from clir_topics.formats.tables import column_name, id_key, names_columns, read_table, without_captions
from clir_topics.formats.text import TextFile, quoted
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS, MAX_QUERY_CHARACTERS

# The first of these that a topic has is its title. Any others join the description.
TITLES = ("title", "query", "text", "contents", "question")
FIELD_NAMES = {"desc": "desc", "description": "desc", "narr": "narr", "narrative": "narr"}
_IDS = ("topicid", "queryid", "qid", "id", "num", "number", "identifier", "topic")
# Such as `topic_title`, `NL-title`, `fa_mt_title`, `description_es1` and CLIRMatrix's `src_query`.
_KEY = re.compile(
    r"(?:(?:topic|src|query)_?)?(?:(?![hm]t_)(?P<before>[a-z]{1,3})_)?(?:(?P<source>[hm]t)_)?"
    rf"(?P<name>{'|'.join([*TITLES, *FIELD_NAMES])})(?:_(?!id)(?P<after>[a-z]{{2}})\d?)?"
)
_SOURCES = {"ht": "human translation", "mt": "machine translation"}
_MAX_TAGS = 1000
# TREC's qrels say `26` where its Arabic, Chinese and Spanish topics say `Number: AR26`.
_LABEL = re.compile(r"\A(?:Number|Topic|Title|Description|Narrative)\s*:\s*(?:(?:AR|CH|SP)(?=[0-9]+\Z))?", re.I)


def file_topics(file: TextFile) -> Iterator[TopicRecord]:
    if re.search(r"(?:^|>)[ \t]*+<top(?:ic)?[\s>]", file.head, re.I | re.M):
        text = without_sections(file.read(MAX_DOCUMENT_CHARACTERS))
        for element in elements(file, [text], "top|topic", next_closes=True):
            yield from _markup_topic(file, element)
        return
    for line, record in json_objects(file) if is_json(file) else _table_records(file):
        topic_id = text_value(file, line, record, id_key(record, _IDS))
        versions = record.get("topics") or [record]  # HC4 and NeuCLIR list them there
        if not isinstance(versions, list) or not all(isinstance(version, dict) for version in versions):
            raise file.error('"topics" must be a list of objects, one for each version of the topic', line)
        for version in versions:
            language = text_value(file, line, version, "lang") or text_value(file, line, version, "language")
            source = None if version is record else text_value(file, line, version, "source")
            texts = [(key, text_value(file, line, version, key), language) for key in version if _parsed(key)]
            if source == "original" and isinstance(narratives := record.get("narratives"), dict):
                texts.append(("narr", hc4_narrative(narratives.values()), language))
            yield from topic_versions(line, topic_id, texts, source)


def topic_versions(
    line: int | None, topic_id: str, texts: Iterable[tuple[str, str, str | None]], source: str | None = None
) -> Iterator[TopicRecord]:
    """A record for each language and source, from (key, text, language). What a key says of those two wins."""
    versions: dict[tuple[str | None, str | None], dict[str, str]] = defaultdict(dict)
    for key, text, language in texts:
        if found := _parsed(key):
            language = clef_language(found["before"] or "") or found["after"] or language or None
            named = versions[language, _SOURCES.get(found["source"], source)]
            name = FIELD_NAMES.get(found["name"], found["name"])
            named[name] = f"{named.get(name, '')} {text}".strip()
    for version, named in (versions or {(None, source): {}}).items():
        title, *others = [named[name] for name in TITLES if named.get(name)] or [""]
        fields = {"title": title, "desc": " ".join([*others, named.get("desc", "")]), "narr": named.get("narr", "")}
        yield TopicRecord(line, topic_id, fields, *version)


def hc4_narrative(narratives: Iterable[Any]) -> str:
    """HC4 has a narrative for each grade in each collection. These two grades are the relevant ones."""
    grades = ("very_valuable", "somewhat_valuable")
    texts = [str(each.get(grade) or "") for each in narratives if isinstance(each, dict) for grade in grades]
    return " ".join(dict.fromkeys(text for text in texts if text.strip() != "N/A"))


def _parsed(key: str) -> re.Match[str] | None:
    return _KEY.fullmatch(re.sub(r"[\W_]+", "_", key.lower()).strip("_"))


def _markup_topic(file: TextFile, topic: Element) -> Iterator[TopicRecord]:
    """A field runs to its closing tag or, if it has none, to the next tag."""
    if len(topic.content) > 10 * MAX_QUERY_CHARACTERS or topic.content.count("<") > _MAX_TAGS:
        raise file.error("this topic is far past the limit on a query's length; shorten it", topic.line)
    tags = list(TAG.finditer(topic.content))
    ends = [*(tag.start() for tag in tags[1:]), len(topic.content)]
    unclosed: dict[str, int] = {}
    for position, tag in enumerate(tags):
        if not tag["closing"]:
            unclosed[tag["name"].lower()] = position
        elif tag["name"].lower() in unclosed:
            ends[unclosed.pop(tag["name"].lower())] = tag.start()
    texts = []
    for tag, end in zip(tags, ends, strict=False):
        if not tag["closing"] and (column_name(tag["name"]) in _IDS or _parsed(tag["name"])):
            language = (topic.attributes | attributes(tag[0])).get("lang")
            texts.append((tag["name"], _LABEL.sub("", plain_text(topic.content[tag.end() : end])), language))
    ids = {text for key, text, _ in texts if column_name(key) in _IDS}
    if len(ids) > 1:
        raise file.error(f"this topic has the ids {quoted(', '.join(sorted(ids)))}; give each a <top>", topic.line)
    topic_id = ids.pop() if ids else topic.attributes.get("number") or topic.attributes.get("id") or ""
    return topic_versions(topic.line, topic_id, texts)


def _table_records(file: TextFile) -> Iterator[tuple[int, dict[str, str]]]:
    header, rows = read_table(file, lambda names: names_columns(names, _IDS, _parsed))
    has_tabs = "\t" in file.head
    for line, cells in rows if header else without_captions(file, rows):
        if len(cells) == 1 and not has_tabs and (numbered := re.match(r"([^\s:]*?[0-9][^\s:]*+)[\s:]++", cells[0])):
            cells = [numbered[1], cells[0][numbered.end() :]]
        if len(cells) == 1:
            expected = "expected <top> elements, JSONL, or an id, a tab and a query"
            raise file.error(f"{expected}, not {quoted(cells[0])}", line)
        if not header and any(cells[2:]):
            raise file.error("this has over two columns; name them in a header, such as id, title, desc", line)
        yield line, dict(zip(header or ("id", "title"), map(unescape, cells), strict=False))
