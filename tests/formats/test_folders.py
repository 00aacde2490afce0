import tarfile

import pytest

from clir_topics.errors import InputError
from clir_topics.formats import read_documents


@pytest.mark.parametrize("name", ["../outside.txt", "a/../../outside.txt", "{folder}/outside.txt"])
def test_an_archives_paths_never_leave_it(pack, tmp_path, name):
    path = pack({name.format(folder=tmp_path): "text"})
    with pytest.raises(InputError, match="leaves the archive"):
        list(read_documents(path))
    assert list(tmp_path.iterdir()) == [path]
    assert not (tmp_path.parent / "outside.txt").exists()


def test_an_archives_links_are_not_followed(pack, save, caplog):
    path = pack({"./a.txt": "text"}, "texts.tar")
    link = tarfile.TarInfo("b.txt")
    link.type, link.linkname = tarfile.SYMTYPE, str(save("private"))
    with tarfile.open(path, "a") as archive:
        archive.addfile(link)
    assert [document[:2] for document in read_documents(path)] == [("a.txt", "text")]
    assert "b.txt" in caplog.text


@pytest.mark.parametrize(("name", "size"), [("a.tar", 514), ("a.tar", 1024), ("a.tar", 1100), ("a.tgz", -4)])
def test_a_truncated_archive_is_refused_wherever_it_ends(pack, name, size):
    path = pack({"a.txt": "first", "b.txt": "second"}, name)
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(InputError, match="cut short"):
        list(read_documents(path))


def test_a_broken_header_does_not_pass_for_the_archives_end(pack):
    path = pack({"a.txt": "first", "b.txt": "second"}, "texts.tar")
    path.write_bytes(path.read_bytes().replace(b"b.txt", b"c.txt"))
    with pytest.raises(InputError, match="damaged"):
        list(read_documents(path))
