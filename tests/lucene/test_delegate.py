import os
import subprocess
import sys
from contextlib import closing

import pytest

from clir_topics.lucene import Analyzer, LuceneWriter
from clir_topics.resources import thread_count

PREAMBLE = """
import jnius_config, multiprocessing, psutil, shutil, sys
from pathlib import Path
from clir_topics.lucene import Analyzer, LuceneIndex, LuceneWriter, in_background
folder, english = Path(sys.argv[1]), Analyzer("en")

def answers(index):
    return [index.search(f"cats w{n % 50}", english) for n in range(300)], index.text("d7"), english.tokens("Cats")

def in_children(function):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        return pool.map(function, range(2), chunksize=1)
"""
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


@pytest.fixture
def run(tmp_path):
    with closing(LuceneWriter(tmp_path, Analyzer("en"), threads=1)) as writer:
        writer.add([f"d{n}" for n in range(500)], [f"cats w{n % 50}" for n in range(500)])
        writer.commit("")

    def python(code):
        command = [sys.executable, "-W", "ignore", "-c", PREAMBLE + code, tmp_path]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert (done.stderr, done.returncode) == ("", 0)
        return done.stdout

    return python


@forks
def test_a_forked_child_searches_as_its_parent_did(run):
    code = """
inherited = LuceneIndex(folder)
expected = answers(inherited)
def child(number):
    return answers(LuceneIndex(folder) if number else inherited)
print(in_children(child) == [expected] * 2, answers(inherited) == expected, expected[1])
"""
    assert run(code) == "True True cats w7\n"


@forks
def test_what_a_forked_child_cannot_do_is_one_line(run):
    code = """
inherited = LuceneIndex(folder)
writer = LuceneWriter(folder, english, 1)
writer.add(["new"], ["dogs"]), writer.commit(""), writer.close()
def child(number):
    try:
        LuceneWriter(folder, english, 1) if number else inherited.search("cats", english)
    except ValueError as error:
        return str(error)
print(*in_children(child), sep="\\n")
"""
    changed, writing = run(code).splitlines()
    assert "has changed since it was opened" in changed
    assert "spawn" in writing


@pytest.mark.skipif(thread_count() < 2, reason="on one core Java starts in the process itself")
def test_java_started_in_the_background_answers_and_survives_a_kill(run):
    code = """
in_java = in_background(folder)
in_java.__enter__()
index = LuceneIndex(folder)
first = answers(index)
psutil.Process().children()[0].kill()
try:
    index.text("d7")
except ValueError as error:
    print(error)
print(first == answers(index), first[1], jnius_config.vm_running)
"""
    assert run(code) == "the process that runs Java was ended; check the limits on memory\nTrue cats w7 False\n"
