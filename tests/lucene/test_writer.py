from contextlib import closing

from clir_topics.lucene import Analyzer, LuceneIndex, LuceneWriter


def test_a_new_writer_carries_on_from_the_last_commit(tmp_path):
    with closing(LuceneWriter(tmp_path, Analyzer("en"), threads=2)) as writer:
        assert writer.note is None
        writer.add(["é" * 40, "a"], ["cats", "half a pair \ud800"])
        writer.commit("two")
        writer.add(["dropped"], ["dogs"])
    with closing(LuceneWriter(tmp_path, Analyzer("en"), threads=1)) as writer:
        assert writer.note == "two"
        writer.add(["b"], ["birds"])
        writer.commit("three")
    index = LuceneIndex(tmp_path)
    assert index.documents()[0] == ["a", "b", "é" * 40]
    assert index.text("a") == "half a pair \ufffd"
