import json
import pickle
import subprocess
import sys

import pytest

from clir_topics.corpus import AlignedCorpus
from clir_topics.errors import InputError
from clir_topics.storage.atomic import sole_writer
from clir_topics.training import checkpoint, train, train_and_save
from clir_topics.training.checkpoint import Checkpoint
from clir_topics.training.monitor import FitMonitor

# Forks a run that saves after every round and meets a real signal or a file-size limit; then resumes it.
# Prints whether each run stopped, and which model it left. It starts no JVM, so it may fork.
BREAKS = """
import json, os, pickle, resource, shutil, signal, sys
from pathlib import Path
from clir_topics.training import Model, train_and_save
from clir_topics.training.checkpoint import Checkpoint
folder, settings, breaks = Path(sys.argv[1]), json.loads(sys.argv[2]), int(sys.argv[3])
corpus = pickle.loads((folder / "corpus").read_bytes())
settings["threads"] = 1
Checkpoint.due = True
events, stop = [0], [None, None]
def audit(event, arguments):
    if event in ("open", "os.rename", "os.remove", "os.rmdir") and not str(arguments[0]).startswith("/proc"):
        events[0] += 1
        if events[0] == stop[0]:
            os.kill(os.getpid(), stop[1])
sys.addaudithook(audit)
old = train_and_save(corpus, folder / "old", seed=1, **settings).digest
events[0] = 0
new = train_and_save(corpus, folder / "whole", **settings).digest
total = events[0]
for number in range(breaks):
    output = shutil.copytree(folder / "old", folder / f"broken{number}")
    if not (child := os.fork()):
        try:
            if number % 5 == 4:
                resource.setrlimit(resource.RLIMIT_FSIZE, (140 * number, 140 * number))
            else:
                events[0] = 0
                kind = signal.SIGINT if number % 5 == 1 else signal.SIGKILL
                stop[:] = total * (number + 1) // breaks - 10, kind
            train_and_save(corpus, output, overwrite=True, **settings)
            os._exit(0)
        finally:
            os._exit(1)
    stopped = os.waitpid(child, 0)[1] != 0
    left = {old: "old", new: "new"}[Model.load(output).digest]
    train_and_save(corpus, output, overwrite=True, resume=True, **settings)
    print(json.dumps([stopped, left]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_break_at_any_moment_leaves_a_whole_model_and_resumes_to_the_same_bytes(corpus, tmp_path, bytes_of):
    (tmp_path / "corpus").write_bytes(pickle.dumps(corpus))
    settings = {"num_topics": [2, 4], "iterations": 5, "samples": 2, "sample_spacing": 2, "burn_in": 1}
    command = [sys.executable, "-c", BREAKS, tmp_path, json.dumps(settings), "15"]
    outcomes = list(map(json.loads, subprocess.check_output(command).splitlines()))
    assert outcomes.count([True, "old"]) >= 11
    for number in range(15):
        assert bytes_of(tmp_path / f"broken{number}") == bytes_of(tmp_path / "whole")
    assert not list(tmp_path.glob(".*.checkpoint"))


@pytest.fixture
def interrupt(corpus, tmp_path, monkeypatch):
    """Runs until Ctrl-C, which comes after so many checkpoints, one a round."""

    def run(saves=3, **settings):
        left, save = [saves], Checkpoint.save

        def save_then_stop(self, state=None):
            save(self, state)
            left[0] -= 1
            if not left[0]:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Checkpoint, "due", True)
            patch.setattr(Checkpoint, "save", save_then_stop)
            train_and_save(corpus, tmp_path / "model", **settings)
        assert not (tmp_path / "model").exists()
        return tmp_path / "model"

    return run


@pytest.mark.parametrize(
    ("saves", "settings"),
    [
        (25, {"iterations": 40, "learn_priors": True, "burn_in": 5}),
        (4, {"method": "variational", "iterations": 6}),
        (4, {"method": "plsa", "iterations": 6}),
        (4, {"method": "hdp", "iterations": 6}),
        (4, {"method": "bitam", "iterations": 6}),
        (14, {"method": "jointlda", "iterations": 6}),
        (2, {"method": "lsa", "chains": 2}),
    ],
)
def test_every_method_resumes_to_the_same_bytes(corpus, interrupt, tmp_path, bytes_of, saves, settings):
    output = interrupt(saves, num_topics=4, **settings)
    train_and_save(corpus, output, resume=True, threads=3, num_topics=4, **settings)
    train_and_save(corpus, tmp_path / "whole", num_topics=4, **settings)
    assert bytes_of(output) == bytes_of(tmp_path / "whole")


@pytest.mark.parametrize(("saves", "remaining"), [(1 + 7, [8, 9, 10, *range(1, 9)]), (1 + 10 + 1 + 5, [6, 7, 8])])
def test_resuming_does_only_the_sweeps_and_rounds_of_alignment_that_remain(
    corpus, interrupt, monkeypatch, saves, remaining
):
    whole = train(corpus, 3, iterations=10)
    output, rounds = interrupt(saves, num_topics=3, iterations=10), []
    monkeypatch.setattr(FitMonitor, "step", lambda self, iteration, objective: rounds.append(iteration))
    assert train_and_save(corpus, output, resume=True, num_topics=3, iterations=10).digest == whole.digest
    assert rounds == remaining


def test_a_users_file_among_the_checkpoints_is_kept(corpus, interrupt):
    output = interrupt(num_topics=3)
    notes = output.with_name(".model.checkpoint") / "notes.txt"
    notes.write_text("mine")
    train_and_save(corpus, output, resume=True, num_topics=3)
    assert list(notes.parent.iterdir()) == [notes]


def test_resuming_refuses_other_settings_or_another_corpus(corpus, texts, interrupt):
    output = interrupt(num_topics=3)
    with pytest.raises(InputError, match="seed was 0 and is now 5"):
        train_and_save(corpus, output, resume=True, num_topics=3, seed=5)
    changed = AlignedCorpus.from_texts(texts | {"nl": texts["nl"] | {"d9": "hond"}})
    with pytest.raises(InputError, match="corpus or its analyzers have changed"):
        train_and_save(changed, output, resume=True, num_topics=3)


def test_a_fresh_run_replaces_a_short_runs_checkpoint_but_never_a_long_ones(corpus, interrupt, monkeypatch):
    output = interrupt(num_topics=3)
    with monkeypatch.context() as patch, pytest.raises(InputError, match="unfinished run; pass --resume"):
        patch.setattr(checkpoint, "PRECIOUS_SECONDS", 0)
        train_and_save(corpus, output, overwrite=True, num_topics=3)
    assert train_and_save(corpus, output, num_topics=2, iterations=1).members[0].num_topics == 2


def test_resuming_a_finished_run_keeps_it_and_replaces_no_other_model(corpus, tmp_path):
    first = train_and_save(corpus, tmp_path / "model", resume=True, iterations=2)
    assert train_and_save(corpus, tmp_path / "model", resume=True, iterations=2).digest == first.digest
    with pytest.raises(InputError, match="--overwrite"):
        train_and_save(corpus, tmp_path / "model", resume=True, iterations=3)


def test_a_second_writer_is_refused_before_it_reads_anything(tmp_path):
    command = [sys.executable, "-m", "clir_topics", "train", "--corpus", "en=absent", "--output", tmp_path / "model"]
    with sole_writer(tmp_path / "model"):
        assert "another command is writing" in subprocess.run(command, capture_output=True, text=True).stderr
