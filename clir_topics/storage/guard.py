"""The one rule for every output: it never takes an input, or a file that this package did not write.

A file is known as ours by a receipt, the hidden `.NAME.written` beside it, which holds the digest of what was written.
So a file that the user has edited since is theirs. A folder is known by its manifest.
"""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from clir_topics.errors import InputError
from clir_topics.storage.digests import file_digest

StrPath = str | os.PathLike[str]


def beside(path: StrPath, purpose: str) -> Path:
    """The hidden sibling that holds a lock, a draft, a receipt or checkpoints for the output at `path`."""
    path = Path(path).resolve()
    return path.with_name(f".{path.name}.{purpose}")


def is_stream(path: StrPath) -> bool:
    """A pipe, or the file to which a shell has sent /dev/stdout. It is added to, never replaced."""
    path = Path(path)
    return path.exists() and not path.is_dir() and (not path.is_file() or str(path.parent) in ("/dev", "/dev/fd"))


def check_outputs(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None]) -> None:
    """Refuse, before any work is done, files that could not be written at the end. Name the derived ones too."""
    files, inputs = [output for output in outputs if output is not None and not is_stream(output)], list(inputs)
    for number, file in enumerate(files):
        protect_inputs(file, inputs)
        if any(Path(file).resolve() == Path(other).resolve() for other in files[:number]):
            raise InputError("two outputs would be written here; give each a name of its own", file)
    for file in files:
        check_file(file)


def protect_inputs(output: StrPath, inputs: Iterable[StrPath | None]) -> None:
    """Refuse an output that is one of the inputs, a folder that holds one, or a file of an input folder."""
    target = Path(output).resolve()
    for source in inputs:
        if source is None:
            continue
        place = Path(source).resolve()
        if place.is_relative_to(target):
            raise InputError(f"writing here would replace the input {source}; choose another output", output)
        if target.is_file() and target.is_relative_to(place):
            raise InputError(f"this file lies in the input {source}; choose an output outside it", output)


def check_file(path: StrPath, ours: Callable[[Path], bool] | None = None) -> None:
    """Refuse `path` unless it is absent, empty, or as we wrote it, which `ours` or else its receipt tells."""
    file = Path(path)
    if file.is_dir():
        raise InputError("this is a folder; give a file's name", path)
    if file.exists() and file.stat().st_size and not (ours or has_receipt)(file):
        raise InputError("clir-topics did not write this file as it stands; delete it or choose another output", path)


def write_receipt(path: StrPath, draft: Path) -> None:
    """Own `draft` as `path`, and still the file that it will replace, since a kill may come in between."""
    digests = [file_digest(file) for file in (draft, Path(path)) if file.exists()]
    receipt = draft.with_suffix(".receipt")
    receipt.write_text("\n".join(digests) + "\n", encoding="ascii")
    receipt.replace(beside(path, "written"))


def check_replaceable(path: StrPath, overwrite: bool, ours: Callable[[Path], bool]) -> None:
    """Refuse `path` unless it is absent, empty, or a folder of `ours` that the user asked to overwrite."""
    path = Path(path)
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    if not (path.is_dir() and ours(path)):
        raise InputError("this holds files that this command did not write; choose another output", path)
    if not overwrite:
        raise InputError("this exists already; pass --overwrite to replace it", path)


def has_receipt(file: Path) -> bool:
    """Whether `file` is as we wrote it."""
    receipt = beside(file, "written")
    return file.is_file() and receipt.is_file() and file_digest(file).encode() in receipt.read_bytes().split()


def was_changed(path: StrPath) -> bool:
    """Whether we wrote a file here, and something else has written to it since."""
    return beside(path, "written").is_file() and not has_receipt(Path(path))
