"""The documents of one file, in whichever format its content shows."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any

from clir_topics.formats.europarl import europarl_documents, is_europarl
from clir_topics.formats.json_objects import is_json, json_objects, text_value
from clir_topics.formats.markup import unescape
from clir_topics.formats.records import DocumentRecord
from clir_topics.formats.sgml import is_sgml, sgml_documents
from clir_topics.formats.tables import column_name, id_key, names_columns, read_table, without_captions
from clir_topics.formats.text import TextFile, quoted
from clir_topics.formats.wikipedia import wikipedia_page
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS
from clir_topics.normalization import normalize

ONE_FILE = "if it holds both languages, give it as --corpus LANG,LANG=FILE"

_IDS = ("id", "docid", "docno", "pid")
_TEXTS = ("title", "headline", "abstract", "summary", "description", "text", "body", "content", "passage", "contents")
_PROSE_CHARACTERS = 100


def is_tmx(file: TextFile) -> bool:
    return bool(re.match(r"\s*+(<[?!][^<>]*+>\s*+)*+<tmx\b", file.head))


def document_format(file: TextFile, relative_path: str | None) -> str:
    """`json`, `sgml`, `europarl` or `table` for a file that names its documents, and otherwise `text`."""
    if is_tmx(file):
        raise file.error("this is TMX, which holds several languages; give it once, as --corpus LANG,LANG=FILE")
    if is_json(file) and (relative_path is None or file.suffix != "txt" or 'id"' in file.head):
        return "json"
    if is_sgml(file):
        return "sgml"
    if is_europarl(file):
        return "europarl"
    return "table" if file.suffix in ("tsv", "csv") else "text"


def file_documents(file: TextFile, file_format: str, relative_path: str | None) -> Iterator[DocumentRecord]:
    match file_format:
        case "json":
            return _named_documents(file, json_objects(file))
        case "sgml":
            return sgml_documents(file)
        case "europarl":
            return europarl_documents(file, PurePosixPath(relative_path or "").stem)
        case "text" if relative_path is not None:
            return iter([DocumentRecord(None, relative_path, file.read(MAX_DOCUMENT_CHARACTERS).strip())])
    header, rows = read_table(file, lambda names: names_columns(names, _IDS, _TEXTS.__contains__))
    if header:
        return _named_documents(file, ((line, dict(zip(header, cells, strict=True))) for line, cells in rows))
    return _listed_documents(file, without_captions(file, rows))


def _named_documents(file: TextFile, records: Iterable[tuple[int, dict[str, Any]]]) -> Iterator[DocumentRecord]:
    layouts: dict[tuple[str, ...], tuple[str, list[str], dict[str, str]]] = {}
    for line, record in records:
        if (keys := tuple(record)) not in layouts:
            layouts[keys] = _layout(file, line, record)
        id_name, text_keys, key_of = layouts[keys]
        docid, title = text_value(file, line, record, id_name), text_value(file, line, record, key_of.get("title"))
        parts = [text_value(file, line, record, key) for key in text_keys]
        if "url" in record and str(record["url"]).endswith(f"curid={docid}"):  # as WikiExtractor writes it
            yield wikipedia_page(line, docid, unescape(title), parts[-1])
            continue
        if "contents" in key_of:  # Pyserini's converters copy the other fields into this one
            parts[:-1] = [part for part in parts[:-1] if part not in parts[-1]]
        label = record.get(key_of.get("label", "label"))
        label = normalize(str(label)).strip() if isinstance(label, str | int | float) else None
        yield DocumentRecord(line, docid, "\n".join(filter(None, parts)), label or None, title)


def _layout(file: TextFile, line: int, record: dict[str, Any]) -> tuple[str, list[str], dict[str, str]]:
    """The id's key, the keys of all the text, and the key that has each name."""
    id_name, key_of = id_key(record, _IDS), {column_name(key): key for key in record}
    text_keys = [key for name in _TEXTS for key in record if column_name(key) == name]
    unread = [key for key in record if key not in (id_name, *text_keys) and column_name(key) not in ("label", "url")]
    if id_name is None or not text_keys or (text_keys == [key_of.get("title")] and unread):
        found = quoted(", ".join(record))
        raise file.error(f'a document needs "id", and "contents" or "text", but this has {found}; rename them', line)
    for key in unread:
        if isinstance(record[key], str) and len(record[key]) > _PROSE_CHARACTERS and "/" not in record[key]:
            file.note(f'{quoted(key)} is not read; to search it, name it "text" or "body"')
    return id_name, text_keys, key_of


def _listed_documents(file: TextFile, rows: Iterable[tuple[int, list[str]]]) -> Iterator[DocumentRecord]:
    for position, (line, (docid, *texts)) in enumerate(rows):
        if not texts:
            raise file.error(
                f"expected JSONL, <DOC> elements, or an id, a tab and text, not {quoted(docid)}"
                + ("" if position else "; for one document a file give the folder, for aligned lines --line-parallel"),
                line,
            )
        if position == 0 and " " in docid:
            raise file.error(f"{quoted(docid)} is no id; start each line with one, or add a header; {ONE_FILE}", line)
        yield DocumentRecord(line, docid, " ".join(filter(None, texts)))
