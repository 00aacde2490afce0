"""Tab-separated tables."""

from collections.abc import Iterable

from clir_topics.storage.atomic import StrPath, atomic_file


def write_table(path: StrPath, rows: Iterable[Iterable[object]]) -> None:
    with atomic_file(path) as stream:
        stream.writelines("\t".join(" ".join(str(cell).split()) for cell in row) + "\n" for row in rows)
