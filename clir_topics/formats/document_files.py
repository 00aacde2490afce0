"""The documents of one file, in whichever format its content shows."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from clir_topics.formats.europarl import europarl_documents, is_europarl
from clir_topics.formats.json_objects import is_json, json_objects, text_value
from clir_topics.formats.records import DocumentRecord
from clir_topics.formats.sgml import is_sgml, sgml_documents
from clir_topics.formats.tables import read_rows, separator_of, split_header
from clir_topics.formats.text import TextFile, quoted

_ID_KEYS = ("id", "docid", "doc_id", "_id", "docno", "pid")
_BODY_KEYS = ("text", "body", "content", "abstract")
_KNOWN_KEYS = {*_ID_KEYS, "title", "label", "url"}


def document_format(file: TextFile, relative_path: str | None) -> str:
    """`json`, `sgml`, `europarl` or `table` for a file that names its documents, and otherwise `text`."""
    suffixes = PurePosixPath((relative_path or file.name).lower()).suffixes[-2:]
    if is_json(file) and (relative_path is None or ".txt" not in suffixes or b'id"' in file.head):
        return "json"
    if is_sgml(file):
        return "sgml"
    if is_europarl(file):
        return "europarl"
    if file.head.strip() and {".jsonl", ".json"} & set(suffixes):
        return "json"
    return "table" if {".tsv", ".csv"} & set(suffixes) else "text"


def file_documents(file: TextFile, file_format: str, relative_path: str | None) -> Iterator[DocumentRecord]:
    match file_format:
        case "json":
            return (_record(file, line, fields) for line, fields in json_objects(file))
        case "sgml":
            return sgml_documents(file)
        case "europarl":
            return europarl_documents(file, PurePosixPath(relative_path or "").stem)
    return _table_documents(file)


def _record(file: TextFile, line: int, fields: dict[str, Any]) -> DocumentRecord:
    docid = text_value(file, line, fields, _ID_KEYS)
    title = fields.get("title") if isinstance(fields.get("title"), str) else None
    text = text_value(file, line, fields, ("contents",))
    if text is None:
        text = text_value(file, line, fields, _BODY_KEYS)
        if title is not None and (text is not None or fields.keys() <= _KNOWN_KEYS):
            text = f"{title}\n{text or ''}".strip()
    if docid is None or text is None:
        raise file.error(
            f'a document needs "id", and "contents" or "text", but this has {quoted(", ".join(fields))}', line
        )
    label, url = fields.get("label"), fields.get("url")
    label = str(label).strip() or None if isinstance(label, str | int | float) else None
    return DocumentRecord(line, docid, text, label, title, url if isinstance(url, str) else None)


def _table_documents(file: TextFile) -> Iterator[DocumentRecord]:
    separator = separator_of(file)
    header, rows = split_header(read_rows(file, separator), _ID_KEYS, ("contents", "title", *_BODY_KEYS))
    # Prose has commas too, so they part columns only where a header or the file's name says so.
    is_table = separator == "\t" or header or ".csv" in file.name.lower()
    for line, cells in rows:
        if not is_table or len(cells) < 2:
            raise file.error(
                "expected JSONL, <DOC> elements, or an id, a tab and text; for one document a file give "
                "the folder, and to train on aligned lines pass --line-parallel",
                line,
            )
        if header is None:
            docid, text = cells[0], " ".join(filter(None, cells[1:]))
            if " " in docid and " " not in text and len(docid) > len(text):  # a caption, or swapped columns
                raise file.error(f"{quoted(docid)} is no id; start every line with one, or add a header", line)
            yield DocumentRecord(line, docid, text)
        elif any(cells[len(header) :]):
            raise file.error("this row has more cells than the header; quote or remove its separators", line)
        else:
            yield _record(file, line, dict(zip(header, cells + [""] * len(header), strict=False)))
