import random

import pytest

from clir_topics import TopicIndex, TopicSearcher
from clir_topics.formats import DictionaryEntry
from clir_topics.lexicon.phrases import phrases_of
from clir_topics.lexicon.psq import psq_entries
from clir_topics.lucene import Analyzer


@pytest.mark.parametrize("language", ["en", "fr", "zh"])
def test_many_texts_at_once_give_what_each_gives_alone(language):
    rng, analyzer = random.Random(0), Analyzer(language)
    parts = ["the", "5", "l’eau", "e\u0301té", "ﬁn", " ", "\n", "😀", "中", "文字", "-", "3.", "\u00ad", "\u0301"]
    texts = ["".join(rng.choices(parts, k=rng.randrange(4))) for _ in range(500)]
    assert phrases_of(texts, analyzer) == [" ".join(token.term for token in own) for own in analyzer.tokens_of(texts)]


def test_an_exported_table_is_in_psqs_words_and_merges_those_that_become_one():
    entries = [("Côte", "Coast", 1), ("coté", "side", 0.5), ("coté", "U.S.", 0.5)]
    exported = psq_entries([DictionaryEntry(*entry) for entry in entries], {"Côte": 1, "coté": 3})
    assert list(exported) == [("cote", "coast", 0.25), ("cote", "side", 0.375), ("cote", "us", 0.375)]


@pytest.mark.parametrize(
    ("language", "words", "table"),
    [
        ("ru", ["новый", "войной"], '{"новыи": {"new": 1}, "воинои": {"war": 1}}'),
        ("fr", ["inédites", "hostilités"], '{"inedites": {"new": 1}, "hostilites": {"war": 1}}'),
    ],
)
def test_a_table_without_accents_finds_words_with_them(tmp_path, language, words, table):
    (tmp_path / "docs.tsv").write_text(f"new\t{words[0]} 1\nwar\t{words[1]} 2\n", encoding="utf-8")
    (tmp_path / "table.json").write_text(table, encoding="utf-8")
    index = TopicIndex.build(tmp_path / "index", None, language, tmp_path / "docs.tsv")
    searcher = TopicSearcher(index, "en", "psq", dictionary=tmp_path / "table.json")
    assert [searcher.search(query)[0].docid for query in ("new", "wars")] == ["new", "war"]
