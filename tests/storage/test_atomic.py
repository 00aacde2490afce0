import os
import signal
import subprocess
import sys
from itertools import count

import pytest

from clir_topics.errors import InputError
from clir_topics.storage.atomic import atomic_file, atomic_folder, finish_replacing, sole_writer
from clir_topics.storage.guard import check_outputs, protect_inputs

# Kills itself before the n-th thing that it does to the file system.
KILLED_WRITER = """
import os, signal, sys
from clir_topics.storage import atomic
path, how, left = sys.argv[1], sys.argv[2], [int(sys.argv[3])]
if how == "folder-in-two-steps":
    atomic._exchange = lambda first, second: False
def audit(event, arguments):
    if event in ("open", "os.rename", "os.remove", "os.rmdir", "os.mkdir"):
        left[0] -= 1
        if left[0] == 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(audit)
if how == "file":
    with atomic.atomic_file(path + "/a", ours=bool) as stream:
        stream.write("new")
else:
    with atomic.atomic_folder(path, True, lambda folder: True) as draft:
        for name in "ab":
            (draft / name).write_text("new")
"""


def python(code, *arguments, **options):
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], text=True, **options)


def write(path, text, overwrite=False):
    with atomic_folder(path, overwrite, lambda folder: (folder / "a").exists()) as draft:
        for name in "ab":
            (draft / name).write_text(text)


def contents(folder):
    return {file.name: file.read_text() for file in folder.glob("[!.]*")}


@pytest.mark.parametrize("how", ["file", "folder", "folder-in-two-steps"])
def test_a_kill_at_any_step_leaves_the_old_output_or_the_whole_new_one(tmp_path, how):
    old, new = {"a": "old", "b": "old"}, {"a": "new", "b": "old" if how == "file" else "new"}
    for step in count(1):
        write(tmp_path / "out", "old", overwrite=True)
        code = python(KILLED_WRITER, tmp_path / "out", how, step).returncode
        if how == "folder-in-two-steps":
            finish_replacing(tmp_path / "out")
        assert contents(tmp_path / "out") in (old, new)
        if code != -signal.SIGKILL:
            break
    assert (code, contents(tmp_path / "out")) == (0, new)
    assert step > 3


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path):
    with atomic_file(tmp_path / "run") as stream:
        stream.write("old")
    code = """
import resource, sys
from clir_topics.storage.atomic import atomic_file
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
with atomic_file(sys.argv[1]) as stream:
    stream.write("new" * 100)
"""
    assert "File too large" in python(code, tmp_path / "run", capture_output=True).stderr
    assert sorted(os.listdir(tmp_path)) == [".run.written", "run"]
    assert (tmp_path / "run").read_text() == "old"


def test_standard_output_sent_to_a_file_is_added_to_and_not_replaced(tmp_path):
    (tmp_path / "log").write_text("old ")
    code = "from clir_topics.storage.atomic import *\nwith atomic_file('/dev/stdout') as out: out.write('new')"
    with open(tmp_path / "log", "a") as log:
        python(code, stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "old new"


def test_a_link_is_written_through_and_stays_a_link(tmp_path):
    (tmp_path / "real").touch()
    (tmp_path / "link").symlink_to("real")
    with atomic_file(tmp_path / "link") as stream:
        stream.write("né\n")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_bytes() == "né\n".encode()


def test_an_existing_folder_needs_overwrite(tmp_path):
    write(tmp_path / "new" / "out", "old")
    with pytest.raises(InputError, match="--overwrite"):
        write(tmp_path / "new" / "out", "new")
    assert contents(tmp_path / "new" / "out")["a"] == "old"


def test_someone_elses_folder_is_never_replaced(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "thesis").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        write(tmp_path / "out", "new", overwrite=True)
    assert contents(tmp_path / "out") == {"thesis": "mine"}


def test_a_second_writer_is_refused_until_the_first_is_done(tmp_path):
    code = "import sys\nfrom clir_topics.storage.atomic import *\nwith sole_writer(sys.argv[1]): pass"
    with sole_writer(tmp_path / "out"):
        write(tmp_path / "out", "the holder may enter again")
        assert "another command is writing" in python(code, tmp_path / "out", capture_output=True).stderr
    assert python(code, tmp_path / "out").returncode == 0


@pytest.mark.parametrize(
    ("output", "source"),
    [("docs/a", "docs/a"), ("link", "docs/a"), ("docs", "docs/a"), ("docs/a", "docs"), ("docs/../docs/a", "link")],
)
def test_an_output_may_not_replace_an_input(tmp_path, output, source):
    write(tmp_path / "docs", "text")
    (tmp_path / "link").symlink_to("docs/a")
    protect_inputs(tmp_path / "docs" / "new", [None, tmp_path / source])
    with pytest.raises(InputError, match="the input"):
        protect_inputs(tmp_path / output, [None, tmp_path / source])


def test_a_file_is_replaced_only_while_it_is_as_we_wrote_it(tmp_path):
    for text in ("first", "second"):
        with atomic_file(tmp_path / "table") as stream:
            stream.write(text)
    (tmp_path / "table").write_text("second, with my notes")
    (tmp_path / "thesis").write_text("mine")
    for name in ("table", "thesis"):
        before = (tmp_path / name).read_text()
        with pytest.raises(InputError, match="did not write"), atomic_file(tmp_path / name):
            pass
        assert (tmp_path / name).read_text() == before


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    with pytest.raises(InputError, match="did not write"), atomic_file(tmp_path / "run"):
        (tmp_path / "run").write_text("mine")
    assert contents(tmp_path) == {"run": "mine"}


def test_two_outputs_may_not_share_a_file(tmp_path):
    with pytest.raises(InputError, match="two outputs"):
        check_outputs([tmp_path / "a", None, tmp_path / "b" / ".." / "a"], [])
