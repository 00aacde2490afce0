"""Options and argument forms that several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)


class LanguagePath(click.ParamType):
    """`LANG=PATH`, as a pair of strings. The path may also be an ir_datasets id."""

    name = "LANG=PATH"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[str, str]:
        language, _, path = value.partition("=")
        if not (language and path):
            self.fail(f"{value!r} is not LANG=PATH, such as nl=news.jsonl", param, ctx)
        return language.lower(), str(Path(path).expanduser()) if path.startswith("~") else path


class ListCommand(click.Command):
    """Lets a repeatable option take several values at once, as in `--num-topics 200 400 1000`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lists = {
            flag for option in self.params if isinstance(option, click.Option) and option.multiple
            for flag in option.opts
        }  # fmt: skip
        spelled_out: list[str] = []
        flag = None
        for argument in args:
            if argument.startswith("-"):
                flag = argument.partition("=")[0]
            elif flag in lists and spelled_out[-1] != flag:
                spelled_out.append(flag)
            spelled_out.append(argument)
        return super().parse_args(ctx, spelled_out)


def together(options: Sequence[Callable[..., Any]], command: Callable[..., None]) -> Callable[..., None]:
    """`command` with these options, in this order."""
    for option in reversed(options):
        command = option(command)
    return command


def take(given: dict[str, Any], *names: str) -> dict[str, Any]:
    """These options' values, taken out of `given`."""
    return {name: given.pop(name) for name in names}


model = click.option("--model", type=PATH, required=True, help="A model's folder, written by `train`.")
encoding = click.option("--encoding", help="The input's encoding, if not UTF-8, UTF-16 or Latin-1.")
overwrite = click.option("--overwrite", is_flag=True, help="Replace the output of an earlier run.")
# For a single file, which is cheap to make again and is replaced with or without the flag.
replaces = click.option("--overwrite", is_flag=True, expose_value=False, hidden=True)
threads = click.option("--threads", type=click.IntRange(min=1), help="Threads. [default: all usable cores]")
topic_index = click.option(
    "--topic-index", type=PATH, help="The auxiliary index's folder, if not inside the Lucene index's."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
