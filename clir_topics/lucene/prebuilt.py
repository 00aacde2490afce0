"""Pyserini's names for its prebuilt indexes, through its own catalogue, downloads and cache."""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

from clir_topics.errors import InputError
from clir_topics.lucene.delegate import delegate
from clir_topics.lucene.jvm import java_calls
from clir_topics.storage.guard import StrPath


def find_index(index: StrPath) -> Path:
    """The folder that `--index` means. As in Pyserini, a bare name that no file has is that of a prebuilt index."""
    if os.path.lexists(index) or Path(index).name != os.fspath(index):
        return Path(index)
    return prebuilt_index(os.fspath(index))


def prebuilt_index(name: str) -> Path:
    """The folder of a prebuilt index, such as "neuclir22-fa". Pyserini downloads it unless its cache has it."""
    return delegate(_fetch, name)


def _fetch(name: str) -> Path:
    try:
        with java_calls():  # on import, Pyserini 1 reads its catalogue from Java, and newer ones from the network
            from pyserini.prebuilt_index_info import TF_INDEX_INFO
            from pyserini.util import download_prebuilt_index
        known = name in TF_INDEX_INFO
    except OSError as error:
        raise InputError(
            f"there is no such folder, and Pyserini's catalogue of prebuilt indexes cannot be fetched ({error}); "
            "give the index's path",
            name,
        ) from None
    if not known:
        raise InputError("there is no such folder, nor a prebuilt index of words by that name; check the path", name)
    try:
        with redirect_stdout(sys.stderr):
            return Path(download_prebuilt_index(name, verbose=False))
    except (AssertionError, ValueError) as error:  # Pyserini asserts the size and checksum
        raise InputError(f"Pyserini could not download this index ({error}); check the network", name) from None
