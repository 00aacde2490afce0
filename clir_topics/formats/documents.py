"""Collections: the documents of files, folders, archives and ir_datasets."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from clir_topics.errors import InputError
from clir_topics.formats.datasets import dataset_documents, find_dataset
from clir_topics.formats.document_files import document_format, file_documents
from clir_topics.formats.folders import members
from clir_topics.formats.records import Document, DocumentRecord
from clir_topics.formats.text import TextFile, quoted
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS, MAX_ID_CHARACTERS
from clir_topics.storage.atomic import StrPath, as_list

log = logging.getLogger(__name__)

_NEVER_DOCUMENTS = re.compile(r"(?i:[\d_]*read_?me(\.\w+)*|.*\.(dtd|xsd|ent|md5))|LICEN[CS]E|COPY(ING|RIGHT)")
_DOCUMENTS_ONLY_AMONG_TEXTS = re.compile(
    r"(?i).*readme.*|(licen[cs]e|copyright|notes?|manifest|changes|(md5|sha\d+|check)sums?)(\.\w+)?"
)


def read_documents(
    sources: StrPath | Sequence[StrPath], *, language: str | None = None, encoding: str | None = None
) -> Iterator[Document]:
    """Stream the documents of files, folders, archives or ir_datasets ids. An id may occur only once."""
    for record in read_records(sources, language, encoding):
        yield Document(record.id, record.text, record.label)


def read_records(
    sources: StrPath | Sequence[StrPath], language: str | None, encoding: str | None
) -> Iterator[DocumentRecord]:
    seen: set[str] = set()
    for source in as_list(sources):
        count, has_text = len(seen), False
        for name, (line, docid, text, *rest) in _source_records(source, language, encoding):
            docid = docid.strip()
            if not 0 < len(docid) <= MAX_ID_CHARACTERS:
                raise InputError(f"a document needs an id of 1 to {MAX_ID_CHARACTERS:,} characters", name, line)
            if docid in seen:
                raise InputError(f"the id {quoted(docid)} occurs twice; give each document its own", name, line)
            seen.add(docid)
            has_text = has_text or bool(text)
            yield DocumentRecord(line, docid, document_text(text, name, line), *rest)
        if len(seen) == count:
            raise InputError("this holds no documents; check the path", source)
        if not has_text:
            raise InputError('no document has any text; put it in "contents" or <TEXT>', source)


def document_text(text: str, name: str, line: int | None) -> str:
    """`text` within the limit, with accents composed: Lucene takes é and e + ´ for different letters."""
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(
            f"this document passes the limit of {MAX_DOCUMENT_CHARACTERS:,} characters; split it", name, line
        )
    return unicodedata.normalize("NFC", text)


def _source_records(
    source: StrPath, language: str | None, encoding: str | None
) -> Iterator[tuple[str, DocumentRecord]]:
    """Each document, with the name of its file. A folder holds text files or collection files, not both."""
    if dataset := find_dataset(source, "docs"):
        yield from ((str(source), record) for record in dataset_documents(dataset, source, language))
        return
    examples: dict[str, str] = {}  # of each format met
    undecided: list[tuple[str, DocumentRecord]] = []
    skipped = []
    for name, relative_path, stream in members(source):
        file_name = PurePosixPath(relative_path or "").name
        if _NEVER_DOCUMENTS.fullmatch(file_name):
            skipped.append(file_name)
            continue
        file = TextFile(stream, name, [language] if language else [], encoding)
        file_format = document_format(file, relative_path)
        if file_format == "text" and "europarl" in examples:  # a sitting in which nobody speaks
            file_format = "europarl"
        if file_format == "text" and relative_path is not None:
            record = DocumentRecord(None, relative_path, file.read(MAX_DOCUMENT_CHARACTERS).strip())
            if "text" not in examples and (not record.text or _DOCUMENTS_ONLY_AMONG_TEXTS.fullmatch(file_name)):
                undecided.append((name, record))
                continue
            records = iter([record])
        else:
            records = file_documents(file, file_format, relative_path)
        examples.setdefault(file_format, name)
        if "text" in examples and len(examples) > 1:
            raise InputError(
                "this is plain text among files that hold many documents each; move it, or name those files",
                examples["text"],
            )
        yield from ((name, record) for record in records)
    if examples.keys() <= {"text"}:
        yield from undecided
    else:
        skipped += [record.id for _, record in undecided]
    if skipped:
        log.info("%s: not read as documents: %s", source, quoted(", ".join(skipped)))
