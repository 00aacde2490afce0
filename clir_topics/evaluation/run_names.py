"""The names under which runs appear in tables."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from clir_topics.errors import InputError
from clir_topics.evaluation.topic_ids import some
from clir_topics.storage.atomic import as_list
from clir_topics.storage.guard import StrPath

Runs = StrPath | Iterable[StrPath] | Mapping[str, Any]

logger = logging.getLogger(__name__)


def name_runs(runs: Runs) -> dict[str, Any]:
    """Each run under the label of its `LABEL=FILE`, else its file name, or its path where two names are equal."""
    if isinstance(runs, Mapping):
        return dict(runs)
    given = [_labelled(run) for run in as_list(runs)]
    paths = Counter(path for _, path in given)
    if sidecars := {Path(f"{path}.json") for path in paths}.intersection(paths):  # as `runs/*` brings in
        logger.info(f"Left out as the settings of a run: {some(sorted(path.name for path in sidecars))}.")
    file_names = Counter(path.name for label, path in given if not label)
    named: dict[str, Path] = {}
    for label, path in given:
        name = label or (path.name if file_names[path.name] == 1 else str(path))
        if paths[path] > 1:
            raise InputError("this run is given twice; give it once", path)
        if name in named:
            raise InputError(f"two runs are labelled {name!r}; give each a label of its own")
        if path not in sidecars:
            named[name] = path
    return named


def with_baseline(named: dict[str, Any], baseline: StrPath) -> tuple[dict[str, Any], str]:
    """The runs and the baseline's name. It is given by name or by path, and may be a further run."""
    if str(baseline) in named and not os.path.exists(baseline):
        return named, str(baseline)
    label, path = _labelled(baseline)
    files = {name: Path(run) for name, run in named.items() if isinstance(run, str | os.PathLike)}
    for name, file in files.items():
        if file.resolve() == path.resolve():
            return named, name
    if not path.exists():
        raise InputError(f"the baseline {str(baseline)!r} is no run and no file; choose from {', '.join(named)}")
    if (name := label or (str(path.absolute()) if path.name in named else path.name)) in named:
        raise InputError(f"two runs are labelled {name!r}; give each a label of its own")
    return {name: path} | named, name


def files_of(*sources: Any) -> list[StrPath]:
    """Those of the runs or qrels that are files."""
    return [source for source in sources if isinstance(source, str | os.PathLike)]


def _labelled(run: StrPath) -> tuple[str, Path]:
    """Labels and paths may both hold `=`, so the cut falls where it leaves a file."""
    text = os.fspath(run)
    cuts = [(text[:place], text[place + 1 :]) for place, character in enumerate(text) if character == "="]
    for label, path in [("", text), *cuts]:
        if os.path.exists(path := os.path.expanduser(path)):
            return label.strip(), Path(path)
    return "", Path(text)
