"""Queries, made from the chosen version and fields of each topic."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from clir_topics.errors import InputError
from clir_topics.formats.datasets import dataset_topics, find_dataset, from_pyserini
from clir_topics.formats.ids import run_form
from clir_topics.formats.languages import language_code
from clir_topics.formats.records import TopicRecord
from clir_topics.formats.text import open_text, quoted
from clir_topics.formats.topic_files import FIELD_NAMES, TITLES, file_topics, topic_versions
from clir_topics.limits import MAX_QUERY_CHARACTERS
from clir_topics.storage.guard import StrPath

log = logging.getLogger(__name__)

# A file, a name, or what Pyserini's `get_topics` returns: each id's fields, or its text.
TopicSource = StrPath | Mapping[Any, str | Mapping[str, str]]


def read_topics(
    source: TopicSource,
    *,
    language: str,
    fields: str | Sequence[str] | None = None,
    topic_source: str | None = None,
    encoding: str | None = None,
) -> dict[str, str]:
    """Each topic's query: the texts of `read_topic_fields`, joined."""
    topics = read_topic_fields(source, language=language, fields=fields, topic_source=topic_source, encoding=encoding)
    return {topic_id: " ".join(texts.values()) for topic_id, texts in topics.items()}


def read_topic_fields(
    source: TopicSource,
    *,
    language: str,
    fields: str | Sequence[str] | None = None,
    topic_source: str | None = None,
    encoding: str | None = None,
) -> dict[str, dict[str, str]]:
    """Each topic's texts among `fields` (by default `title` and `desc`), by the id that a run gives it.

    Where a topic has several versions, `language` and `topic_source` ("human", "machine" or a name) choose one.
    """
    records = _records(source, language, encoding)
    source = "the topics" if isinstance(source, Mapping) else source
    if not records:
        raise InputError("this holds no topics; check the path", source)
    chosen = _from_source(_in_language(records, language, source), topic_source, source)
    names = _field_names(fields or "title,desc", chosen, source)
    topics: dict[str, dict[str, str]] = {}
    for record in chosen:
        topic_id = run_form(record.id.strip())
        if len(topic_id.split()) != 1:
            raise InputError(f"a topic needs an id without spaces, not {quoted(topic_id)}", source, record.line)
        if topic_id in topics:
            raise InputError(f"topic {quoted(topic_id)} occurs twice; keep one", source, record.line)
        topics[topic_id] = {name: text for name in names if (text := " ".join(record.fields[name].split()))}
        if sum(map(len, topics[topic_id].values())) > MAX_QUERY_CHARACTERS:
            raise InputError(f"this query passes the limit of {MAX_QUERY_CHARACTERS:,} characters", source, record.line)
    if empty := [topic_id for topic_id, texts in topics.items() if not texts]:
        if len(empty) == len(topics):
            raise InputError("no topic has any text; name it title, description or query", source)
        log.warning("%s: %d topics have no text, such as %s", source, len(empty), quoted(empty[0]))
    if absent := sorted({record.id for record in records} - {record.id for record in chosen}):
        log.warning("%s: left out %d topics that lack this version, such as %s", source, len(absent), quoted(absent[0]))
    return topics


def topic_sources(source: TopicSource, *, language: str, encoding: str | None = None) -> list[str]:
    """The names of the versions in `language` that the topics hold, such as "human translation"."""
    records, code = _records(source, language, encoding), language_code(language)
    return sorted({each.source for each in records if each.source and language_code(each.language or "") == code})


def _records(source: TopicSource, language: str, encoding: str | None) -> list[TopicRecord]:
    if isinstance(source, Mapping):
        records: list[TopicRecord] = []
        for name, fields in source.items():
            texts = fields.items() if isinstance(fields, Mapping) else [("title", fields)]
            records += topic_versions(None, str(name), [(key, str(text or ""), None) for key, text in texts])
        return records
    if dataset := find_dataset(source, "queries"):
        return list(dataset_topics(dataset, source))
    if topics := from_pyserini(source, "get_topics"):
        return sorted(_records(topics, language, None), key=lambda record: (len(record.id), record.id))
    with open_text(source, [language], encoding) as file:
        return list(file_topics(file))


def _in_language(records: list[TopicRecord], language: str, source: StrPath) -> list[TopicRecord]:
    wanted = language_code(language)
    chosen = [record for record in records if language_code(record.language or wanted) == wanted]
    declared_ids = {record.id for record in chosen if record.language and record.fields["title"]}
    chosen = [record for record in chosen if record.language or record.id not in declared_ids]  # title, title_nl
    if not chosen:
        declared = quoted(", ".join(sorted({language_code(record.language or "") for record in records})))
        raise InputError(f"these topics are in {declared}, not '{language}'; correct --topic-language", source)
    return chosen


def _from_source(records: list[TopicRecord], wanted: str | None, source: StrPath) -> list[TopicRecord]:
    """`wanted` is a source's name, or a part of it that no other has."""
    offered = sorted({record.source for record in records if record.source})
    if wanted is None:
        if len(offered) < 2 or len({record.id for record in records}) == len(records):
            return records
        matches = offered
    elif not offered:
        raise InputError("these topics name no sources; leave out --topic-source", source)
    elif wanted.lower() == "machine":  # NeuCLIR and HC4 name a machine's translation after its system
        matches = [name for name in offered if name not in ("original", "human translation")]
    else:
        matches = [wanted] if wanted in offered else [name for name in offered if wanted.lower() in name.lower()]
    if len(matches) != 1:
        raise InputError(f"choose one of {', '.join(map(quoted, offered[:20]))} with --topic-source", source)
    return [record for record in records if record.source == matches[0]]


def _field_names(fields: str | Sequence[str], records: list[TopicRecord], source: StrPath) -> list[str]:
    names = []
    for field in (fields if isinstance(fields, str) else ",".join(fields)).split(","):
        name = "title" if field.strip().lower() in TITLES else FIELD_NAMES.get(field.strip().lower())
        if name is None:
            raise InputError(f"--fields takes title, desc and narr, not {quoted(field)}")
        names.append(name)
    if set(names) == {"title", "desc"}:  # the default asks for whichever there is
        return names
    for name in names:
        if not any(record.fields[name].strip() for record in records):
            raise InputError(f"these topics have no {name} field; leave it out of --fields", source)
    return names
