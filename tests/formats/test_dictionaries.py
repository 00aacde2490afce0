import gzip
import json
import string

import pytest

from clir_topics.errors import InputError
from clir_topics.formats import DictionaryEntry, read_dictionary, read_dictionary_table, write_dictionary

ENTRIES = [DictionaryEntry("ice cream", "ijs", 0.75), DictionaryEntry("-ish", "één", 1.0)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("ice cream\tijs\t0.75\n-ish\téén\t1\n", ENTRIES),
        ("English;Dutch;Probability\nice cream;ijs;0,75\n-ish;één;1\n", ENTRIES),
        ("Glossary,,,\nprob,note,target,source\n0.75,,ijs,ice cream\n1,rare,één,-ish\n", ENTRIES),
        (gzip.compress(b'{"ice cream": {"ijs": 0.75}, "-ish": {"\\u00e9\\u00e9n": 1}}'), ENTRIES),
        ("bee bij\nbee  imme\nbee bij\nnan nan\n", [("bee", "bij", None), ("bee", "imme", None), ("nan", "nan", None)]),
        ("en\tnl\n# typed\nbee\tbij\nwasp\t\n", [("bee", "bij", None)]),
        ("bee bij 0.5\nNULL de 0.1\n", [("bee", "bij", 0.5)]),
    ],
    ids=["TSV", "spreadsheet", "named columns", "PSQ", "MUSE", "header", "GIZA++"],
)
def test_dictionaries_are_read(save, content, expected):
    assert read_dictionary(save(content), languages=("en", "nl")) == expected


def test_fast_aligns_logarithms_become_probabilities(save):
    entries = read_dictionary(save('<eps>\tde\t-0.1\nbee\tbij\t-0.693147\n"\t"\t-2\n#\t#\t0\n'))
    assert entries[0] == ("bee", "bij", pytest.approx(0.5))
    assert entries[1:] == [('"', '"', pytest.approx(0.135335, abs=1e-6)), ("#", "#", 1.0)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no translations"),
        ("bee bij\nice cream ijs\n", "line 2: .*tabs"),
        ("bee\n", "line 1: expected"),
        ("bee\tbij\t12\n", "weight 12"),
        ("bee\tbij\t0.5\nwasp\twesp\t-0.5\n", "all their logarithms"),
        ("bee\tbij\tnan\n", "line 1: .*a number such as"),
        ('{"bee": "bij"}', "PSQ"),
        ("bee\tμέλισσα\n".encode("iso-8859-7"), "--encoding"),
    ],
)
def test_bad_dictionaries_are_refused_with_the_cause(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read_dictionary(save(content), languages=("en", "el"))


@pytest.mark.parametrize(
    ("content", "is_psq"), [('{"a": {"x": 0.5, "y": 0.5}, "b": {"x": 1}}', True), ("a x .5\na y .5\nb x 1\n", False)]
)
def test_a_table_holds_each_word_once_and_knows_psqs(save, content, is_psq):
    table = read_dictionary_table(save(content))
    assert (table.sources, table.targets, table.is_psq) == (["a", "b"], ["x", "y"], is_psq)
    assert table.turned().entries() == [("x", "a", 0.5), ("y", "a", 0.5), ("x", "b", 1)]


@pytest.mark.parametrize("name", ["a.tsv", "a.tsv.gz", "a.json", "a.json.gz"])
def test_a_written_dictionary_reads_back(tmp_path, name):
    write_dictionary(tmp_path / name, ENTRIES)
    assert read_dictionary(tmp_path / name) == ENTRIES


def test_unweighted_translations_share_equally_in_psqs_table(tmp_path):
    write_dictionary(tmp_path / "a.json.gz", [DictionaryEntry("bee", "bij"), DictionaryEntry("bee", "imme")])
    assert json.loads(gzip.decompress((tmp_path / "a.json.gz").read_bytes())) == {"bee": {"bij": 0.5, "imme": 0.5}}


@pytest.fixture
def dictd(save):
    return save_dictd(save, "bee /biː/ <n>\n1. bij <f>, imme\nan insect\n2. [fig.] werker (m, v)\n")


def save_dictd(save, article):
    articles = {"00databaseinfo": "A small dictionary\nCopyright, nobody\n", "word": article}
    digits = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    index, text = "", b""
    for headword, article in articles.items():
        numbers = (digits[n // 64] + digits[n % 64] for n in (len(text), len(article.encode())))
        index += "\t".join([headword, *numbers]) + "\n"
        text += article.encode()
    return save(index, "eng-nld.index"), save(gzip.compress(text), "eng-nld.dict.dz")


def test_dictd_is_read_from_either_file_without_its_remarks(dictd):
    expected = [("bee", "bij", None), ("bee", "imme", None), ("bee", "werker", None)]
    assert read_dictionary(dictd[0]) == read_dictionary(dictd[1]) == expected


@pytest.mark.parametrize(
    ("article", "expected"),
    [
        ('ice /ais/\n\nijs\n   "an ice" - een ijsje\n see: {cream}\n', "ice=ijs"),
        ("bee //biː// //bi// <n>\nbie 2.\ninsect\n 3.\nworker\n", "bee=bie"),
        ("bee //biː//\n1. пчела́, [[пчела|пчели]]\ninsect\n2. рой 2.\nworker\n", "bee=пчела bee=пчели bee=рой"),
        ("bee\nI.  <N> 1.  [owad]  pszczoła\n 2.  busy bee (:busy :bee)\n - pracuś\nII.  <N Comp>beehive /bi/   ul\n",
         "bee=pszczoła beehive=ul"),
        ("bee <N>\n1. मधु~मक्खी\n", "bee=मधु मक्खी"),
    ],
    ids=["examples", "WikDict", "WikDict's senses", "Polish", "Hindi"],
)  # fmt: skip
def test_each_of_freedicts_layouts_gives_translations_alone(save, article, expected):
    entries = read_dictionary(save_dictd(save, article)[0])
    assert " ".join(f"{source}={target}" for source, target, _ in entries) == expected


def test_dictd_needs_both_files_and_they_must_match(dictd):
    index, text = dictd
    text.write_bytes(gzip.compress(b"short"))
    with pytest.raises(InputError, match="past the end"):
        read_dictionary(index)
    text.unlink()
    with pytest.raises(InputError, match=r"eng-nld\.dict\.dz"):
        read_dictionary(index)


def test_a_repeated_entry_counts_once_unless_its_weight_differs(tmp_path):
    (tmp_path / "a.tsv").write_text("b\ty\na\tx\nb\ty\na\tx\t0.5\na\tx\t0.25\na\tx\t0.5\na\ty\n")
    expected = [("b", "y", None), ("a", "x", None), ("a", "x", 0.5), ("a", "x", 0.25), ("a", "y", None)]
    assert read_dictionary(tmp_path / "a.tsv") == expected
