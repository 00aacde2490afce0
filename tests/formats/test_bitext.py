import gzip
import html
import io
import zipfile

import pytest

from clir_topics.corpus import AlignedCorpus
from clir_topics.errors import InputError
from clir_topics.formats import read_training

PAIRS = [("Bees & wasps", "Bijen & wespen"), ('"Open quote', "12"), ("", "Alleen"), ("a < b", 'België"')]
ENGLISH, DUTCH = ("".join(f"{pair[side]}\n" for pair in PAIRS) for side in (0, 1))


def tmx(english="en", dutch="nl"):
    variant = '<tuv xml:lang="{}"><note>no</note><seg><bpt i="1">&lt;b&gt;</bpt>{}<ph/></seg></tuv>\n'.format
    units = (
        f"<tu>\n{variant(dutch, html.escape(nl))}{variant('de', 'nein')}{variant(english, html.escape(en))}</tu>\n"
        for en, nl in PAIRS
    )
    return f'<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "a.dtd">\n<tmx><body>{"".join(units)}</body></tmx>'


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def table(row, header=""):
    return header + "".join(row.format(*pair) for pair in PAIRS)


def texts(sources, **options):
    return {code: [each.text for each in side] for code, side in read_training(sources, **options).items()}


FILES = {
    "en-nl.tmx.gz": gzip.compress(tmx().encode(), mtime=0),
    "regions.tmx": tmx("EN-GB", "nl_BE").encode("utf-16"),
    "memory.zip": zipped({"a.tmx": tmx()}),
    "en-nl.txt.zip": zipped({"README": "x", "A.en-nl.nl_be": DUTCH, "A.en-nl.en": ENGLISH, "A.en-nl.ids": "1"}),
    "pairs.tsv": table("{0}\t{1}\n"),
    "WikiMatrix.en-nl.tsv": table("1.07\t{0}\t{1}\n"),
    "WikiMatrix.nl-en.tsv": table("1.07\t{1}\t{0}\n"),
    "headed.tsv": table("{1}\tnote\t{0}\n", "Dutch\tremark\ten\n"),
}


@pytest.mark.parametrize("name", FILES)
def test_one_file_gives_the_corpus_that_plain_files_give(save, name):
    plain = AlignedCorpus.read({"en": save(ENGLISH, "a.en"), "nl": save(DUTCH, "a.nl")}, line_parallel=True)
    assert AlignedCorpus.read({"en,nl": save(FILES[name], name)}).digest == plain.digest


@pytest.mark.parametrize("name", [name for name in FILES if name != "pairs.tsv"])
def test_a_file_that_names_its_languages_takes_them_in_any_order(save, name):
    path = save(FILES[name], name)
    assert texts([("nl,en", path)]) == texts([("en,nl", path)])
    assert texts([("nl,en", path)])["nl"] == DUTCH.splitlines()


def test_statmts_tar_archive_is_read_like_mosess_zip(pack):
    path = pack({"europarl-v7.nl-en.en": ENGLISH, "europarl-v7.nl-en.nl": DUTCH})
    assert texts([("en,nl", path)])["nl"] == DUTCH.splitlines()


def test_such_files_combine_with_other_corpora(save):
    pairs = save("a\tb\n", "pairs")
    sources = [("en", save("1\tc\n", "en")), ("nl", save("1\td\n", "nl")), ("en,nl", pairs), ("en,de", pairs)]
    ids = {code: [each.id for each in side] for code, side in read_training(sources).items()}
    assert ids == {"en": ["1:1", "2:1", "3:1"], "nl": ["1:1", "2:1"], "de": ["3:1"]}


@pytest.mark.parametrize(
    ("languages", "content", "cause"),
    [
        ("en,fr", tmx(), "no text in 'fr'"),
        ("en,nl", tmx()[:-30], "cut short"),
        ("en,nl", zipped({"a.en": "1\n2\n", "a.nl": "1\n"}), "equally many lines"),
        ("en,nl", zipped({"a.en": "1\n", "b.en": "1\n"}), "'a.en' is in en too"),
        ("en,nl", FILES["en-nl.txt.zip"][:-30], "cut short"),
        ("en,nl", "one language\n", "line 1: expected TMX"),
        ("en,nl", "a\tb\nc\td\te\n", "line 2: the first row has 2 cells"),
        ("en,en", "a\tb\n", "once"),
    ],
    ids=range(8),
)
def test_bad_pairs_are_refused_with_the_cause(save, languages, content, cause):
    with pytest.raises(InputError, match=cause):
        texts([(languages, save(content))])


@pytest.mark.parametrize("name", ["en-nl.tmx.gz", "WikiMatrix.en-nl.tsv"])
@pytest.mark.parametrize("line_parallel", [False, True])
def test_one_file_given_for_each_language_is_told_the_right_form(save, name, line_parallel):
    path = save(FILES[name], name)
    with pytest.raises(InputError, match="--corpus LANG,LANG=FILE"):
        texts([("en", path), ("nl", path)], line_parallel=line_parallel)
