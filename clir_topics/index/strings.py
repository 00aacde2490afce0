"""Millions of ids or terms, found and read in place, so that opening an index makes no string of them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from clir_topics.tokens import spans

_PARTS = ("text", "starts", "hashes", "by_hash")


class Strings:
    """Distinct strings: their lines of UTF-8, and their 64-bit hashes in sorted order."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._text, self._starts, self._hashes, self._by_hash = (arrays[f"{name}.{part}"] for part in _PARTS)

    @staticmethod
    def arrays(name: str, strings: Sequence[str]) -> dict[str, np.ndarray]:
        text = np.frombuffer("".join([string.replace("\n", " ") + "\n" for string in strings]).encode(), np.uint8)
        starts, hashes = np.concatenate([[0], np.flatnonzero(text == ord("\n")) + 1]), _hashes(strings)
        by_hash = np.argsort(hashes).astype(np.int32)
        parts: list[np.ndarray] = [text, starts, hashes[by_hash], by_hash]
        return {f"{name}.{part}": array for part, array in zip(_PARTS, parts, strict=True)}

    def __len__(self) -> int:
        return len(self._hashes)

    def __getitem__(self, number: int) -> str:
        return self._text[self._starts[number] : self._starts[number + 1] - 1].tobytes().decode()

    def __contains__(self, string: str) -> bool:
        return bool(self.find([string])[0] >= 0)

    def find(self, strings: Iterable[str]) -> np.ndarray:
        """Each string's number, or -1."""
        return self._find(_hashes(strings))

    def shared_with(self, other: "Strings") -> list[str]:
        return other.take(other._by_hash[self._find(other._hashes) >= 0])

    def take(self, numbers: np.ndarray | None = None) -> list[str]:
        """The strings with these numbers, or all."""
        text = self._text if numbers is None else self._text[spans(self._starts, numbers)[0]]
        return text.tobytes().decode().split("\n")[:-1]

    def _find(self, hashes: np.ndarray) -> np.ndarray:
        places = self._hashes[:-1].searchsorted(hashes)
        return np.where(self._hashes[places] == hashes, self._by_hash[places], np.int64(-1))


def _hashes(strings: Iterable[str]) -> np.ndarray:
    return np.array([xxh3_64_intdigest(string.encode(errors="replace")) for string in strings], np.uint64)
