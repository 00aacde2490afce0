"""Sparse matrices too large for memory, written and read a block of rows at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.storage.bundle import save_arrays

BLOCK_ENTRIES = 8_000_000


@dataclass(frozen=True)
class DiskMatrix:
    """A matrix in the files that `Bundle.matrix` opens."""

    folder: Path
    name: str

    def write(self, blocks: Iterable[sparse.csr_array]) -> "DiskMatrix":
        """Write one or more blocks, each below the last."""
        sizes = [np.zeros(1, np.int32)]
        with appending(self._file("data")) as data, appending(self._file("indices")) as indices:
            for block in blocks:
                data(block.data)
                indices(block.indices.astype(np.int32, copy=False))
                sizes.append(np.diff(block.indptr))
        indptr = np.cumsum(np.concatenate(sizes), dtype=np.int64)
        if indptr[-1] >= 2**31:
            raise InputError("the collection is too large for one index; split it, and search the parts together")
        shape = np.array([len(indptr) - 1, block.shape[1]])
        save_arrays(self.folder, {f"{self.name}.indptr": indptr.astype(np.int32), f"{self.name}.shape": shape})
        return self

    @property
    def shape(self) -> tuple[int, int]:
        return tuple(self._read("shape").tolist())

    def rows(self, start: int, stop: int) -> sparse.csr_array:
        indptr = self._read("indptr", slice(start, stop + 1))
        data, indices = (self._read(part, slice(indptr[0], indptr[-1])) for part in ("data", "indices"))
        return sparse.csr_array((data, indices, indptr - indptr[0]), shape=(stop - start, self.shape[1]))

    def blocks(self, entries: int | None = None) -> Iterator[sparse.csr_array]:
        """All rows in order, about `entries` entries at a time."""
        for start, stop in _ranges(self._read("indptr"), entries or BLOCK_ENTRIES):
            yield self.rows(start, stop)

    def transpose(self, name: str) -> "DiskMatrix":
        """Write the transpose beside this matrix: turn each block, then join the results in strips."""
        with TemporaryDirectory(dir=self.folder) as scratch:
            pieces: list[DiskMatrix] = []
            indptr = np.zeros(self.shape[1] + 1, np.int64)
            for block in self.blocks():
                turned = block.T.tocsr()
                indptr += turned.indptr
                pieces.append(DiskMatrix(Path(scratch), str(len(pieces))).write([turned]))
            return DiskMatrix(self.folder, name).write(
                sparse.hstack([piece.rows(start, stop) for piece in pieces], format="csr")
                for start, stop in _ranges(indptr, BLOCK_ENTRIES)
            )

    def _file(self, part: str) -> Path:
        return self.folder / f"{self.name}.{part}.npy"

    def _read(self, part: str, span: slice = slice(None)) -> np.ndarray:
        return read_span(self._file(part), span)


def read_span(file: Path, span: slice) -> np.ndarray:
    """Part of a saved array. It is copied, since pages that stay mapped count as memory in use."""
    return np.array(np.load(file, mmap_mode="r")[span])


@contextmanager
def appending(file: Path) -> Iterator[Any]:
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


def _ranges(indptr: np.ndarray, entries: int) -> Iterator[tuple[int, int]]:
    cuts = np.searchsorted(indptr, np.arange(entries, indptr[-1], entries))
    return pairwise([0, *np.unique([*cuts, len(indptr) - 1]).tolist()])
