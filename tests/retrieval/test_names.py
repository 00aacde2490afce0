"""Names across scripts, and scripts without spaces."""

import pytest

from clir_topics import AlignedCorpus, TopicSearcher, train
from clir_topics.formats import write_dictionary
from tests.invented import ALPHABET, SIGNS, dictionary, names, spelled

NEW = names(30, seed=1)


def texts(script):
    """Each new name between two other words. Signs have no spaces between words."""
    write, space = (lambda name: spelled(name, script) if script else name), "" if script is SIGNS else " "
    fillers = iter(names(60, seed=5))
    return {name: space.join(map(write, (next(fillers), name, next(fillers)))) for name in NEW}


def share_found(searcher, queries):
    found = searcher.batch_search(queries, NEW, 1)
    return sum([hit.docid for hit in found[name]] == [name] for name in NEW) / len(NEW)


@pytest.mark.parametrize(("language", "script"), [("el", ALPHABET), ("zh", SIGNS)])
def test_a_dictionary_teaches_names_in_both_directions(index_of, tmp_path, language, script):
    write_dictionary(path := tmp_path / "d.tsv", [(*pair, None) for pair in dictionary(script)])
    ways = [
        (index_of(None, language, texts(script)), "en", [name.title() for name in NEW]),
        (index_of(None, "en", texts(None)), language, [spelled(name, script) for name in NEW]),
    ]
    for index, own, queries in ways:
        assert share_found(TopicSearcher(index, own, dictionary=path, cognates=0), queries) > 0.9
        assert share_found(TopicSearcher(index, own, dictionary=path, cognates=0, transliterated=0), queries) < 0.2


def test_a_model_alone_teaches_names_and_the_commands_show_them(index_of, tmp_path, clir):
    words = names(300, seed=7)
    sentences = [[words[(step * number + step) % 300] for step in (1, 7, 11)] for number in range(300)]
    (tmp_path / "en.txt").write_text("".join(" ".join(own) + "\n" for own in sentences))
    (tmp_path / "zh.txt").write_text("".join(" ".join(spelled(w, SIGNS) for w in own) + "\n" for own in sentences))
    model = train(
        AlignedCorpus.read({code: tmp_path / f"{code}.txt" for code in ("en", "zh")}, line_parallel=True),
        [2],
        iterations=2,
    )
    index = index_of(model, "zh", texts(SIGNS))
    assert share_found(TopicSearcher(index, "en"), [name.title() for name in NEW]) > 0.9
    shown = clir("search", "--index", index.path, "--topic-language", "en", "--query", NEW[0], "--explain", "--hits", 1)
    assert NEW[0] in shown.stdout.splitlines()[0] and "transliterated" in shown.stdout
    model.save(tmp_path / "model")
    shown = clir("translate", "--model", tmp_path / "model", "--source", "en", "--target", "zh", NEW[0].title())
    assert shown.stdout.splitlines()[0].split("\t")[1::2] == [spelled(NEW[0], SIGNS), "transliterated"]


def test_a_word_of_one_sign_matches_in_documents_and_in_queries(index_of, tmp_path):
    (path := tmp_path / "d.tsv").write_text("cat\t猫\ndog\t狗\n", encoding="utf-8")
    chinese = index_of(None, "zh", {"a": "我的猫很大", "b": "我的狗很大"})
    english = index_of(None, "en", {"a": "my big cat", "b": "my big dog"})
    for index, language, queries in [(chinese, "en", ["cats", "dogs"]), (english, "zh", ["黑猫跑", "黑狗跑"])]:
        searcher = TopicSearcher(index, language, dictionary=path)
        assert [searcher.search(query)[0].docid for query in queries] == ["a", "b"]
