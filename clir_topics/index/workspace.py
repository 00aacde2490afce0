"""The hidden folder in which an index is built, and from which a stopped build carries on."""

import logging
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

import orjson

from clir_topics.errors import InputError
from clir_topics.storage.atomic import atomic_file
from clir_topics.storage.guard import beside, check_replaceable

# A build of more work than this is never dropped unless the user deletes it.
PRECIOUS_SECONDS = 120

# The record, the drafts and the chunks of θ, and the hidden files by which each is written.
_OWN_NAME = re.compile(r"\.?(settings\.json|lucene|clir-topics|[0-9a-f]{32})(\..+)?")

logger = logging.getLogger(__name__)


class Workspace:
    """A folder of unfinished work, with the settings that it belongs to and the seconds that it took."""

    def __init__(self, output: Path, settings: Mapping[str, Any]) -> None:
        self.folder = beside(output, "unfinished")
        self._record = self.folder / "settings.json"
        self._settings = orjson.loads(orjson.dumps(settings))
        self._started = monotonic()

    @property
    def seconds(self) -> float:
        return monotonic() - self._started

    @contextmanager
    def opened(self, resume: bool) -> Iterator["Workspace"]:
        """The folder goes when the block ends well, or when bad input stops a build with little to lose."""
        check_replaceable(self.folder, True, _is_workspace)
        saved = orjson.loads(self._record.read_bytes()) if self._record.exists() else None
        resuming = resume and saved is not None
        if resuming:
            self._take_up(saved)
        else:
            self._start_again(saved, resume)
        try:
            yield self
        except InputError:
            if not resuming and self.seconds <= PRECIOUS_SECONDS:
                self._discard()
            raise
        except KeyboardInterrupt:
            logger.info("Stopped. The same command with --resume carries on.")
            raise
        self._discard()

    def record(self) -> None:
        """Note that all work so far is on disk."""
        with atomic_file(self._record, ours=Path.is_file) as stream:
            stream.write(orjson.dumps({"settings": self._settings, "seconds": self.seconds}).decode())

    def refusal(self, changed: str) -> InputError:
        remedy = "repeat the first command, or delete this folder to start again"
        return InputError(f"cannot resume, since the {changed} has changed; {remedy}", self.folder)

    def _take_up(self, saved: Any) -> None:
        for name, value in self._settings.items():
            if saved["settings"].get(name) != value:
                raise self.refusal(name)
        self._started -= saved["seconds"]
        logger.info("Resuming after %.0f s of earlier work.", saved["seconds"])

    def _start_again(self, saved: Any, resume: bool) -> None:
        if saved and saved["seconds"] > PRECIOUS_SECONDS:
            raise InputError(
                f"this holds {saved['seconds'] / 60:.0f} minutes of an unfinished index; "
                "pass --resume to carry on, or delete this folder to build it anew",
                self.folder,
            )
        if resume:
            logger.info("There is no unfinished index to resume, so indexing starts at the beginning.")
        elif saved:
            logger.info("Dropping an unfinished index, %.0f s of work; --resume would keep it.", saved["seconds"])
        self._discard()
        self.record()

    def _discard(self) -> None:
        self._record.unlink(missing_ok=True)  # first, so that a half-deleted folder is never resumed
        shutil.rmtree(self.folder, ignore_errors=True)


def _is_workspace(folder: Path) -> bool:
    return all(_OWN_NAME.fullmatch(entry.name) for entry in folder.iterdir())
