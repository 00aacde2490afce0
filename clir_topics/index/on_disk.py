"""Arrays too large for memory: written a piece at a time, and sorted through a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np

BLOCK_KEYS = 4_000_000


@contextmanager
def appending(file: Path) -> Iterator[Callable[[np.ndarray], None]]:
    """A function that appends a vector to a `.npy` file. It must be called at least once."""
    header: dict[str, Any] = {"fortran_order": False, "shape": (0,)}

    def append(values: np.ndarray) -> None:
        if "descr" not in header:
            header["descr"] = values.dtype.str
            np.lib.format.write_array_header_1_0(stream, header)
        stream.write(np.ascontiguousarray(values, header["descr"]).data)
        header["shape"] = (header["shape"][0] + len(values),)

    with open(file, "wb") as stream:
        yield append
        stream.seek(0)  # the format leaves room in its header for the length to grow
        np.lib.format.write_array_header_1_0(stream, header)


class DiskSort:
    """Sorts 64-bit keys. Those that agree above their `low_bits` form a group, which no block cuts."""

    def __init__(self, folder: Path, low_bits: int) -> None:
        self._file, self._low_bits = TemporaryFile(dir=folder), np.uint64(low_bits)  # noqa: SIM115
        self._step = max(BLOCK_KEYS // 4000, 1)
        self._runs: list[tuple[int, int, np.ndarray]] = []  # start, length, and every step-th key

    def add(self, keys: np.ndarray) -> None:
        keys.sort()
        self._runs.append((self._file.tell(), len(keys), keys[:: self._step].copy()))
        self._file.write(keys.data)

    def blocks(self) -> Iterator[np.ndarray]:
        """All keys in order, in one or more blocks of about BLOCK_KEYS. They can be had once."""
        every = BLOCK_KEYS // self._step
        samples = np.sort(np.concatenate([sample for *_, sample in self._runs]))
        bounds = np.unique(samples[every::every] >> self._low_bits << self._low_bits)
        with self._file:
            for low, high in pairwise(np.array([0, *bounds.tolist(), 2**64 - 1], np.uint64)):
                keys = np.concatenate([self._between(*run, low, high) for run in self._runs])
                keys.sort()
                yield keys

    def _between(self, start: int, length: int, sample: np.ndarray, low: np.uint64, high: np.uint64) -> np.ndarray:
        first, last = np.clip((sample.searchsorted([low, high]) - [1, 0]) * self._step, 0, length).tolist()
        self._file.seek(start + 8 * first)
        keys = np.frombuffer(self._file.read(8 * (last - first)), np.uint64)
        return keys[slice(*keys.searchsorted([low, high]))]
