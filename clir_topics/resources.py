"""The cores and memory that this process may use."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import psutil

from clir_topics.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_CGROUP = Path("/sys/fs/cgroup")


def thread_count(threads: int | None = None) -> int:
    """`threads`, or by default the cores that affinity and a container's quota leave us."""
    if threads is not None:
        if threads < 1:
            raise InputError(f"threads is {threads}; give 1 or more")
        return threads
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if quota := _cgroup_limit("cpu.max"):
        cores = min(cores, -(-quota[0] // quota[1]))
    return cores


def map_threads(function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None) -> list[Result]:
    """`function` of each item, in order. It pays when `function` releases the GIL."""
    items = list(items)
    workers = min(thread_count(threads), len(items))
    if workers <= 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, items))


def require_memory(needed: float, job: str, remedy: str) -> None:
    """Refuse a job whose `needed` bytes exceed what the machine, the container or ulimit allows."""
    free = min([psutil.virtual_memory().available, *_cgroup_limit("memory.max")])
    if (cap := address_space_limit()) is not None and (left := max(0, cap - psutil.Process().memory_info().vms)) < free:
        free, remedy = left, f"raise the limit on memory (ulimit -v {cap >> 10}), or {remedy}"
    if needed > free:
        raise InputError(
            f"{job} needs about {needed / 2**30:.1f} GB of memory and {free / 2**30:.1f} GB is free; {remedy}"
        )


def address_space_limit() -> int | None:
    """The bytes that `ulimit -v` allows, if it is set."""
    if hasattr(psutil, "RLIMIT_AS") and (cap := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        return cap
    return None


def _cgroup_limit(name: str) -> list[int]:
    """The numbers in a control group's limit file; none where there is no limit."""
    words = (_CGROUP / name).read_text().split() if (_CGROUP / name).exists() else []
    return [] if "max" in words else [int(word) for word in words]
