"""Oversized and hostile files, at full size, read by a process with little memory and time."""

import gzip
import subprocess
import sys

import pytest

from clir_topics import limits
from clir_topics.errors import InputError
from clir_topics.formats import read_documents, read_topics

MEBIBYTE = 2**20
CAPPED_READER = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from clir_topics import formats
from clir_topics.errors import InputError
try:
    list(getattr(formats, sys.argv[1])(sys.argv[2]))
except InputError as error:
    print(error)
"""


def bomb(start, filler, mebibytes=4096):
    return gzip.compress(start) + gzip.compress(filler * (MEBIBYTE // len(filler))) * mebibytes


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize(
    ("reader", "start", "filler", "cause"),
    [
        ("read_documents", b'{"id": "a", "contents": "', b"a", "line is longer than the limit"),
        ("read_documents", b'{"id": "a", "contents": "b"}\n', b"\n", "expands more than"),
        ("read_documents", b"<DOC><DOCNO>a</DOCNO>", b"<P>text</P>\n", "passes the limit"),
        ("read_documents", b"<CHAPTER ID=1>\n", b"text " * 20 + b"\n", "passes the limit"),
        ("read_dictionary", b'{"a": {"', b"b", "expands more than"),
        ("read_run", b"", b"1 ", "line is longer than the limit"),
    ],
    ids=["line", "blank lines", "element", "speech", "table", "run"],
)
def test_gigabytes_in_a_small_file_are_refused_under_a_cap(save, reader, start, filler, cause):
    command = [sys.executable, "-c", CAPPED_READER, reader, save(bomb(start, filler))]
    assert cause in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_an_archives_files_share_one_allowance(pack):
    files = {f"{number}.jsonl.gz": bomb(b"", b" " * 1023 + b"\n", 100) for number in range(9)}
    files = {name: gzip.compress(b'{"id": "%s", "text": "a"}\n' % name.encode()) + rest for name, rest in files.items()}
    with pytest.raises(InputError, match="expands more than"):
        list(read_documents(pack(files)))


def test_a_highly_repetitive_collection_is_ordinary(save):
    content = "".join(f"{number}\t{'the same words ' * 20_000}\n" for number in range(50)).encode()
    path = save(gzip.compress(content))
    assert len(content) > limits.MAX_ARCHIVE_EXPANSION * path.stat().st_size
    assert sum(1 for _ in read_documents(path)) == 50


def test_a_document_may_reach_the_limit_but_not_pass_it(save):
    text = "a" * limits.MAX_DOCUMENT_CHARACTERS
    documents = read_documents(save(f"1\t{text}\n2\t{text}a\n"))
    assert next(documents).text == text
    with pytest.raises(InputError, match="line 2: this document passes the limit of 20,000,000"):
        next(documents)


def test_a_query_may_reach_the_limit_but_not_pass_it(save):
    query = "a" * limits.MAX_QUERY_CHARACTERS
    assert read_topics(save(f"1\t{query}\n"), language="en") == {"1": query}
    with pytest.raises(InputError, match="limit of 100,000"):
        read_topics(save(f"1\t{query}a\n"), language="en")


BOTH = "<top><num>1</num><title>&e9;</title></top>\n<DOC><DOCNO>1</DOCNO><TEXT>&e9;</TEXT></DOC>"


@pytest.mark.parametrize("read", [read_topics, read_documents])
def test_declared_entities_are_neither_fetched_nor_expanded(save, read):
    external = f'<!ENTITY e9 SYSTEM "{save("private", "secret").as_uri()}">'
    nested = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for declarations in (external, nested):
        with pytest.raises(InputError, match=r"entities .* are not expanded"):
            list(read(save(f"<!DOCTYPE all [{declarations}]>\n{BOTH}"), language="en"))


def test_a_dtd_is_never_opened(save):
    dtd = save('<!ENTITY e9 "private">', "all.dtd")
    path = save(f'<!DOCTYPE all SYSTEM "{dtd}">\n{BOTH}')
    assert read_topics(path, language="en") == {"1": "&e9;"}
    assert next(read_documents(path)).text == "&e9;"
