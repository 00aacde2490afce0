"""The work of a training run so far, kept on disk so that a stopped run can carry on."""

import logging
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from clir_topics.errors import InputError
from clir_topics.models.topics import Topics
from clir_topics.storage.atomic import atomic_folder, finish_replacing
from clir_topics.storage.bundle import is_bundle, open_bundle, read_manifest, save_arrays, seal
from clir_topics.storage.guard import StrPath, beside
from clir_topics.training.members import Lexicons, lexicon_arrays, member_arrays, read_lexicons, read_members

KIND = "checkpoint"
# A fresh run never drops more work than this: only the user does, by deleting it.
PRECIOUS_SECONDS = 120

logger = logging.getLogger(__name__)


class Checkpoint:
    """The finished fits and lexicons, and the state of the one under way. Without an `output` nothing is written."""

    def __init__(self, output: StrPath | None = None) -> None:
        self._latest = None if output is None else beside(output, KIND) / "latest"
        self._settings: Mapping[str, Any] = {}
        self._started = self._next_save = monotonic()
        self.members: list[Topics] = []
        self.traces: list[np.ndarray] = []
        self.fits_done = 0
        self.lexicons: Lexicons = {}
        self.corpus_weights: list[list[float]] = []
        self.state: Mapping[str, np.ndarray] = {}

    def refuse_to_lose_work(self) -> None:
        """Let a fresh run replace what is saved only if that is little."""
        if saved := self._saved():
            seconds = read_manifest(saved, KIND)["metadata"]["seconds"]
            if seconds > PRECIOUS_SECONDS:
                raise InputError(
                    f"this holds {seconds / 60:.0f} minutes of an unfinished run; "
                    "pass --resume to carry on, or delete this folder to start again",
                    saved.parent,
                )
            logger.info("Starting again, without the %.0f s of work that --resume would have kept.", seconds)

    def begin(self, settings: Mapping[str, Any], resume: bool) -> None:
        """Start a run with these settings, or take up the saved one, which must have the same."""
        self._settings, self._started = settings, monotonic()
        if not (resume and (saved := self._saved())):
            if resume:
                logger.info("There is no checkpoint to resume from, so training starts at the beginning.")
            self.save()
            return
        bundle = open_bundle(saved, KIND)
        if change := _first_change(bundle.metadata["settings"], settings):
            raise InputError(
                f"cannot resume, since {change}; repeat the first command, or delete this folder to start again",
                saved.parent,
            )
        self.members, self.traces = read_members(bundle, settings["method"])
        self.lexicons = read_lexicons(bundle, settings["languages"])
        self.fits_done, self.corpus_weights = bundle.metadata["fits_done"], bundle.metadata["corpus_weights"]
        self.state = {
            name.removeprefix("state."): np.array(array)
            for name, array in bundle.arrays.items()
            if name.startswith("state.")
        }
        self._started -= bundle.metadata["seconds"]
        logger.info("Resuming after %.0f s of earlier work.", bundle.metadata["seconds"])

    @property
    def due(self) -> bool:
        return self._latest is not None and monotonic() >= self._next_save

    def save(self, state: Mapping[str, np.ndarray] | None = None) -> None:
        """Replace what is saved, in one step, by the finished work and the running step's `state`."""
        if self._latest is None:
            return
        begun = monotonic()
        worked = begun - self._started
        with atomic_folder(self._latest, True, _is_checkpoint) as draft:
            save_arrays(draft, member_arrays(self.members, self.traces) | lexicon_arrays(self.lexicons))
            save_arrays(draft, {f"state.{name}": np.asarray(array) for name, array in (state or {}).items()})
            done = {"fits_done": self.fits_done, "corpus_weights": self.corpus_weights, "seconds": worked}
            seal(draft, KIND, {"settings": self._settings, **done})
        # Saving takes up to 2% of the time. Within that, a break loses a fifth of the work or 5 minutes.
        self._next_save = monotonic() + max(1, 50 * (monotonic() - begun), min(worked / 5, 300))

    def discard(self) -> None:
        if saved := self._saved():
            if not _is_checkpoint(saved):
                logger.warning("%s holds files of yours, so it is left in place.", saved)
                return
            # Renamed first, so that a kill midway leaves no half of a checkpoint.
            shutil.rmtree(beside(saved, "partial"), ignore_errors=True)
            saved.rename(beside(saved, "partial"))
            shutil.rmtree(beside(saved, "partial"), ignore_errors=True)
            beside(saved, "lock").unlink(missing_ok=True)
            with suppress(OSError):
                saved.parent.rmdir()

    def _saved(self) -> Path | None:
        if self._latest is None:
            return None
        finish_replacing(self._latest)
        return self._latest if self._latest.exists() else None


def _is_checkpoint(folder: Path) -> bool:
    return is_bundle(folder, KIND)


def _first_change(saved: Mapping[str, Any], current: Mapping[str, Any]) -> str | None:
    if saved["corpus"] != current["corpus"]:
        return "the corpus or its analyzers have changed"
    for name, value in current.items():
        if saved.get(name) != value:
            before, now = ("the default" if each is None else each for each in (saved.get(name), value))
            return f"the setting {name} was {before} and is now {now}"
    return None
