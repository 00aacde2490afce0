import pytest

from clir_topics import InputError, TopicSearcher
from clir_topics.training.lexicons import model_lexicon

TEXTS = {"ice": "ijs tekst", "room": "room tekst", "whale": "walvis tekst", "plane": "rode biet", "red": "rode tekst"}
ENTRIES = [("ice cream", "ijs"), ("whale", "walvis"), ("beetroot", "rode biet"), ("table", "tabel"), ("page", "pagina")]


@pytest.fixture
def dictionary(tmp_path):
    def write(entries):
        path = tmp_path / "dictionary.tsv"
        path.write_text("".join(f"{source}\t{target}\n" for source, target in entries), encoding="utf-8")
        return path

    return write


@pytest.mark.parametrize("scorer", ["fused", "lexicon", "psq"])
def test_entries_of_one_word_or_several_translate(help_model, index_of, dictionary, scorer):
    searcher = TopicSearcher(index_of(help_model, "nl", TEXTS), "en", scorer, dictionary=dictionary(ENTRIES))
    assert [searcher.search(query)[0].docid for query in ("Whales", "ice creams", "beetroot")] == [
        "whale",
        "ice",
        "plane",
    ]
    # Only `fused` takes a hint from part of an entry.
    assert [hit.docid for hit in searcher.search("cream", 1)] == ["ice"] * (scorer == "fused")


def test_a_dictionary_the_wrong_way_round_gives_the_same_ranking(help_model, index_of, dictionary):
    index = index_of(help_model, "nl", TEXTS)
    expected = TopicSearcher(index, "en", dictionary=dictionary(ENTRIES)).search("whale")
    turned = dictionary([entry[::-1] for entry in ENTRIES])
    assert TopicSearcher(index, "en", dictionary=turned).search("whale") == expected


def test_a_dictionary_of_another_language_is_refused(help_model, help_index, dictionary):
    words = [word for word in model_lexicon(help_model, "nl", "en").words if word.isalpha()][:300]
    with pytest.raises(InputError, match="between en and nl"):
        TopicSearcher(help_index, "en", dictionary=dictionary([(word, f"zz{word}q") for word in words]))
