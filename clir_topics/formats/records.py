"""What the readers yield, whatever the file's format."""

from typing import NamedTuple


class Document(NamedTuple):
    id: str
    text: str
    label: str | None = None
