import gzip
import json
import logging
import tracemalloc

import pytest

from clir_topics.errors import InputError
from clir_topics.formats import Document, read_documents


def sgml(docno, text="tekst"):
    return f"<DOC>\n<DOCNO>{docno}</DOCNO>\n<TEXT>{text}</TEXT>\n</DOC>\n"


def texts(source, **options):
    return {document.id: " ".join(document.text.split()) for document in read_documents(source, **options)}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"id": "a#1", "contents": "x", "label": "y"}\n\n', Document("a#1", "x", "y")),
        ('{"docid": 7, "title": "t", "text": "x", "label": 0}', Document("7", "t\nx", "0")),
        ('{"id": "a", "title": null, "text": "x", "time": NaN}\n', Document("a", "x")),
        ('{"id": "a", "contents": "x", "label": "cafe\\u0301"}\n', Document("a", "x", "café")),
        ('{"id": "a", "title": "t", "abstract": "y", "text": "", "body": "z"}', Document("a", "t\ny\nz")),
        ('{"ID": "a", "Title": "t", "contents": "t x", "abstract": "y"}', Document("a", "y\nt x")),
        ('{"id": "a", "contents": "NaN \\" NaN", "size": -Infinity}', Document("a", 'NaN " NaN')),
        ("article_id,title,text,label\n7,t,x,y\n", Document("7", "t\nx", "y")),
        ('id,text\na,"two\nlines"\n', Document("a", "two\nlines")),
        ("Documents\t\na\tx\n", Document("a", "x")),
        ("<CHAPTER ID=1>\n<SPEAKER ID=1>\nx\n<BRK>\n<SpeakerType>\ny <BRK>\n", Document("1/1", "x\ny")),
        (r'{"id": "a", "contents": "\ud83d\ude00 \ud83d \\ud83d"}', Document("a", "😀 \ufffd \\ud83d")),
        ('{"id": "a", "contents": "café"}\n'.encode("latin-1"), Document("a", "café")),
        (json.dumps([{"id": "a", "contents": "x"}]), Document("a", "x")),
        (json.dumps({"id": "a", "contents": "x"}, indent=2), Document("a", "x")),
        ("#a\ttitle\tbody\n", Document("#a", "title body")),
        ("label\tText\tDoc ID\ny\tx\ta\n", Document("a", "x", "y")),
        ("Export\t\nid\ttext\na\tx\nid\ttext\n", Document("a", "x")),
        ('id,text\na,"x, y"\n', Document("a", "x, y")),
    ],
)
def test_json_and_tables_are_read(save, content, expected):
    assert list(read_documents(save(content))) == [expected]


@pytest.mark.parametrize(
    "fields",
    [
        "<DATE><P>no</P></DATE><HEADLINE><P>one</P></HEADLINE><BYLINE><P>no</P></BYLINE><TEXT><P>two</P><P>é</P></TEXT>",
        "<HEADLINE>one</HEADLINE><PAGE>no</PAGE><TEXT>\ntwo\né\n</TEXT>",
        "<BODY><HTR>no</HTR><TI><P>one</P></TI><LE><P>two</P></LE><TE></TE><OS><P>é</P></OS></BODY>",
        "<KW>no</KW><TI>one</TI><LD/><TX>two</TX><TX>é</TX>",
        "<HD>one</HD><LD>two</LD><TE>é</TE><SN>no</SN>",
        "<TITLE>one</TITLE><BODY><P>two</P><!-- no --> &eacute;</BODY>",
    ],
    ids=["LA Times 94", "Glasgow Herald", "NRC", "SDA", "LA Times 2002", "plain body"],
)  # fmt: skip
def test_sgml_gives_text_fields_and_no_metadata(save, fields):
    content = f"<DOC>\n<DOCID>1</DOCID>\n<DOCNO> N-1 </DOCNO>\n{fields}\n</DOC>\n"
    assert texts(save(content.encode("latin-1")), language="nl") == {"N-1": "one two é"}


def test_prose_under_an_unknown_name_is_reported(save, caplog):
    assert texts(save(json.dumps({"id": 1, "text": "x", "date": "1994", "lead": "prose " * 30}))) == {"1": "x"}
    assert len(caplog.messages) == 1 and "'lead' is not read" in caplog.text


def test_labels_that_differ_only_in_case_are_reported(save, caplog):
    texts(save("id,text,label\n1,a,news\n2,b,sport\n3,c,NEWS.\n"))
    assert len(caplog.messages) == 1 and "news and NEWS." in caplog.text


def test_text_that_sounds_like_a_header_is_text(save):
    expected = {"first": "valid, title", "Madrid": "David", "third": "a", "article_id": "text"}
    assert texts(save("".join(f"{docid}\t{text}\n" for docid, text in expected.items()))) == expected


def test_indented_objects_may_follow_each_other(save):
    objects = [json.dumps({"id": docid, "contents": "}\n{"}, indent=1) for docid in "aba"]
    assert texts(save("\n".join(objects[:2]))) == {"a": "} {", "b": "} {"}
    with pytest.raises(InputError, match="line 9: the id 'a'"):
        texts(save("\n".join(objects)))


def test_bare_signs_in_sgml_stay_text(save):
    assert texts(save(sgml("a", "R&D: a<b and c>d, &amp;lt;"))) == {"a": "R&D: a<b and c>d, &lt;"}


def test_a_doc_without_text_keeps_its_place(save):
    assert texts(save("<DOC><DOCNO>a</DOCNO><DATE>1994</DATE></DOC>" + sgml("b"))) == {"a": "", "b": "tekst"}


def test_a_collection_whose_text_fields_are_all_unknown_is_refused(save):
    with pytest.raises(InputError, match="no document has any text"):
        texts(save("<DOC><DOCNO>a</DOCNO><STORY>lost</STORY></DOC>"))


DISC = {
    "00README.txt": "Documents look like this:\n" + sgml("example"),
    "copyright.txt": "All rights reserved.",
    "news.dtd": '<!ENTITY amp "&">',
    "1994/._jan.sgml": b"\0\5\26\7",
    "1994/empty": "",
    "1994/feb.gz": gzip.compress(sgml("b").encode()),
    "1994/jan.sgml": sgml("a") + sgml("c"),
}


def test_a_disc_reads_alike_as_a_folder_and_as_an_archive(save, pack, tmp_path, caplog):
    for name, content in DISC.items():
        save(content, f"disc/{name}")
    with caplog.at_level(logging.INFO):
        assert list(texts(tmp_path / "disc")) == list(texts(pack(DISC))) == ["b", "a", "c"]
    assert "news.dtd" in caplog.text


def test_a_text_files_id_is_its_relative_path(save, tmp_path):
    files = {"b/c.txt": "id\tlike", "copyright law.txt": "law", "d.txt": '{"quoted": 1}'}
    for name, content in files.items():
        save(content, f"texts/{name}")
    (tmp_path / "texts/b/loop").symlink_to(tmp_path / "texts")
    assert {document.id: document.text for document in read_documents(tmp_path / "texts")} == files


def test_stray_text_among_collection_files_is_refused(pack):
    with pytest.raises(InputError, match=r"minutes.txt.*plain text among"):
        texts(pack({"a.sgml": sgml("a"), "minutes.txt": "text"}))


def test_an_id_may_not_recur_in_another_file(save):
    with pytest.raises(InputError, match="second, line 5: the id 'a' occurs twice"):
        texts([save(sgml("a"), "first"), save(sgml("b") + sgml("a"), "second")])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no documents"),
        ("Prose, with commas.\nMore, and more.\n", "line 1: .*--line-parallel"),
        ("One sentence\tEen zin\n", "line 1: 'One sentence' is no id.*LANG,LANG=FILE"),
        ('<?xml version="1.0"?>\n<tmx version="1.4">', "this is TMX.*LANG,LANG=FILE"),
        ("name,title,text\na,b,c\n", 'needs "id".*name, title, text'),
        ('{"id": "a", "contents": "x"}\n{"id": "b", "cont', "line 2: this is not valid JSON"),
        ('{"id": "a", "contents": "x"}\n7\n', "line 2: '7' is not a JSON object"),
        ('{"id": "a", "title": "t", "story": "x"}', "id, title, story"),
        ('{"id": 1.5, "contents": "x"}', "JSON string"),
        ('{"id": " ", "contents": "x"}', "needs an id"),
        (sgml("a") + sgml("b")[:-8], "line 5: .* never closes"),
        (sgml("a") + sgml("b")[6:], "line 7: .* never opened"),
        ("<DOC><DOCID>1</DOCID></DOC>", "no <DOCNO>"),
    ],
)
def test_bad_documents_are_refused_with_the_cause(save, content, cause):
    with pytest.raises(InputError, match=cause):
        texts(save(content))


@pytest.mark.parametrize("line", [sgml("%d", "%s"), '{"id": %d, "contents": "%s"}\n', "%d\t%s\n"])
def test_collections_stream_even_from_an_archive(pack, save, line):
    body = "\\n".join(["woord " * 200] * 10)
    path = pack({"big.tsv": "".join(line % (number, body) for number in range(2000)).replace("\tw", '\t"w', 1)})
    texts(save(sgml("imports what reading needs")))
    tracemalloc.start()
    try:
        assert sum(len(document.text) > 12_000 for document in read_documents(path)) == 2000
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2000 * len(body) / 4


def test_line_numbers_hold_across_blocks_and_long_documents(save):
    content = sgml("long", "regel\n" * 200_000) + "".join(map(sgml, range(9000))) + sgml(0)
    with pytest.raises(InputError, match=f"line {content.count(chr(10)) - 3}: the id '0'"):
        texts(save(content))
