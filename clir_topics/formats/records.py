"""What the readers yield, whatever the file's format."""

from typing import NamedTuple


class Document(NamedTuple):
    id: str
    text: str
    label: str | None = None


class DocumentRecord(NamedTuple):
    """A document as its file holds it. `title` and `url` serve to link Wikipedia's pages."""

    line: int | None
    id: str
    text: str
    label: str | None = None
    title: str | None = None
    url: str | None = None


class TopicRecord(NamedTuple):
    """A topic in one language. Its fields are `title`, `desc` and `narr`, or only `text`."""

    line: int | None
    id: str
    fields: dict[str, str]
    language: str | None = None
    source: str | None = None


class DictionaryEntry(NamedTuple):
    source: str
    target: str
    probability: float | None = None
