"""What the readers yield, whatever the file's format."""

from typing import NamedTuple


class Document(NamedTuple):
    id: str
    text: str
    label: str | None = None


class DocumentRecord(NamedTuple):
    """A document as its file holds it. Links find it by its id or `title`."""

    line: int | None
    id: str
    text: str
    label: str | None = None
    title: str | None = None
    is_wikipedia: bool = False


class TopicRecord(NamedTuple):
    """A topic in one language. Its fields are among `title`, `desc` and `narr`."""

    line: int | None
    id: str
    fields: dict[str, str]
    language: str | None = None
    source: str | None = None


class DictionaryEntry(NamedTuple):
    source: str
    target: str
    probability: float | None = None
