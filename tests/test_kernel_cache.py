import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import clir_topics

KERNEL = "from numba import njit\n\n@njit(cache=True)\ndef twice(number):\n    return 2 * number\n"


@pytest.mark.skipif(os.name != "posix", reason="needs user ids")
@pytest.mark.parametrize(("first", "mode"), [("os", None), ("numba", 0o777)])
def test_kernels_compile_where_neither_the_package_nor_home_can_be_written(tmp_path, first, mode):
    package, scratch = tmp_path / "clir_topics", tmp_path / "scratch"
    package.mkdir(), scratch.mkdir()
    for file in Path(clir_topics.__file__).parent.glob("*.py"):
        shutil.copy(file, package)
    (package / "kernel.py").write_text(KERNEL)
    (package / "__pycache__").touch()  # a file in a folder's place stops root too
    usual = scratch / f"clir-topics-{os.getuid()}"
    if mode:
        usual.mkdir()
        usual.chmod(mode)

    code = f"import {first}; from clir_topics.kernel import twice; print(twice(21))"
    environment = {"HOME": os.devnull, "TMPDIR": str(scratch)}
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("42\n", "")
    (cached,) = scratch.rglob("*.nbc")
    assert (usual in cached.parents) == (mode is None)
