"""Runs Java in a second process, where this one cannot or should not.

A forked child inherits Java's memory but none of its threads, and would hang at the first garbage collection.
And Java takes a good part of a second to start, which a process of its own can spend while this one imports.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from clir_topics.errors import InputError
from clir_topics.lucene import jvm

Result = TypeVar("Result")

_lock = threading.Lock()
_process: Any = None
_wanted = False


def is_delegating() -> bool:
    return _wanted or jvm.is_lost()


def delegate(function: Callable[..., Result], *arguments: Any) -> Result:
    """`function(*arguments)`, run where Java is."""
    if not is_delegating():
        return function(*arguments)
    request = pickle.dumps((function, arguments, True))
    with _lock:
        try:
            _send(request)
            result, error = pickle.load(_process.stdout)
        except BaseException as interruption:  # an answer may be on its way, and must not reach the next caller
            _stop()
            if isinstance(interruption, EOFError | BrokenPipeError):
                raise InputError("the process that runs Java was ended; check the limits on memory") from None
            raise
    if error is not None:
        raise error
    return result


@contextmanager
def delegating(function: Callable[..., object], *arguments: Any) -> Iterator[None]:
    """Delegate for a while, and have `function(*arguments)` run at once, for the classes that it loads."""
    global _wanted
    with _lock:
        _send(pickle.dumps((function, arguments, False)))
    _wanted = True
    try:
        yield
    finally:
        _wanted = False
        with _lock:
            _stop()


def serve() -> None:
    """The second process: it answers requests until the first one is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Java prints some warnings to standard output
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments, is_awaited = pickle.load(sys.stdin.buffer)
            try:
                answer = pickle.dumps((function(*arguments), None))
            except Exception as error:
                answer = pickle.dumps((None, error))
            if is_awaited:
                answers.write(answer)
                answers.flush()
    os._exit(0)


def _send(request: bytes) -> None:
    global _process
    if _process is None:
        command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
        _process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
    _process.stdin.write(request)
    _process.stdin.flush()


def _stop() -> None:
    global _process
    if _process is not None:
        with suppress(BrokenPipeError), _process:  # closes the pipes, and waits
            _process.kill()
    _process = None


def _forget_parents_process() -> None:
    global _lock, _process
    _lock, _process = threading.Lock(), None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parents_process)
