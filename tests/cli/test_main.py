import subprocess
import sys

import pytest

from clir_topics.cli import COMMANDS


def test_help_imports_no_heavy_library():
    script = (
        "import sys; from clir_topics.cli import main; main(['--help'], standalone_mode=False); "
        "print(sorted({'numpy', 'numba', 'jnius', 'scipy'} & set(sys.modules)))"
    )
    lines = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert lines.endswith("[]\n") and all(command in lines for command in COMMANDS)


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "demo"])
def test_a_missing_argument_is_one_line(clir, command):
    result = clir(command)
    assert result.exit_code == 2 and [line[:6] for line in result.stderr.splitlines()] == ["Error:"]
