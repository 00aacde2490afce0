from hypothesis import given, settings
from hypothesis import strategies as st

from clir_topics.lexicon.relatives import Relatives

WORDS = st.text("aя", min_size=1, max_size=9)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(WORDS, st.sampled_from([0.5, 1]), max_size=3), st.lists(WORDS, max_size=60, unique=True))
def test_the_words_that_begin_alike_are_those_of_a_scan(asked, words):
    words.sort()
    expected = [
        (place, round(weight * (2 * shared / (len(word) + len(other))) ** 4, 9))
        for word, weight in asked.items()
        for place, other in enumerate(words)
        if other != word
        and (shared := sum(other.startswith(word[: n + 1]) for n in range(len(word)))) >= max(4, len(word) - 3)
    ]
    assert [(place, round(value, 9)) for place, value in zip(*Relatives(words).alike(asked), strict=True)] == expected


def test_a_word_is_parted_into_the_longest_at_each_end():
    words = sorted(["ta", "tag", "tags", "tagset", "set", "et", "agse"])
    assert [words[place] for place in Relatives(words).parts("tagset").ids] == ["tags", "set"]
    assert not Relatives([]).parts("tagset").size
