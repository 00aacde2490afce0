"""Calls ranx in a child process, with numba's compiler off.

Compiling ranx takes over a minute, and importing it changes numba's threading for the whole process.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson


def ask_ranx(function: str, **arguments: Any) -> Any:
    """What the function of that name in `ranx_worker.py` returns."""
    # ranx imports ir_datasets, which would otherwise fill the user's home with empty folders.
    with TemporaryDirectory() as scratch:
        worker = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("ranx_worker.py"), function],
            input=orjson.dumps(arguments, option=orjson.OPT_SERIALIZE_NUMPY),
            capture_output=True,
            env=os.environ | {"NUMBA_DISABLE_JIT": "1", "IR_DATASETS_HOME": scratch},
        )
    if worker.returncode:
        raise RuntimeError(f"ranx ended with status {worker.returncode}:\n{worker.stderr.decode(errors='replace')}")
    return orjson.loads(worker.stdout.rpartition(b"\n")[2])
