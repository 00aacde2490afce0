"""A folder of `.npy` arrays under one JSON manifest, which holds a checksum of every file and of itself."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
import orjson
import xxhash
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.storage.digests import file_digest, has_digest
from clir_topics.storage.guard import StrPath
from clir_topics.version import __version__

# The format in which each kind is written. Earlier ones are still read.
FORMAT_VERSIONS = {"model": 2, "checkpoint": 2, "topic index": 2}
MANIFEST = "manifest.json"
_MATRIX_PARTS = ("data", "indices", "indptr", "shape")

Storable: TypeAlias = np.ndarray | sparse.csr_array | list[str]


@dataclass(frozen=True)
class Bundle:
    """An opened folder. Its arrays are memory-mapped, and stay valid if the folder is replaced."""

    path: Path
    metadata: dict[str, Any]
    arrays: dict[str, np.ndarray]
    digest: str
    version: int

    def strings(self, name: str) -> list[str]:
        return orjson.loads(self.arrays[name].data)

    def matrix(self, name: str) -> sparse.csr_array:
        data, indices, indptr, shape = (self.arrays[f"{name}.{part}"] for part in _MATRIX_PARTS)
        try:
            matrix = sparse.csr_array((data, indices, indptr), shape=tuple(shape))
            matrix.check_format()
        except ValueError as error:
            raise InputError(f"the matrix {name} is damaged ({error}); rebuild it", self.path) from None
        return matrix


def save_arrays(folder: Path, arrays: Mapping[str, Storable]) -> None:
    """Write arrays, sparse matrices and lists of strings. `seal` completes the folder."""
    folder.mkdir(exist_ok=True)
    for name, array in _plain_arrays(arrays):
        with open(folder / f"{name}.npy", "wb") as stream:
            # Given a real file, numpy writes through C and misses a full disk at the last buffer.
            np.save(SimpleNamespace(write=stream.write), array, allow_pickle=False)


def content_digest(metadata: Any, arrays: Mapping[str, Storable]) -> str:
    """A digest of values, which unlike a manifest's needs no folder and outlasts the package's version."""
    parts = {
        name: (array.dtype.str, array.shape, xxhash.xxh3_128_hexdigest(np.ravel(array).data))
        for name, array in _plain_arrays(arrays)
    }
    return _manifest_digest({"metadata": metadata, "arrays": parts})


def seal(folder: Path, kind: str, metadata: Mapping[str, Any]) -> str:
    """Write the manifest over the arrays in `folder`, and return its digest. Subfolders are only named."""
    manifest: dict[str, Any] = {
        "kind": kind,
        "format_version": FORMAT_VERSIONS.get(kind, 1),
        "package_version": __version__,
        "metadata": metadata,
        "files": {file.name: file_digest(file) for file in sorted(folder.glob("*.npy"))},
        "folders": sorted(entry.name for entry in folder.iterdir() if entry.is_dir()),
    }
    manifest["digest"] = _manifest_digest(manifest)
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    return manifest["digest"]


def open_bundle(path: StrPath, kind: str) -> Bundle:
    """Open a sealed folder, refusing one that is damaged, edited, of another kind or of a newer format."""
    folder = Path(path)
    manifest = read_manifest(folder, kind)
    arrays = {}
    for name, digest in manifest["files"].items():
        file = folder / name
        damaged = InputError(f"this file is missing, cut short or edited; copy or build the {kind} again", file)
        if not (file.is_file() and has_digest(file, digest)):
            raise damaged
        try:
            arrays[file.stem] = _map(file)
        except ValueError:
            raise damaged from None
    if read_manifest(folder, kind)["digest"] != manifest["digest"]:
        raise InputError(f"the {kind} was replaced while it was being opened; try again", folder)
    return Bundle(folder, manifest["metadata"], arrays, manifest["digest"], manifest["format_version"])


def map_arrays(folder: Path) -> dict[str, np.ndarray]:
    """The arrays of a folder that is still being written, unchecked."""
    return {file.stem: _map(file) for file in folder.glob("*.npy")}


def is_current(folder: Path, kind: str) -> bool:
    """Whether `folder` is in the format that would be written now."""
    return read_manifest(folder, kind)["format_version"] == FORMAT_VERSIONS[kind]


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    """The checked manifest alone, without reading any array."""
    file = folder / MANIFEST
    if not file.is_file():
        raise InputError(f"there is no {kind} here; check the path", folder)
    damaged = InputError(f"this file is cut short or edited; copy or build the {kind} again", file)
    try:
        manifest = orjson.loads(file.read_bytes())
        found, known = manifest["kind"], FORMAT_VERSIONS.get(manifest["kind"], 1)
        newer = manifest["format_version"] > known
    except (ValueError, KeyError, TypeError):
        raise damaged from None
    if newer:
        raise InputError(
            f"this {kind} has format {manifest['format_version']} and this release reads up to "
            f"{known}; upgrade clir-topics",
            folder,
        )
    if manifest.pop("digest", None) != (digest := _manifest_digest(manifest)):
        raise damaged
    if found != kind:
        raise InputError(f"this is a {found}, not a {kind}; check the path", folder)
    return manifest | {"digest": digest}


def is_bundle(folder: Path, kind: str | None = None) -> bool:
    """Whether `folder` holds a `kind` and nothing else at any depth, so that replacing it loses nothing of the user's.

    With no `kind`, any will do, even one whose manifest is damaged.
    """
    if not folder.is_dir():
        return False
    entries = [entry for entry in folder.iterdir() if entry.name not in (MANIFEST, ".DS_Store")]
    try:
        manifest = orjson.loads((folder / MANIFEST).read_bytes())
        found, written = manifest["kind"], {*manifest["files"], *manifest["folders"]}
    except (OSError, ValueError, KeyError, TypeError):
        found, written = None, {entry.name for entry in entries if entry.suffix == ".npy" or entry.is_dir()}
    return kind in (None, found) and all(
        entry.name in written and (entry.is_file() or is_bundle(entry)) for entry in entries
    )


def _map(file: Path) -> np.ndarray:
    return np.asarray(np.load(file, mmap_mode="r", allow_pickle=False))


def _plain_arrays(values: Mapping[str, Storable]) -> Iterator[tuple[str, np.ndarray]]:
    for name, value in values.items():
        if isinstance(value, list):
            yield name, np.frombuffer(orjson.dumps(value), np.uint8)
        elif isinstance(value, np.ndarray):
            yield name, value
        else:
            for part in _MATRIX_PARTS:
                yield f"{name}.{part}", np.asarray(getattr(value, part))


def _manifest_digest(manifest: Mapping[str, Any]) -> str:
    return xxhash.xxh3_128_hexdigest(json.dumps(manifest, sort_keys=True).encode())
