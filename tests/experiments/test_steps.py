import os
import shutil
from pathlib import Path

import pytest

from clir_topics.errors import InputError
from clir_topics.experiments.steps import Step, run_steps
from clir_topics.storage.atomic import atomic_file

OUT = Path("out")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project" / "texts").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    Path("texts/a").write_text("river")


def write(path, text):
    with atomic_file(path) as stream:
        stream.write(text)


def pipeline(times=2):
    """Upper-cases a text, then repeats it."""
    upper, repeated = OUT / "upper", OUT / "repeated"
    return [
        Step("make", [upper], [Path("texts")], {}, lambda _: write(upper, Path("texts/a").read_text().upper())),
        Step("make", [repeated], [upper], {"times": times}, lambda _: write(repeated, upper.read_text() * times)),
    ]


def test_only_a_change_of_content_or_settings_causes_work():
    assert run_steps(OUT, pipeline()) == ["make upper", "make repeated"]
    os.utime("texts/a", (0, 0))
    assert run_steps(OUT, pipeline()) == []
    assert run_steps(OUT, pipeline(times=3)) == ["make repeated"]
    Path("texts/a").write_text("money")
    assert run_steps(OUT, pipeline(times=3)) == ["make upper", "make repeated"]
    assert (OUT / "repeated").read_text() == "MONEY" * 3


def test_a_step_that_gives_the_same_output_again_spares_those_after_it():
    run_steps(OUT, pipeline())
    Path("texts/a").write_text("River")
    assert run_steps(OUT, pipeline()) == ["make upper"]


def test_a_lost_output_is_made_again():
    run_steps(OUT, pipeline())
    (OUT / "upper").unlink()
    assert run_steps(OUT, pipeline()) == ["make upper"]


def test_an_output_that_the_user_has_edited_stops_the_work_before_it_starts():
    run_steps(OUT, pipeline())
    (OUT / "repeated").write_text("edited")
    Path("texts/a").write_text("money")
    with pytest.raises(InputError, match="repeated: clir-topics did not write this file as it stands"):
        run_steps(OUT, pipeline())
    assert [(OUT / name).read_text() for name in ("upper", "repeated")] == ["RIVER", "edited"]


def test_a_moved_project_is_up_to_date(tmp_path, monkeypatch):
    run_steps(OUT, pipeline())
    monkeypatch.chdir(shutil.copytree(".", tmp_path / "moved"))
    assert run_steps(OUT, pipeline()) == []


def test_a_dry_run_names_what_follows_from_a_change_and_writes_nothing():
    assert run_steps(OUT, pipeline(), dry_run=True) == ["make upper", "make repeated"]
    assert not OUT.exists()
    run_steps(OUT, pipeline())
    Path("texts/a").write_text("money")
    assert run_steps(OUT, pipeline(), dry_run=True) == ["make upper", "make repeated"]
    assert (OUT / "upper").read_text() == "RIVER"


def test_an_interrupted_step_resumes_only_if_nothing_has_changed():
    told_to_resume = []

    def interrupted(resume):
        told_to_resume.append(resume)
        raise KeyboardInterrupt

    for seed in (1, 1, 2):
        with pytest.raises(KeyboardInterrupt):
            run_steps(OUT, [Step("train", [OUT / "model"], [], {"seed": seed}, interrupted)])
    assert told_to_resume == [False, True, False]


def test_a_file_of_the_users_is_not_replaced_even_by_force():
    OUT.mkdir()
    (OUT / "repeated").write_text("mine")
    with pytest.raises(InputError, match="did not write this file"):
        run_steps(OUT, pipeline(), force=True)
    assert (OUT / "repeated").read_text() == "mine"
    assert not (OUT / "upper").exists()


def test_an_output_folder_inside_an_input_is_refused():
    with pytest.raises(InputError, match="inside the input texts"):
        run_steps(Path("texts/out"), [Step("make", [Path("texts/out/x")], [Path("texts")], {}, print)])
