"""A connection to a Dask cluster whose workers run this package."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from typing import Any

from clir_topics.errors import InputError


@contextmanager
def connect(scheduler: str) -> Iterator[Any]:
    """A `distributed.Client`. Dask's own `distributed.comm.timeouts.connect` says how long to wait."""
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask; run: pip install distributed") from None
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {scheduler} ({error}); give the address that `dask scheduler` prints"
        ) from None
    # Data travels inside tasks on purpose: the scheduler can then rebuild all that a dying worker held.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
        _check_workers(client, scheduler, dask.config.get("distributed.comm.timeouts.connect"))
        yield client


def _check_workers(client: Any, scheduler: str, patience: str) -> None:
    try:
        client.wait_for_workers(1, timeout=patience)
    except TimeoutError:
        raise InputError(f"the scheduler has no workers; start some with: dask worker {scheduler}") from None
    ours = metadata.version("clir-topics")
    for worker, theirs in client.run(metadata.version, "clir-topics", on_error="return").items():
        if theirs != ours:
            raise InputError(f"the worker at {worker} lacks clir-topics {ours}; install it there")
