"""A chain's sweeps on a Dask cluster: the same blocks, kernel and random streams, and so the same result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from operator import getitem
from typing import Any

import numpy as np

from clir_topics.models.dask_client import connect, gather
from clir_topics.models.gibbs.blocks import Shard
from clir_topics.models.gibbs.chain import Chain, Schedule
from clir_topics.models.gibbs.kernel import Block, sample_block
from clir_topics.models.gibbs.rows import Rows


@contextmanager
def remote_sweeps(chain: Chain, scheduler: str) -> Iterator[Callable[[Schedule], None]]:
    """A stand-in for `chain.sweep`. Each shard stays on one worker, and the groups' rows go round.

    Every sweep starts from `chain` and ends in it, so a lost worker costs at most that sweep's work.
    """
    with connect(scheduler) as client:
        threads = client.nthreads()
        # Every worker gets a shard before any gets one for a second thread.
        seats = sorted((thread, worker) for worker in threads for thread in range(threads[worker]))
        homes = [worker for _, (_, worker) in zip(chain.assignments, cycle(seats))]

        def at(part: int, function: Callable[..., Any], *arguments: Any) -> Any:
            return client.submit(function, *arguments, workers=[homes[part]], allow_other_workers=True, pure=False)

        shards = [at(part, Shard, *shard) for part, shard in enumerate(chain.blocks.shards)]

        def sweep(schedule: Schedule) -> None:
            results = [at(part, _alone, assignments) for part, assignments in enumerate(chain.assignments)]
            rows = [at(part, Rows, *group) for part, group in enumerate(chain.rows)]
            totals = at(0, np.copy, chain.totals)
            for step in schedule:
                for part, block in enumerate(step):
                    results[part] = at(part, _sample, block, shards[part], results[part], rows[block.group], totals)
                    rows[block.group] = at(part, getitem, results[part], 1)
                totals = at(0, sum, [at(part, getitem, result, 2) for part, result in enumerate(results)], totals)
            assignments = [at(part, getitem, result, 0) for part, result in enumerate(results)]
            *parts, chain.totals = gather(client, [*assignments, *rows, totals])
            chain.assignments, chain.rows = parts[: len(rows)], parts[len(rows) :]

        yield sweep


def _alone(assignments: np.ndarray) -> tuple[np.ndarray]:
    return (assignments,)


def _sample(
    block: Block, shard: Shard, previous: tuple[np.ndarray, ...], rows: Rows, totals: np.ndarray
) -> tuple[np.ndarray, Rows, np.ndarray]:
    """`sample_block` on copies, since Dask may run a task twice."""
    assignments, rows = previous[0].copy(), Rows(*map(np.copy, rows))
    return assignments, rows, sample_block(block, shard, assignments, rows, totals)
