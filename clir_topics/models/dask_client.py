"""A connection to a Dask cluster whose workers run this package."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib import metadata
from typing import Any

from clir_topics.errors import InputError

logger = logging.getLogger(__name__)

_PATIENCE = "distributed.comm.timeouts.connect"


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
        _check_workers(client, scheduler, dask.config.get(_PATIENCE))
        yield client


def gather(client: Any, futures: list[Any]) -> list[Any]:
    """The results of `futures`. Dask would wait for ever for a cluster that has lost all its workers."""
    import dask
    from distributed import KilledWorker, wait

    patience = dask.utils.parse_timedelta(dask.config.get(_PATIENCE))
    remedy = "restart the cluster, and repeat the command with --resume"
    deserted = None
    try:
        while True:
            with suppress(TimeoutError), client.as_current():
                wait(futures, timeout=1)
                return client.gather(futures)
            if client.nthreads():
                deserted = None
            elif deserted is None:
                deserted = time.monotonic()
                logger.warning("Every Dask worker has gone. Waiting %g s for a new one.", patience)
            elif time.monotonic() - deserted > patience:
                raise InputError(f"every Dask worker has died, and none came back in {patience:g} s; {remedy}")
    except KilledWorker:
        raise InputError(f"the Dask workers keep dying, as when they lack memory; {remedy}") from None
    except (OSError, CancelledError):
        raise InputError(f"the Dask scheduler has gone; {remedy}") from None


def _check_workers(client: Any, scheduler: str, patience: str) -> None:
    try:
        client.wait_for_workers(1, timeout=patience)
    except TimeoutError:
        raise InputError(f"the scheduler has no workers; start some with: dask worker {scheduler}") from None
    ours = metadata.version("clir-topics")
    for worker, theirs in client.run(metadata.version, "clir-topics", on_error="return").items():
        if theirs != ours:
            raise InputError(f"the worker at {worker} lacks clir-topics {ours}; install it there")
