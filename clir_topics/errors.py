"""The one exception that stands for a user's mistake."""

import os


class InputError(ValueError):
    """Bad input. The message is one line: where, the cause, and the remedy."""

    def __init__(self, message: str, path: str | os.PathLike[str] | None = None, line: int | None = None) -> None:
        place = "" if path is None else f"{path}: " if line is None else f"{path}, line {line}: "
        super().__init__(place + message)
