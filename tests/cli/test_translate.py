import pytest

from clir_topics.formats import read_dictionary


@pytest.fixture
def translate(clir, help_index):
    return lambda *words: clir(
        "translate", "--model", help_index.path / "clir-topics" / "model", "--source", "en", *words
    )


def test_translations_are_real_words(translate):
    word, translation, probability = translate("--target", "nl", "printing").stdout.splitlines()[0].split("\t")
    assert word == "printing" and translation.lower() in ("afdrukken", "afgedrukt") and float(probability) > 0.2


def test_within_a_language_a_word_has_associates_other_than_itself(translate):
    associates = [line.split("\t")[1].lower() for line in translate("--target", "en", "print").stdout.splitlines()]
    assert len(associates) == 5 and "print" not in associates


@pytest.mark.parametrize("name", ["table.tsv", "table.json.gz"])
def test_an_exported_table_reads_back_as_a_dictionary(translate, tmp_path, name):
    assert translate("--target", "nl", "--output", tmp_path / name, "--top", 1).exit_code == 0
    pairs = {(entry.source.lower(), entry.target.lower()) for entry in read_dictionary(tmp_path / name)}
    assert {("table", "tabel"), ("page", "pagina")} <= pairs


def test_a_dictionary_is_merged_in(translate, tmp_path):
    (tmp_path / "d.tsv").write_text("whale\twalvis\nice cream\tijs\n")
    lines = translate("--target", "nl", "--dictionary", tmp_path / "d.tsv", "whales", "ice cream").stdout.splitlines()
    assert lines == ["whales\twalvis\t1.0000", "ice cream\tijs\t1.0000"]
