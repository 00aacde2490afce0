"""Fuzz the file readers with atheris: whatever the bytes, a result or a one-line InputError.

    uv pip install atheris
    python scripts/fuzz_readers.py FOLDER -max_total_time=300

FOLDER keeps the inputs that reached new code, and any that failed. Other arguments go to libFuzzer.
"""

import gzip
import io
import logging
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import atheris

with atheris.instrument_imports(include=["clir_topics.formats"]):
    from clir_topics import formats
    from clir_topics.errors import InputError

PAGE = b'<doc id="%d" url="?curid=%d" title="%s">\ntext\n</doc>\n'
PAGES = PAGE % (1, 1, b"Kat") + PAGE % (2, 2, b"Cat")
SGML = b"<DOC>\n<DOCNO> a </DOCNO>\n<BODY><TI>\xe9 &amp; &#233; <![CDATA[x]]><!-- y --></TI></BODY>\n</DOC>\n"


def archive(content: bytes) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        entry = tarfile.TarInfo("news/é.sgml")  # not ASCII, so that it has an extended header
        entry.size = len(content)
        tar.addfile(entry, io.BytesIO(content))
    return packed.getvalue()[:3072]


def saved(path: Path, content: bytes) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path


def with_checksums(tar: bytes) -> bytes:
    """Without valid checksums, no changed header would get past tarfile's first test."""
    blocks = [tar[start : start + 512] for start in range(0, len(tar), 512)]
    return b"".join(
        b"%s%06o\0 %s" % (block[:148], sum(block[:148] + block[156:]) + 256, block[156:])
        if b"ustar" in block
        else block
        for block in blocks
    )


def documents(path: Path) -> object:
    return list(formats.read_documents(path, language="nl"))


def training(sources: dict[str, Path], **options: Any) -> object:
    return [list(side) for side in formats.read_training(list(sources.items()), **options).values()]


def twice(path: Path, content: bytes) -> dict[str, Path]:
    return {code: saved(path.with_suffix(f".{code}"), content) for code in ("en", "nl")}


def zipped() -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as files:
        for name in ("a.en", "a.nl"):
            files.writestr(name, "text\n")
    return packed.getvalue()


def dictd(path: Path) -> object:
    index, _, text = path.read_bytes().partition(b"====")
    saved(path.with_suffix(".dict.dz"), gzip.compress(text))
    return formats.read_dictionary(saved(path.with_suffix(".index"), index))


def run(path: Path) -> object:
    scores = formats.read_run(path)
    formats.write_run("/dev/null", scores, "fuzz")
    return scores


# Each reader, with the files that it starts from.
READERS: list[tuple[Callable[[Path], object], list[bytes]]] = [
    (
        documents,
        [
            SGML,
            PAGES,
            gzip.compress(SGML),
            SGML.decode("latin-1").encode("utf-16"),
            b'{"id": 1, "title": "a", "text": "\\ud83d", "label": NaN}\n',
            b'{"id": 1, "url": "?curid=1", "title": "a &amp;", "text": "&lt;a href=b&gt;c"}\n',
            b'[{"docid": "a", "contents": ["b"]}]',
            b'id\ttitle\ttext\na\tb\t"c\n""d"""\n',
            b'id,text\na,"b"\n',
            b"<CHAPTER ID=1>\na\n<SPEAKER ID=2>\nb\n<P>\n",
        ],
    ),
    (
        lambda path: documents(saved(path, with_checksums(path.read_bytes()))),
        [archive(SGML), archive(gzip.compress(SGML))],
    ),
    (lambda path: documents(saved(path.parent / "folder" / "a.txt", path.read_bytes()).parent), [b"text\n", SGML]),
    (
        lambda path: formats.read_topics(path, language="nl"),
        [
            b"<top>\n<num> Number: 1\n<title> a\n<desc> Description:\nb\n</top>\n",
            b'<top lang="nl"><num>C041</num><NL-title>a</NL-title><narr lang="en">b</narr></top>',
            b'{"topic_id": 1, "topics": [{"lang": "nld", "source": "human", "topic_title": "a"}]}\n',
            b"1\ta &quot;\n",
            b"qid;query\n1;a\n",
            b"1: a\n",
            b'{"topic_id": 1, "topics": [{"source": "original"}], "narratives": {"a": {"very_valuable": "b"}}}',
        ],
    ),
    (formats.read_qrels, [b"1 0 a 1\n1 0 b -1\n", b"query-id\tcorpus-id\tscore\n1\ta\t1\n", b'"1",0,"a",1\n']),
    (formats.read_qrels, [b'{"src_id": "1", "tgt_results": [["a", 1]]}\n']),
    (run, [b"1 Q0 a 1 2.5 t\n1 Q0 b 2 -1e-45 t\n", b"qid,docno,score\n1,a,2\n"]),
    (
        formats.read_dictionary,
        [b"a b\n", b"a\tb c\t-0.5\n<eps>\tb\t-1\n", b'{"a": {"b": 0.5}}', b"source;target\na;b\n"],
    ),
    (dictd, [b"cat\tA\tV\n====cat /kat/ <n>\n1. a, b\n", b"a\tA\tZ\n====a\nI.  <V>b c  1.  d\n - e\n\n"]),
    (
        lambda path: training(twice(path, PAGES), links=path),
        [b"1\t2\n", b"en\tnl\nCat\tKat\n", b"-- Database: nlwiki\nINSERT INTO `langlinks` VALUES (1,'en','Cat');\n"],
    ),
    (lambda path: training(twice(path, path.read_bytes()), line_parallel=True), [b"a &apos;\n\nb\r\n"]),
    (
        lambda path: training({"en,nl": path}),
        [
            b'<tmx><tu><tuv xml:lang="en"><seg>a<ph>b</ph></seg></tuv><tuv lang="nl"><seg>c</seg></tuv></tu></tmx>',
            b"1.05\ta\tb\n",
            b'nl,en\n"a",b\n',
            zipped(),
        ],
    ),
]


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    for reader, (_, seeds) in enumerate(READERS):
        for number, seed in enumerate(seeds):
            saved(folder / f"seed-{reader}-{number}", bytes([reader]) + seed)
    logging.disable()

    def read(data: bytes) -> None:
        """The first byte picks the reader, and the rest is its file."""
        if data:
            try:
                READERS[data[0] % len(READERS)][0](saved(Path(scratch, "input"), data[1:]))
            except InputError as error:
                assert len(str(error).splitlines()) == 1, error

    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup([*sys.argv, f"-artifact_prefix={folder}/", "-timeout=10", "-max_len=4096"], read)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
