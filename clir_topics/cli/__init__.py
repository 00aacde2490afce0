"""The command line: arguments in, one library call, output out.

Each command's module imports the library inside its function, so that `--help` answers at once.
"""

import atexit
import errno
import gc
import io
import locale
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from clir_topics.errors import InputError
from clir_topics.version import __version__

COMMANDS = (
    "demo", "train", "index", "search", "rerank", "fuse", "eval", "tune", "experiment",
    "export", "inspect", "translate", "similar", "classify", "cluster",
)  # fmt: skip


class _Commands(click.Group):
    """Finds each command in the module of its name, and turns a user's mistake into one line."""

    def main(self, args: Sequence[str] | None = None, *others: Any, **options: Any) -> Any:
        if args is None:  # the program itself, and no call from within another
            _use_utf_8()
            # Python would spend a fifth of a short command seeking garbage among the libraries' own objects.
            gc.set_threshold(50_000)
            atexit.register(gc.freeze)
        return super().main(args, *others, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise click.UsageError(f"{error.format_message().rstrip('.')}; see --help") from None
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except MemoryError:
            raise click.ClickException("out of memory; use less input or a larger machine") from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            place = f"{error.filename}: " if error.filename else ""
            remedy = "check the path, its permissions and the free space"
            raise click.ClickException(f"{place}{error.strerror or error}; {remedy}") from None


def _use_utf_8() -> None:
    """Make paths, arguments and output UTF-8 in any locale. Java takes the encoding of paths from the environment."""
    arguments = b" ".join(map(os.fsencode, sys.argv))
    is_utf_8 = arguments.decode(errors="ignore").encode() == arguments  # else the locale is in earnest, as Latin-1
    if os.name == "posix" and is_utf_8 and locale.getencoding().upper() != "UTF-8":
        os.environ["LC_ALL"] = "C.UTF-8"
        if sys.getfilesystemencoding() != "utf-8" and os.environ.get("PYTHONUTF8") != "1":
            os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONUTF8": "1"})
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="clir-topics")
def main() -> None:
    """Search documents in one language with queries in another."""
    logger = logging.getLogger("clir_topics")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
