"""Pyserini's servers are not asked: its cache is filled, and its way to the network is closed."""

import shutil
import urllib.request
from importlib.metadata import version
from pathlib import Path
from urllib.error import URLError

import pytest
from packaging.version import Version

from clir_topics.errors import InputError
from clir_topics.lucene import LuceneIndex, find_index

STORED = Path(__file__).parents[1] / "stored" / "format-1" / "index"
STEM, MD5 = "lucene-index.neuclir22-fa.20221025.c4a8d0", "d423fb72bcd5bf2dea6e4a19743dcb95"

FETCHES_CATALOGUE = Version(version("pyserini")) >= Version("2.4")
own_catalogue = pytest.mark.skipif(FETCHES_CATALOGUE, reason="this Pyserini fetches its catalogue")


def offline(*arguments, **settings):
    raise URLError("no network")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(urllib.request, "urlopen", offline)
    monkeypatch.setenv("PYSERINI_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cache"


@own_catalogue
def test_a_prebuilt_name_opens_the_index_in_pyserinis_cache(cache, capsys):
    folder = shutil.copytree(STORED, cache / "indexes" / f"{STEM}.{MD5}")
    assert find_index("neuclir22-fa") == folder
    assert LuceneIndex(find_index("neuclir22-fa")).fingerprint == LuceneIndex(STORED).fingerprint
    assert capsys.readouterr() == ("", "")


def test_a_folder_or_a_path_is_never_looked_up():
    Path("neuclir22-fa").mkdir()
    assert find_index("neuclir22-fa") == Path("neuclir22-fa")
    assert find_index("./hc4-v1.0-fa") == Path("hc4-v1.0-fa")


def test_an_unknown_name_is_one_line():
    with pytest.raises(InputError, match="cannot be fetched" if FETCHES_CATALOGUE else "nor a prebuilt index"):
        find_index("neuclir2-fa")


@own_catalogue
def test_a_failed_download_is_one_line(capsys):
    with pytest.raises(InputError, match="could not download"):
        find_index("neuclir22-fa")
    assert capsys.readouterr().out == ""
