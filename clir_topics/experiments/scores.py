"""What is kept of an experiment's evaluations, so that a summary needs no run to be read again."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
import orjson

from clir_topics.evaluation.tables import Table
from clir_topics.storage.atomic import atomic_file


class Result(NamedTuple):
    """One run's means. A row without a model has no corpus, K or seed; one that was not searched for has no scorer."""

    topic_set: str
    direction: str
    corpus: str
    num_topics: tuple[int, ...]
    scorer: str
    topics: int
    means: dict[str, float]
    row: str
    label: str
    fields: str
    seed: int | None

    @property
    def size(self) -> str:
        return "+".join(map(str, self.num_topics))


@dataclass(frozen=True)
class Scores:
    """Of one task, or of all."""

    results: list[Result]
    tables: list[Table]

    def write(self, path: Path) -> None:
        with atomic_file(path, binary=True) as stream:
            stream.write(orjson.dumps(msgspec.to_builtins(self)))

    @classmethod
    def read(cls, paths: Iterable[Path]) -> "Scores":
        parts = [msgspec.convert(orjson.loads(path.read_bytes()), cls) for path in paths]
        return cls([each for part in parts for each in part.results], [each for part in parts for each in part.tables])
