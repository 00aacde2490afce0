"""Training corpora."""

from collections.abc import Iterator, Sequence

from clir_topics.formats.documents import read_documents
from clir_topics.formats.records import Document
from clir_topics.storage.atomic import StrPath


def read_training(
    sources: Sequence[tuple[str, StrPath]],
    *,
    line_parallel: bool = False,
    links: StrPath | Sequence[StrPath] | None = None,
    encoding: str | None = None,
) -> dict[str, Iterator[Document]]:
    return {
        language: read_documents([path for code, path in sources if code == language], encoding=encoding)
        for language in dict(sources)
    }
