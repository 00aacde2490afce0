"""A place for numba's compiled kernels where the package's folder and the user's cache are both read-only."""

import os
import stat
import sys
import tempfile
from pathlib import Path


def provide_kernel_cache() -> None:
    """Numba tries those two itself, and fails on import of a kernel if it can write to neither."""
    users_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "numba")
    if os.name != "posix" or os.environ.get("NUMBA_CACHE_DIR"):
        return
    if _is_writable(Path(__file__).with_name("__pycache__")) or _is_writable(users_cache):
        return
    os.environ["NUMBA_CACHE_DIR"] = _private_folder()
    if numba := sys.modules.get("numba"):
        numba.config.reload_config()


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _private_folder() -> str:
    """The same folder at each start, unless someone else could have put code into it."""
    folder = Path(tempfile.gettempdir(), f"clir-topics-{os.getuid()}")
    if not os.path.lexists(folder):
        folder.mkdir(0o700, exist_ok=True)
    status = folder.lstat()
    if (status.st_uid, stat.S_ISDIR(status.st_mode), status.st_mode & 0o777) == (os.getuid(), True, 0o700):
        return str(folder)
    return tempfile.mkdtemp(prefix="clir-topics-")
