import json

import pytest

from clir_topics import AlignedCorpus, InputError, TopicIndex, TopicSearcher, train

PAIRS = [("bank money loan", "kantoor geld lening"), ("bank river boat", "oever rivier boot")] * 40
PAIRS += [("money", "geld"), ("loan", "lening"), ("river", "rivier"), ("boat", "boot")] * 10


@pytest.fixture(scope="module")
def pairs():
    sides = zip(["en", "nl"], zip(*PAIRS, strict=True), strict=True)
    return AlignedCorpus.from_texts({code: {str(n): text for n, text in enumerate(side)} for code, side in sides})


def indexed(model, folder):
    (folder / "nl.jsonl").write_text("\n".join(json.dumps({"id": w, "contents": w}) for w in ("kantoor", "oever")))
    return TopicIndex.build(folder / "index", model, "nl", folder / "nl.jsonl")


def test_translate_shows_each_translation_in_its_topic(pairs, clir, tmp_path):
    train(pairs, 2, method="bitam").save(tmp_path / "model")
    lines = clir("translate", "--model", tmp_path / "model", "--source", "en", "--target", "nl", "bank").stdout
    rows = {row[1]: row for line in lines.splitlines() if len(row := line.split("\t")) == 4}
    assert "money" in rows["kantoor"][3] and "river" in rows["oever"][3]
    assert float(rows["kantoor"][2]) > 0.9


def test_the_querys_other_words_choose_the_translation(pairs, tmp_path):
    searcher = TopicSearcher(indexed(train(pairs, 2, method="bitam"), tmp_path), "en", "bitam")
    for other, wanted in ("loan", "kantoor"), ("river", "oever"):
        weights = {word: weight for word, weight, _ in searcher.translations(f"bank {other}")["bank"]}
        assert weights.pop(wanted) > 1.5 * max(weights[word] for word in weights.keys() & {"kantoor", "oever"})


def test_the_scorer_refuses_another_kind_of_model(pairs, tmp_path):
    with pytest.raises(InputError, match="--method bitam"):
        TopicSearcher(indexed(train(pairs, 2), tmp_path), "en", "bitam").search("bank")
