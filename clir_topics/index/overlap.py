"""Keeps the cores busy while one thread reads, sorts or waits for the disk."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")


def one_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """The items, none of which is None. Each is made on another thread while the one before is in use."""
    with ThreadPoolExecutor(1) as pool:
        upcoming = pool.submit(next, items, None)
        while (item := upcoming.result()) is not None:
            upcoming = pool.submit(next, items, None)
            yield item


@contextmanager
def flushing(folder: Path) -> Iterator[None]:
    """Send the arrays that are in `folder` now to the disk, while the block runs."""
    with ThreadPoolExecutor(1) as pool:
        flushed = pool.map(_flush, list(folder.glob("*.npy")))
        yield
        list(flushed)


def _flush(file: Path) -> None:
    with open(file, "rb+") as stream:
        os.fsync(stream.fileno())
