"""Progress bars, shown when the package's logger is set to INFO, as the command line sets it."""

import logging
import sys

from tqdm import tqdm


def progress_bar(description: str, unit: str, total: int | None = None, initial: int = 0) -> tqdm:
    """A bar on standard error. In a log file it is redrawn only every half minute."""
    terminal = sys.stderr.isatty()
    return tqdm(
        desc=description,
        unit=f" {unit}",
        total=total,
        initial=initial,
        disable=not logging.getLogger("clir_topics").isEnabledFor(logging.INFO),
        mininterval=0.2 if terminal else 30,
        maxinterval=30,
        delay=0.3 if terminal else 5,
        leave=not terminal,
    )
