import json

import pytest

from clir_topics.errors import InputError
from clir_topics.formats import clef_form, read_topic_fields, read_topics, topic_sources

TREC = """<top>
<head> Tipster Topic Description
<num> Number: 051
<dom> Domain: Farming
<title> Topic: Bees & honey

<desc> Description:
Who keeps
bees?

<narr> Narrative:
Any hive counts.
<con> Concept(s): wax
</top>
"""
CLEF_2000 = "<top>\n<num>\nC007\n<SP-title>\nAbejas\n<SP-desc>\n¿Quién las cría?\n<SP-narr>\nTodo.\n</top>\n"
CLEF_2001 = """<top>
<num> C041 </num>
<NL-title> Bijen in België </NL-title>
<NL-desc> Wie houdt ze? </NL-desc>
<NL-narr> Elke korf telt. </NL-narr>
</top>
<top>
<num> C140 </num>
<NL-title> Honing </NL-title>
<NL-desc> Prijs < 5 & meer </NL-desc>
</top>
"""
CLEF_2007 = '<topics><top lang="cs"><num>10.2452/401-AH</num><title>Včely</title><desc>Kdo?</desc></top></topics>'
CLEF_2008 = """<?xml version="1.0" encoding="UTF-8"?>
<topics>
<!-- <topic><identifier>40-AH</identifier><title>Withdrawn</title></topic> -->
<topic>
  <identifier>41-AH</identifier>
  <title>Bees &amp; <b>wild</b> wasps</title>
  <description><![CDATA[Is a<b &amp; so on?]]></description>
  <narrative/>
</topic>
</topics>
"""


def version(language, source, title):
    return {"lang": language, "source": source, "topic_title": title, "topic_description": "…"}


NEUCLIR = json.dumps({
    "topic_id": "7",
    "languages_with_qrels": ["rus"],
    "topics": [
        version("eng", "original", "Bees"),
        version("rus", "human translation", "Пчёлы"),
        version("rus", "20220114-scale21-sockeye2-tm1", "Пчела"),
    ],
})  # fmt: skip


@pytest.mark.parametrize(
    ("content", "language", "expected"),
    [
        (TREC, "en", {"051": "Bees & honey Who keeps bees?"}),
        (CLEF_2000.encode("latin-1"), "es", {"7": "Abejas ¿Quién las cría?"}),
        (CLEF_2001.encode("latin-1"), "nl", {"41": "Bijen in België Wie houdt ze?", "140": "Honing Prijs < 5 & meer"}),
        ("<top><num>C141</num><RU-title>Пчёлы</RU-title></top>", "ru", {"141": "Пчёлы"}),
        (CLEF_2007, "cs", {"10.2452/401-AH": "Včely Kdo?"}),
        (CLEF_2008, "en", {"41-AH": "Bees & wild wasps Is a<b &amp; so on?"}),
        (NEUCLIR, "en", {"7": "Bees …"}),
        (
            '1\t&quot;Hard&quot; cut&copy\n\n2\t"open quote\n3\tshut"\n',
            "en",
            {"1": '"Hard" cut&copy', "2": '"open quote', "3": 'shut"'},
        ),
        ('{"id": 1, "title": "bees"}\n{"_id": "b", "text": "wasps"}\n', "en", {"1": "bees", "b": "wasps"}),
        ("Query ID\tTitle\tDescription\tRemarks\n1\tbees\twho?\tcheck\n", "en", {"1": "bees who?"}),
        ('qid,query\nq,"bees, wasps"\n', "en", {"q": "bees, wasps"}),
        ("# typed\n1  bees and wasps\n2: honey\n", "en", {"1": "bees and wasps", "2": "honey"}),
        ("My topics\t\n\t\n1\tbees\n", "en", {"1": "bees"}),
        ("id\ttitle_en\tTitle (nl)\n1\tbees\tbijen\n", "nl", {"1": "bijen"}),
        ("id\ttitle\ttitle_nl\n1\tbees\tbijen\n", "nl", {"1": "bijen"}),
        ('{"id": 1, "title": "", "query": "bees", "text": "who?", "desc": "why?"}', "en", {"1": "bees who? why?"}),
        ('{"src_id": "12", "src_query": "Bees", "tgt_results": [["7", 6]]}', "en", {"12": "Bees"}),
        ("<top><num>1</num><title>a</title>\n<top><num>2</num><title>b</title></top>", "en", {"1": "a", "2": "b"}),
        ('<topic number="1"><query>bees</query><question>who?</question></topic>', "en", {"1": "bees who?"}),
        ("<top>\n<num> Number: AR26\n<title> نحل\n</top>", "ar", {"26": "نحل"}),
        ("<top>\n<num> Number: CH1\n<E-title> Bees\n<C-title> 蜜蜂\n</top>", "zh", {"1": "蜜蜂"}),
    ],
)
def test_content_decides_the_format(save, content, language, expected):
    assert read_topics(save(content, "topics.txt"), language=language) == expected


@pytest.mark.parametrize(
    ("fields", "query"),
    [(["title"], "Bees & honey"), ("narr", "Any hive counts."), ("description, title", "Who keeps bees? Bees & honey")],
)
def test_fields_are_joined_in_the_order_given(save, fields, query):
    assert read_topics(save(TREC), language="en", fields=fields) == {"051": query}


@pytest.mark.parametrize("fields", ["title", "title,desc"])
def test_a_lone_query_stands_for_the_title(save, fields):
    assert read_topics(save("1\tbees\n"), language="en", fields=fields) == {"1": "bees"}


@pytest.mark.parametrize(("content", "fields"), [("1\tbees\n", "desc"), (CLEF_2008, "title,narr"), (TREC, "titel")])
def test_a_field_that_no_topic_has_is_refused(save, content, fields):
    with pytest.raises(InputError, match="--fields"):
        read_topics(save(content), language="en", fields=fields)


@pytest.mark.parametrize("content", [CLEF_2000, CLEF_2001, CLEF_2007, NEUCLIR])
def test_a_declared_language_must_agree(save, content):
    with pytest.raises(InputError, match="not 'fr'; correct --topic-language"):
        read_topics(save(content), language="fr")


def test_language_chooses_among_a_topics_fields(save):
    path = save('<topic><num>1</num><title lang="en">Bees</title><title lang="de">Bienen</title></topic>')
    assert read_topics(path, language="DE") == {"1": "Bienen"}


def test_source_chooses_among_translations(save):
    assert read_topics(save(NEUCLIR), language="ru", topic_source="human") == {"7": "Пчёлы …"}
    for name in ("sockeye", "machine"):
        assert read_topics(save(NEUCLIR), language="ru", topic_source=name) == {"7": "Пчела …"}
    assert topic_sources(save(NEUCLIR), language="ru") == ["20220114-scale21-sockeye2-tm1", "human translation"]


def test_pyserinis_dictionary_serves_as_topics():
    topics = {301: {"title": "Bees", "description": "Who?", "narrative": "All."}, "q": "Wasps"}
    assert read_topics(topics, language="en") == {"301": "Bees Who?", "q": "Wasps"}


def test_fields_come_apart(save):
    assert read_topic_fields(save(TREC), language="en", fields="narr,title") == {
        "051": {"narr": "Any hive counts.", "title": "Bees & honey"}
    }


def test_hc4s_narrative_is_what_it_says_of_relevant_documents(save):
    narratives = {
        "zho": {"very_valuable": "Hives.", "somewhat_valuable": "N/A", "non_relevant": "Wasps."},
        "fas": {"very_valuable": "Hives.", "somewhat_valuable": "Honey."},
    }
    path = save(json.dumps(json.loads(NEUCLIR) | {"narratives": narratives}))
    assert read_topics(path, language="en", fields="narr") == {"7": "Hives. Honey."}


@pytest.mark.parametrize("source", [None, "google", "a"])
def test_an_ambiguous_source_is_refused_with_the_choices(save, source):
    with pytest.raises(InputError, match=r"sockeye.*human translation.*--topic-source"):
        read_topics(save(NEUCLIR), language="ru", topic_source=source)


def test_topics_without_the_chosen_version_are_reported(save, caplog):
    untranslated = json.dumps({"topic_id": "8", "topics": [version("eng", "original", "Wasps")]})
    assert list(read_topics(save(f"{NEUCLIR}\n{untranslated}\n"), language="ru", topic_source="human")) == ["7"]
    assert "left out 1 topics" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no topics"),
        ("1\ta\n1\tb\n", "line 2: topic '1' occurs twice"),
        ("bees and wasps\nhoney prices\n", "line 1: expected"),
        ("1\ta\nno tab\n", "line 2: expected"),
        ("1\tbees\tcheck this one\n", "header"),
        ("<top><title>bees</title></top>", "needs an id"),
        (TREC + TREC[:60], "line 15: .* never closes"),
        ("<top><num>1</num><title>a</title><num>2</num><title>b</title></top>", "the ids '1, 2'"),
        ('{"id": 1, "words": "bees"}', "no topic has any text"),
        ('{"topic_id": 1, "topics": 5}', "list of objects"),
    ],
)
def test_bad_topics_are_refused_with_the_cause(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read_topics(save(content), language="en")


def test_clef_ids_share_one_form():
    assert {clef_form(name) for name in ("C041", "041", "41", "41-AH", "10.2452/41-AH", "41.0", "４１")} == {"41"}
    assert [clef_form(name) for name in ("AR26", "41-GC", "000")] == ["26", "41-GC", "0"]
