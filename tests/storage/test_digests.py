import os

import pytest

from clir_topics.storage import digests
from clir_topics.storage.digests import file_digest, has_digest


@pytest.fixture
def large(tmp_path, monkeypatch):
    """A file that counts as large, its digest, and a list of the times that it was read."""
    file, reads = tmp_path / "large.npy", []
    file.write_bytes(bytes(range(200)))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(digests, "LARGE_BYTES", 100)
    monkeypatch.setattr(digests, "SETTLED_SECONDS", 0)
    monkeypatch.setattr(digests, "file_digest", lambda file: reads.append(file) or file_digest(file))
    return file, file_digest(file), reads


def test_a_large_file_is_read_once_and_its_mark_vouches_for_no_other_digest(large):
    file, digest, reads = large
    assert [has_digest(file, digest) for _ in range(3)] == [True] * 3
    assert len(reads) == 1
    assert not has_digest(file, "0" * 32)


def test_an_edit_is_found_although_size_and_time_are_put_back(large):
    file, digest, _ = large
    before = file.stat()
    assert has_digest(file, digest)
    while file.stat().st_ctime_ns == before.st_ctime_ns:  # until the file system's clock has moved
        with file.open("r+b") as stream:
            stream.write(b"x")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not has_digest(file, digest)
    assert not has_digest(file, digest)


def test_a_file_that_could_change_again_within_one_tick_of_the_clock_gets_no_mark(large, monkeypatch):
    file, digest, reads = large
    monkeypatch.setattr(digests, "SETTLED_SECONDS", 600)
    assert has_digest(file, digest) and has_digest(file, digest)
    assert len(reads) == 2


def test_with_no_cache_to_write_to_it_is_read_every_time(large, tmp_path):
    file, digest, reads = large
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert has_digest(file, digest) and has_digest(file, digest)
    assert len(reads) == 2
