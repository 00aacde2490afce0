"""Runs each example that a page marks with `<!-- run -->`, in a folder like a checkout after `clir-topics demo`.

A page's `sh` blocks share their variables, and so do its `python` blocks. The lines of a `text` block straight after
an example must be in its output, though figures and their significance marks may differ.
"""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from clir_topics.experiments.demo import run_demo

ROOT = Path(__file__).parents[2]
EXAMPLE = re.compile(r"^<!-- run -->\s*^```(\w+)\n(.*?)^```\s*(?:^```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)
PAGES = {
    page.name: examples
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if (examples := EXAMPLE.findall(page.read_text(encoding="utf-8")))
}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """Its path, and a copy from which each page starts afresh at that same path."""
    folder, copy = (tmp_path_factory.mktemp(name) / "checkout" for name in ("docs", "kept"))
    shutil.copytree(ROOT / "examples", folder / "examples")
    for name in ("clir_topics", "topics_qrels"):
        (folder / name).symlink_to(ROOT / name)
    run_demo(folder / "runs" / "demo")
    return folder, shutil.copytree(folder, copy, symlinks=True)


def without_figures(text):
    text = re.sub(r"(?<=\d\.\d{4}) [a-z]+(?=  |$)", "", text, flags=re.MULTILINE)
    return " ".join(re.sub(r"[-+]?\d[\d,.]*(?:e[-+]\d+)?|-{2,}", "#", text).split())


def run_shell(code, variables):
    script = f'set -aeo pipefail\n. "$0"\n{code}\nexport -p > "$0"'
    done = subprocess.run(["bash", "-c", script, variables], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    printed = done.stdout.decode()
    assert done.returncode == 0, f"{code}\n{printed}"
    return printed


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_examples_run_and_print_what_it_shows(page, checkout, tmp_path, monkeypatch, capsys):
    folder, copy = checkout
    shutil.rmtree(folder)
    monkeypatch.chdir(shutil.copytree(copy, folder, symlinks=True))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    variables, names = tmp_path / "variables", {"__name__": "__main__"}
    variables.touch()
    for language, code, shown in PAGES[page]:
        if language == "python":
            exec(compile(code, page, "exec"), names)
            printed = "".join(capsys.readouterr())
        else:
            printed = run_shell(code, variables)
        for line in shown.splitlines():
            for part in re.split(r"\.\.\.|…", line):
                assert without_figures(part) in without_figures(printed), f"{code}\n{printed}"
