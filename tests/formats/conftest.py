import io
import tarfile

import pytest


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes, exactly as given, and returns the path."""

    def write(content, name="file"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    return write


@pytest.fixture
def pack(tmp_path):
    """Writes {name: content} as a tar archive, and returns the path."""

    def write(files, name="collection.tgz"):
        with tarfile.open(tmp_path / name, "w:gz" if name.endswith("gz") else "w") as archive:
            for member, content in files.items():
                entry = tarfile.TarInfo(member)
                entry.size = len(as_bytes(content))
                archive.addfile(entry, io.BytesIO(as_bytes(content)))
        return tmp_path / name

    return write
