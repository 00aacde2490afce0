import shutil
import signal
import subprocess
import sys

import pytest

from clir_topics.errors import InputError
from clir_topics.index import TopicIndex, mixtures, workspace
from clir_topics.lucene import AnalyzerSpec

# Runs the command line in small steps, and sends itself a signal after the n-th call of a function.
STOPPED = """
import itertools, os, sys
from clir_topics.cli import main
from clir_topics.index import build, collection, mixtures, term_writer
from clir_topics.storage import atomic
collection.COMMIT_SECONDS, collection._BATCH_CHARACTERS, mixtures.CHUNK_TOKENS = 0, 20_000, 2000
owner, name, calls, number = {owner}, {name!r}, itertools.count(1), {signal}
original = getattr(owner, name)
def stopping(*arguments):
    result = original(*arguments)
    if next(calls) == {after}:
        os.kill(os.getpid(), number)
    return result
setattr(owner, name, stopping)
main(sys.argv[1:])
"""


@pytest.fixture
def old(model, dutch, as_file, tmp_path):
    return TopicIndex.build(tmp_path / "nl", model, "nl", as_file([dutch[0]._replace(text="tabel")]))


@pytest.fixture
def rebuild(old, model_folder, collection):
    def run(code):
        options = ["--model", model_folder, "--language", "nl", "--index", old.path, "--input", collection]
        command = [sys.executable, "-c", code, "index", "--overwrite", *options]
        return subprocess.run(command, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    ("owner", "name", "after", "stop", "published"),
    [
        ("collection.LuceneWriter", "add", 3, signal.SIGKILL, False),
        ("collection.LuceneWriter", "add", 2, signal.SIGINT, False),
        ("term_writer.TermWriter", "write", 1, signal.SIGKILL, False),
        ("mixtures.MixtureWriter", "_save", 2, signal.SIGKILL, False),
        ("build.shutil", "move", 1, signal.SIGKILL, False),
        ("atomic", "_exchange", 1, signal.SIGKILL, True),
    ],
)
def test_a_stopped_build_leaves_a_whole_index_and_resumes_to_the_same_result(
    old, rebuild, built, model, collection, contents, monkeypatch, caplog, owner, name, after, stop, published
):
    caplog.set_level("INFO", "clir_topics")
    done = rebuild(STOPPED.format(owner=owner, name=name, after=after, signal=int(stop)))
    assert done.returncode == (1 if stop == signal.SIGINT else -stop), done.stderr
    assert len(TopicIndex.open(old.path)) == (len(built) if published else 1)

    monkeypatch.setattr(mixtures, "CHUNK_TOKENS", 2000)
    resumed = TopicIndex.build(old.path, model, "nl", collection, overwrite=True, resume=True)

    assert contents(resumed) == contents(built)
    assert "Resuming" in caplog.text
    assert ("kept it for" in caplog.text) == (name in ("_save", "move", "_exchange"))
    assert {entry.name for entry in old.path.parent.iterdir()} <= {"nl", ".nl.lock"}


def test_a_full_disk_leaves_the_old_index_and_one_line(old, rebuild):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))"
    done = rebuild(f"{limit}; from clir_topics.cli import main; main()")
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1 and "File too large" in done.stderr
    assert TopicIndex.open(old.path).fingerprint == old.fingerprint


@pytest.fixture
def unfinished(model, collection, tmp_path, monkeypatch):
    """The arguments of a build that was interrupted after its Lucene index was complete."""

    def interrupt(*_):
        raise KeyboardInterrupt

    source = shutil.copy(collection, tmp_path / "documents.jsonl")
    arguments = {"index": tmp_path / "nl", "model": model, "language": "nl", "input": source}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(mixtures.MixtureWriter, "write", interrupt)
        TopicIndex.build(**arguments)
    return arguments


def test_resuming_refuses_changed_input_or_settings_and_keeps_the_work(unfinished, caplog):
    with pytest.raises(InputError, match="the analyzer has changed"):
        TopicIndex.build(**unfinished, analyzer=AnalyzerSpec("nl", "plain"), resume=True)
    text = unfinished["input"].read_text()
    for changed in (text.replace("tabel", "kabel", 1), text + '{"id": "new", "contents": "cel"}\n'):
        unfinished["input"].write_text(changed)
        with pytest.raises(InputError, match="the input has changed"):
            TopicIndex.build(**unfinished, resume=True)
    unfinished["input"].write_text(text)
    caplog.set_level("INFO", "clir_topics")
    assert len(TopicIndex.build(**unfinished, resume=True)) == 120
    assert "Resuming" in caplog.text


def test_a_fresh_build_drops_little_unfinished_work_but_never_much(unfinished, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(InputError, match="pass --resume"):
        patch.setattr(workspace, "PRECIOUS_SECONDS", 0)
        TopicIndex.build(**unfinished)
    assert len(TopicIndex.build(**unfinished)) == 120
