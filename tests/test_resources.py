import os
import subprocess
import sys
import threading

import pytest

from clir_topics import resources
from clir_topics.errors import InputError
from clir_topics.resources import map_threads, require_memory, thread_count


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_a_given_thread_count_is_kept_and_zero_is_refused():
    assert thread_count(16) == 16
    with pytest.raises(InputError, match="1 or more"):
        thread_count(0)


@pytest.mark.skipif(sys.platform != "linux", reason="needs processor affinity")
def test_threads_default_to_the_cores_that_affinity_leaves():
    pin = f"import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])"
    assert python(f"{pin}; from clir_topics.resources import *; print(thread_count())").stdout == "1\n"


def test_a_containers_quotas_bound_threads_and_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "_CGROUP", tmp_path)
    unbounded = thread_count()
    (tmp_path / "cpu.max").write_text("max 100000\n")
    assert thread_count() == unbounded
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    assert thread_count() == 1
    (tmp_path / "memory.max").write_text("1000000\n")
    require_memory(999_999, "sorting", "sort less")
    with pytest.raises(InputError, match=r"sorting needs.*sort less"):
        require_memory(1_000_001, "sorting", "sort less")


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")
def test_a_ulimit_bounds_memory():
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))"
    result = python(f"{limit}; from clir_topics.resources import *; require_memory(2**29, 'sorting', 'less')")
    assert "sorting needs about 0.5 GB" in result.stderr


def test_items_run_at_the_same_time_and_come_back_in_order():
    together = threading.Barrier(3, timeout=60)

    def square(number):
        together.wait()
        return number**2

    assert map_threads(square, range(6), threads=3) == [0, 1, 4, 9, 16, 25]


def test_an_error_on_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        map_threads(lambda number: 1 / number, [1, 0, 2], threads=2)
