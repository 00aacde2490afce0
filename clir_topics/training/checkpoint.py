"""The work of a training run so far, kept on disk so that a stopped run can carry on."""

import logging
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from clir_topics.errors import InputError
from clir_topics.models.topics import Topics
from clir_topics.storage.atomic import atomic_folder, beside
from clir_topics.storage.bundle import is_bundle, open_bundle, read_manifest, save_arrays, seal
from clir_topics.training.stored import Lexicons, lexicon_arrays, member_arrays, read_lexicons, read_members

KIND = "checkpoint"
# A checkpoint of more work than this is never dropped unless the user deletes it.
PRECIOUS_SECONDS = 120

logger = logging.getLogger(__name__)


class Checkpoint:
    """Finished lexicons and members, and the state of the fit under way. With no folder nothing is written."""

    def __init__(self, folder: Path | None, settings: Mapping[str, Any]) -> None:
        self.folder, self.settings = folder, settings
        self.lexicons: Lexicons = {}
        self.members: list[Topics] = []
        self.traces: list[np.ndarray] = []
        self.fits_done = 0
        self.state: Mapping[str, np.ndarray] = {}
        self._started = self._next_save = monotonic()

    def restore(self, languages: Sequence[str]) -> None:
        """Take up the saved work, which must be of the same corpus and settings."""
        if self.folder is None or not self.folder.exists():
            logger.info("There is no checkpoint to resume from, so training starts at the beginning.")
            return
        bundle = open_bundle(self.folder, KIND)
        if changed := _changes(bundle.metadata["settings"], self.settings):
            raise InputError(
                f"cannot resume, since {changed}; repeat the first command, or delete this folder to start again",
                self.folder,
            )
        self.lexicons = read_lexicons(bundle, languages)
        self.members, self.traces = read_members(bundle, self.settings["method"])
        self.fits_done = bundle.metadata["fits_done"]
        self.state = {
            name.removeprefix("state."): np.array(array)
            for name, array in bundle.arrays.items()
            if name.startswith("state.")
        }
        self._started -= bundle.metadata["seconds"]
        logger.info("Resuming after %.0f s of earlier work.", bundle.metadata["seconds"])

    @property
    def due(self) -> bool:
        return self.folder is not None and monotonic() >= self._next_save

    def save(self, state: Mapping[str, np.ndarray] | None = None) -> None:
        """Replace the saved checkpoint, in one step, by the finished work and the running fit's `state`."""
        assert self.folder is not None
        begun = monotonic()
        worked = begun - self._started
        with atomic_folder(self.folder, True, _is_checkpoint) as draft:
            save_arrays(draft, lexicon_arrays(self.lexicons) | member_arrays(self.members, self.traces))
            save_arrays(draft, {f"state.{name}": np.asarray(array) for name, array in (state or {}).items()})
            seal(draft, KIND, {"settings": self.settings, "fits_done": self.fits_done, "seconds": worked})
        # Saving takes at most 2% of the time. Within that, a break loses a fifth of the work or five minutes.
        self._next_save = monotonic() + max(1, 50 * (monotonic() - begun), min(worked / 5, 300))


def refuse_to_discard(folder: Path) -> None:
    """Let a fresh run replace the checkpoint in `folder` only if little work is lost."""
    if not folder.exists():
        return
    seconds = read_manifest(folder, KIND)["metadata"]["seconds"]
    if seconds > PRECIOUS_SECONDS:
        raise InputError(
            f"this holds {seconds / 60:.0f} minutes of an unfinished run; "
            "pass --resume to carry on, or delete this folder to start again",
            folder,
        )
    logger.info("Starting again. An unfinished run had done %.0f s of work; --resume would keep it.", seconds)


def discard(folder: Path) -> None:
    """Remove a checkpoint. It is renamed first, so that a kill midway leaves no half of one."""
    draft = beside(folder, "partial")
    shutil.rmtree(draft, ignore_errors=True)
    if folder.exists():
        shutil.rmtree(folder.rename(draft))


def _is_checkpoint(folder: Path) -> bool:
    return is_bundle(folder, KIND)


def _changes(saved: Mapping[str, Any], current: Mapping[str, Any]) -> str | None:
    """The first difference between two runs, in words."""
    if saved["corpus"] != current["corpus"]:
        return "the corpus or its analyzers have changed"
    for name, value in current.items():
        if saved.get(name) != value:
            return f"the setting {name} was {saved.get(name)} and is now {value}"
    return None
