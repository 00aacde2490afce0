"""Where things lie in an index's folder, and which folders this package wrote."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import orjson
import xxhash

from clir_topics.errors import InputError
from clir_topics.lucene import AnalyzerSpec
from clir_topics.storage.bundle import is_bundle, read_manifest
from clir_topics.storage.guard import StrPath, beside

KIND = "topic index"
AUXILIARY = "clir-topics"
MODEL = "model"
THETA = "theta"
# Left in a Lucene index that was built here. Lucene records neither its author nor its analyzer.
RECEIPT = "clir-topics.json"


def auxiliary_path(index: StrPath, topic_index: StrPath | None) -> Path:
    return Path(index, AUXILIARY) if topic_index is None else Path(topic_index)


def way_to_lucene(index: Path, auxiliary: Path) -> str:
    """The relative path that tells an update of one index from a mix-up of two."""
    return os.path.relpath(index.resolve(), auxiliary.resolve())


def saved_settings(auxiliary: Path) -> dict[str, Any]:
    """What the auxiliary index was built with; nothing if there is none, or its manifest is damaged."""
    try:
        return read_manifest(auxiliary, KIND)["metadata"]
    except InputError:
        return {}


def is_auxiliary(folder: Path) -> bool:
    """Whether `folder` holds an auxiliary index, sound or damaged, and nothing else."""
    return is_bundle(folder, KIND) or (
        not saved_settings(folder) and (folder / "term_counts.npy").exists() and is_bundle(folder)
    )


def write_receipt(index: Path, analyzer: AnalyzerSpec) -> None:
    files = sorted(file.name for file in index.iterdir() if file.is_file())
    receipt = {"commit": _commit_digest(index), "analyzer": asdict(analyzer), "files": files}
    (index / RECEIPT).write_text(json.dumps(receipt, indent=1) + "\n", encoding="utf-8")


def recorded_analyzer(index: Path) -> AnalyzerSpec | None:
    """The analyzer of a Lucene index that was built here and has not been changed since."""
    receipt = _receipt(index)
    return AnalyzerSpec(**receipt["analyzer"]) if receipt else None


def known_analyzer(index: Path, auxiliary: Path) -> AnalyzerSpec | None:
    """The analyzer that a Lucene index was built with here, or else was last said to have."""
    said = saved_settings(auxiliary).get("analyzer")
    return recorded_analyzer(index) or (AnalyzerSpec(**said) if said else None)


def is_own_index(folder: Path) -> bool:
    """Whether `folder` holds only what `index --input` wrote: no file or later commit of the user's."""
    if not (receipt := _receipt(folder)):
        return False
    auxiliary = folder / AUXILIARY
    hidden = [beside(auxiliary, purpose).name for purpose in ("lock", "partial", "replaced", "unfinished")]
    written = {*receipt["files"], RECEIPT, AUXILIARY, ".DS_Store", *hidden}
    return {entry.name for entry in folder.iterdir()} <= written and (is_auxiliary(auxiliary) or not auxiliary.exists())


def _receipt(index: Path) -> dict[str, Any] | None:
    try:
        receipt = orjson.loads((index / RECEIPT).read_bytes())
        return receipt if receipt["commit"] == _commit_digest(index) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _commit_digest(index: Path) -> str:
    """Read without Lucene, so that an index too damaged to open can still be replaced."""
    return xxhash.xxh3_128_hexdigest(b"".join(file.read_bytes() for file in sorted(index.glob("segments_*"))))
