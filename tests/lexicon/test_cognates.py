from hypothesis import given, settings
from hypothesis import strategies as st

from clir_topics.lexicon import Cognates

WORDS = st.text("abc", min_size=1, max_size=8)


def trigrams(word):
    return {f" {word} "[start : start + 3] for start in range(len(word))}


@settings(derandomize=True, deadline=None)
@given(WORDS, st.lists(WORDS, min_size=1, unique=True))
def test_the_index_finds_what_a_scan_finds(word, words):
    cognates, own = Cognates(words), trigrams(word)
    dice = [2 * len(own & trigrams(other)) / (len(own) + len(trigrams(other))) for other in words]
    found = {i: round(value, 9) for i, value in zip(*cognates.alike(word), strict=True)}
    assert found == {i: round(value**3, 9) for i, value in enumerate(dice) if value >= 0.4}
    parts = {word: 1, word[1:4]: 0.5}
    longer = [
        (i, round(weight * (len(part) / len(other)) ** 0.5, 9))
        for part, weight in parts.items()
        for i, other in enumerate(words)
        if part in other and 3 <= len(part) < len(other)
    ]
    assert [(i, round(value, 9)) for i, value in zip(*cognates.containing(parts), strict=True)] == longer


def test_nearness_counts_the_edits_to_the_nearest_form():
    places, values = Cognates(["пестицид", "pesticiden", "kat"]).near("pesticid", "pesticide")
    assert dict(zip(places.tolist(), (values**0.25).round(3), strict=True)) == {0: 0.778, 1: 0.9}


def test_names_match_across_accents_and_scripts_but_numbers_only_themselves():
    words = ["2008", "Ελλάδα", "two\nlines", "горбачев", "pesticïden", "北京"]
    cognates = Cognates(words)
    best = {
        word: [words[i] for i in cognates.alike(word).top(1).ids] for word in ("gorbachev", "pesticide", "2009", "")
    }
    assert best == {"gorbachev": ["горбачев"], "pesticide": ["pesticïden"], "2009": [], "": []}
