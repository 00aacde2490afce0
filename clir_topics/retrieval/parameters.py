"""How a part of a search declares its settings: as fields of a small dataclass, with the values that `tune` tries."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

Weight = Annotated[float, Meta(ge=0, le=10**9)]
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=10**9)]

FACTORS = (0, 0.3, 3)


@dataclass(frozen=True)
class Tried:
    """Marks a field for which `tune` tries the values `among`, or the scorer's own value `times` each factor."""

    among: Sequence[float] = ()
    times: Sequence[float] = ()


@dataclass(frozen=True)
class Parameters:
    def idle(self) -> Collection[str]:
        """The settings that have no effect, given the values of the others. "sources" stands for all their weights."""
        return ()
