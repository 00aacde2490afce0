"""Collections: the documents of files, folders, archives and ir_datasets."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from clir_topics.errors import InputError
from clir_topics.formats.datasets import dataset_documents, find_dataset
from clir_topics.formats.document_files import document_format, file_documents
from clir_topics.formats.folders import members
from clir_topics.formats.records import Document, DocumentRecord
from clir_topics.formats.text import TextFile, quoted
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS, MAX_ID_CHARACTERS
from clir_topics.storage.atomic import as_list
from clir_topics.storage.guard import StrPath

log = logging.getLogger(__name__)

_NOT_DOCUMENTS = re.compile(
    r"(?i)(.*[\W\d_])?read_?me([\W_].*)?|.*\.(dtd|xsd|ent|md5)"
    r"|(licen[cs]e|copying|copyright|(md5|sha\d+)sums)(\.txt|\.md)?"
)


def read_documents(
    sources: StrPath | Sequence[StrPath], *, language: str | None = None, encoding: str | None = None
) -> Iterator[Document]:
    """Stream the documents of files, folders, archives or ir_datasets ids. An id may occur only once."""
    labels: dict[str | None, None] = {}
    for record in read_records(sources, language, encoding):
        labels[record.label] = None
        yield Document(record.id, record.text, record.label)
    spellings: dict[str, str] = {}
    for label in filter(None, labels):
        if (other := spellings.setdefault(label.casefold().rstrip("."), label)) != label:
            log.warning("The labels %s and %s count as two classes; if they are one, spell them alike", other, label)


def read_records(
    sources: StrPath | Sequence[StrPath], language: str | None, encoding: str | None
) -> Iterator[DocumentRecord]:
    seen: set[str] = set()
    for source in as_list(sources):
        count, has_text = len(seen), False
        for name, record in _source_records(source, language, encoding):
            if record.id != (docid := record.id.strip()):
                record = record._replace(id=docid)
            if not 0 < len(docid) <= MAX_ID_CHARACTERS:
                raise InputError(f"a document needs an id of 1 to {MAX_ID_CHARACTERS:,} characters", name, record.line)
            if docid in seen:
                raise InputError(f"the id {quoted(docid)} occurs twice; give each document its own", name, record.line)
            if len(record.text) > MAX_DOCUMENT_CHARACTERS:
                raise too_long(name, record.line)
            seen.add(docid)
            has_text = has_text or bool(record.text)
            yield record
        if len(seen) == count:
            raise InputError("this holds no documents; check the path", source)
        if not has_text:
            raise InputError('no document has any text; put it in "contents" or <TEXT>', source)


def too_long(name: str, line: int | None) -> InputError:
    return InputError(f"this document passes the limit of {MAX_DOCUMENT_CHARACTERS:,} characters; split it", name, line)


def _source_records(
    source: StrPath, language: str | None, encoding: str | None
) -> Iterator[tuple[str, DocumentRecord]]:
    """Each document, with the name of its file. A folder holds text files or collection files, not both."""
    if dataset := find_dataset(source, "docs"):
        yield from ((str(source), record) for record in dataset_documents(dataset, source, language))
        return
    examples: dict[str, str] = {}  # of each format met
    for name, relative_path, stream in members(source):
        if relative_path and (_NOT_DOCUMENTS.fullmatch(PurePosixPath(relative_path).name) or not stream.peek()):
            log.log(logging.INFO if stream.peek() else logging.DEBUG, "%s is not read as a document", name)
            continue
        file = TextFile(stream, name, [language] if language else [], encoding, is_bulk=True)
        file_format = document_format(file, relative_path)
        if file_format == "text" and "europarl" in examples:  # a sitting in which nobody speaks
            file_format = "europarl"
        examples.setdefault(file_format, name)
        if "text" in examples and len(examples) > 1:
            remedy = "move it, or name those files"
            raise InputError(f"this is plain text among files of many documents each; {remedy}", examples["text"])
        yield from ((name, record) for record in file_documents(file, file_format, relative_path))
