import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.storage.bundle import content_digest, is_bundle, open_bundle, save_arrays, seal

VALUES = {
    "numbers": np.arange(6).reshape(2, 3).T,
    "nothing": np.empty((0, 2)),
    "words": ["één", "", "a\nb"],
    "table": sparse.csr_array(np.eye(3, 4, dtype=np.float32)),
}


@pytest.fixture
def folder(tmp_path):
    save_arrays(tmp_path, VALUES)
    seal(tmp_path, "model", {"seed": 1})
    return tmp_path


def test_values_come_back_equal_and_with_the_same_digest(folder):
    bundle = open_bundle(folder, "model")
    read = {name: bundle.arrays[name] for name in ("numbers", "nothing")}
    read |= {"words": bundle.strings("words"), "table": bundle.matrix("table")}
    assert read["words"] == VALUES["words"]
    assert np.array_equal(read["numbers"], VALUES["numbers"])
    assert np.array_equal(read["table"].toarray(), np.eye(3, 4))
    assert content_digest(bundle.metadata, read) == content_digest({"seed": 1}, VALUES)
    assert content_digest({"seed": 1}, read | {"words": []}) != content_digest({"seed": 1}, VALUES)


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_any_cut_or_changed_byte_is_refused_by_name(folder, data):
    file = data.draw(st.sampled_from(sorted(folder.iterdir())))
    whole = file.read_bytes()
    place = data.draw(st.integers(0, len(whole) - 2))
    changed = whole[:place] + bytes([whole[place] ^ 0x40]) + whole[place + 1 :]
    file.write_bytes(data.draw(st.sampled_from([whole[:place], changed])))
    try:
        with pytest.raises(InputError, match=file.name):
            open_bundle(folder, "model")
    finally:
        file.write_bytes(whole)


def test_a_newer_format_asks_for_an_upgrade(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(InputError, match=r"format 99.*upgrade"):
        open_bundle(folder, "model")


def test_another_kind_or_no_bundle_is_named(folder):
    with pytest.raises(InputError, match="model, not a checkpoint"):
        open_bundle(folder, "checkpoint")
    with pytest.raises(InputError, match="no model here"):
        open_bundle(folder / "absent", "model")


def test_a_pickle_is_refused_even_under_a_true_checksum(folder):
    np.save(folder / "numbers.npy", np.array([{}], object), allow_pickle=True)
    seal(folder, "model", {})
    with pytest.raises(InputError, match=r"numbers\.npy"):
        open_bundle(folder, "model")


def test_a_matrix_that_points_outside_itself_is_refused(folder):
    np.save(folder / "table.indices.npy", np.array([0, 1, 9], np.int32))
    seal(folder, "model", {})
    with pytest.raises(InputError, match="table is damaged"):
        open_bundle(folder, "model").matrix("table")


def test_a_folder_stops_being_ours_when_the_user_adds_to_it(folder):
    assert is_bundle(folder, "model")
    (folder / "notes.txt").write_text("mine")
    assert not is_bundle(folder, "model")


def test_a_disk_that_fills_during_an_arrays_last_bytes_is_an_error(tmp_path):
    code = """
import pathlib, resource, sys, numpy
from clir_topics.storage.bundle import save_arrays
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
save_arrays(pathlib.Path(sys.argv[1]), {"numbers": numpy.arange(200)})
"""
    result = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True)
    assert "File too large" in result.stderr
