import os
import shutil
import subprocess
import sys

import pytest

LOCALES = [{"PYTHONIOENCODING": "latin-1"}, {"LC_ALL": "C"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}]


def run(environment, *words):
    command = [sys.executable, "-m", "clir_topics", *map(str, words)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("environment", LOCALES, ids=str)
def test_paths_arguments_and_output_are_the_same_in_any_locale(environment, help_index, clir, tmp_path):
    index = shutil.copytree(help_index.path, tmp_path / "указатель")
    words = ["search", "--index", index, "--topic-language", "nl", "--query", "één formule kopiëren ж", "--hits", 3]
    assert run(environment, *words) == clir(*words).stdout
    assert run(environment, "index", "--help").startswith("Usage")
