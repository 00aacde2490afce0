"""Where things lie in an index's folder, and which folders this package wrote."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from clir_topics.lucene import AnalyzerSpec, LuceneIndex
from clir_topics.storage.atomic import StrPath, beside
from clir_topics.storage.bundle import is_bundle

KIND = "topic index"
AUXILIARY = "clir-topics"
MODEL = "model"
# Left in a Lucene index that was built here. Lucene records neither its author nor its analyzer.
RECEIPT = "clir-topics.json"


def auxiliary_path(index: StrPath, topic_index: StrPath | None) -> Path:
    return Path(index, AUXILIARY) if topic_index is None else Path(topic_index)


def is_auxiliary(folder: Path) -> bool:
    """Whether `folder` holds an auxiliary index and nothing else."""
    return is_bundle(folder, KIND)


def write_receipt(lucene: LuceneIndex, analyzer: AnalyzerSpec) -> None:
    files = sorted(file.name for file in lucene.path.iterdir() if file.is_file())
    receipt = {"commit": lucene.fingerprint, "analyzer": asdict(analyzer), "files": files}
    (lucene.path / RECEIPT).write_text(json.dumps(receipt, indent=1) + "\n", encoding="utf-8")


def recorded_analyzer(index: Path) -> AnalyzerSpec | None:
    """The analyzer of a Lucene index that was built here and has not been changed since."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        receipt = json.loads((index / RECEIPT).read_bytes())
        if receipt["commit"] == LuceneIndex(index).fingerprint:
            return AnalyzerSpec(**receipt["analyzer"])
    return None


def is_own_index(folder: Path) -> bool:
    """Whether `folder` holds only what `index --input` wrote: no file or later commit of the user's."""
    auxiliary = folder / AUXILIARY
    hidden = [beside(auxiliary, purpose).name for purpose in ("lock", "partial", "replaced", "unfinished")]
    try:
        written = {
            *json.loads((folder / RECEIPT).read_bytes())["files"],
            RECEIPT,
            AUXILIARY,
            ".DS_Store",
            *hidden,
        }
    except (OSError, ValueError, KeyError, TypeError):
        return False
    return {entry.name for entry in folder.iterdir()} <= written and (
        is_auxiliary(auxiliary) or not auxiliary.exists()
    )
