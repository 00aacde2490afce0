from importlib.resources import files

import numpy as np
import pytest

from clir_topics.corpus import AlignedCorpus, Vocabulary
from clir_topics.corpus.alignment import check_counterparts, check_pairs
from clir_topics.errors import InputError
from clir_topics.lucene import AnalyzerSpec
from clir_topics.tokens import Tokens


@pytest.fixture(scope="module")
def pages():
    """English and Dutch help pages, in topical order. Term ids keep no trace of shared words or script."""
    folder = files("clir_topics.experiments") / "lohelp" / "train"
    corpus = AlignedCorpus.read({code: str(folder / f"{code}.jsonl.gz") for code in ("en", "nl")})
    return [[tokens[row] for row in range(len(corpus))] for tokens in corpus.tokens.values()]


def corpus_of(*sides):
    tokens = [Tokens(np.concatenate(side), np.cumsum([0, *map(len, side)])) for side in sides]
    tokens = dict(zip("abc", tokens, strict=False))
    words = {code: [f"{code}{term}" for term in range(side.ids.max() + 1)] for code, side in tokens.items()}
    vocabularies = {code: Vocabulary.of(side, words[code], words[code]) for code, side in tokens.items()}
    analyzers = dict.fromkeys(tokens, AnalyzerSpec("en"))
    return AlignedCorpus([str(row) for row in range(len(sides[0]))], analyzers, vocabularies, tokens)


def refused(*sides):
    try:
        check_pairs(corpus_of(*sides))
    except InputError:
        return True
    return False


@pytest.mark.parametrize("size", [2, 40, 100, 1198])
def test_true_pairs_pass_however_few(pages, size):
    for start in range(0, len(pages[0]) - size + 1, max(size, 60)):
        assert not refused(*(side[start : start + size] for side in pages))


@pytest.mark.parametrize("size", [40, 100, 1198])
def test_merely_comparable_pairs_pass(pages, size):
    """A few words from different parts of each page, in number unrelated."""
    random = np.random.default_rng(0)
    first = [random.choice(page[: len(page) // 2 + 1], random.integers(4, 20)) for page in pages[0]]
    second = [random.choice(page[len(page) // 2 :], random.integers(4, 20)) for page in pages[1]]
    for start in range(0, len(first) - size + 1, max(size, 60)):
        assert not refused(first[start : start + size], second[start : start + size])


@pytest.mark.parametrize("subject", [lambda row: row % 4, lambda row: row // 20])
def test_generated_pairs_that_share_only_a_subject_pass(subject):
    random = np.random.default_rng(0)
    assert not refused(*([10 * subject(row) + random.integers(10, size=30) for row in range(400)] for _ in "ab"))


def test_a_word_list_passes():
    random = np.random.default_rng(0)
    assert not refused(*(list(random.integers(5000, size=(1000, 1))) for _ in "ab"))


def test_shuffled_pairs_are_refused(pages):
    shuffled = [pages[1][row] for row in np.random.default_rng(0).permutation(len(pages[1]))]
    with pytest.raises(InputError, match=r"alignment is wrong in about 100%.*shuffled"):
        check_pairs(corpus_of(pages[0], shuffled))


@pytest.mark.parametrize(("share", "is_refused"), [(0.15, False), (0.5, True), (0.7, True)])
def test_wrong_pairs_scattered_among_true_ones_are_refused_once_they_are_many(pages, share, is_refused):
    random, order = np.random.default_rng(0), np.arange(len(pages[1]))
    moved = random.choice(order, int(share * len(order)), replace=False)
    order[moved] = random.permutation(moved)
    assert refused(pages[0], [pages[1][row] for row in order]) == is_refused


def test_colliding_ids_are_refused_though_both_sides_are_in_topical_order(pages):
    assert refused(pages[0][:500], pages[1][600:1100])


def test_one_bad_corpus_among_good_ones_or_one_bad_language_is_refused(pages):
    assert refused(pages[0], pages[1][:800] + pages[1][100:498])
    assert refused(*pages, pages[1][::-1])


@pytest.mark.parametrize("lost", [0, 500, 1100])
def test_a_lost_line_is_refused_with_its_direction(pages, lost):
    with pytest.raises(InputError, match=r"alignment is wrong.* 1 earlier"):
        check_pairs(corpus_of(pages[0][:-1], pages[1][:lost] + pages[1][lost + 1 :]))


def presence(*patterns):
    return corpus_of(*([np.zeros(int(mark), np.int32) for mark in pattern] for pattern in patterns))


def test_documents_without_a_counterpart_are_counted(caplog):
    check_counterparts(presence("11100", "10011", "10010"))
    assert [message.split(" documents")[0] for message in caplog.messages] == ["2 a", "1 b"]


def test_languages_may_be_tied_through_a_third(caplog):
    check_counterparts(presence("1100", "1111", "0011"))
    assert not caplog.messages


@pytest.mark.parametrize("colliding", [0, 3])
def test_no_alignment_beyond_a_few_colliding_ids_is_refused(colliding):
    with pytest.raises(InputError, match=r"aligned between a and b.*--links"):
        check_counterparts(presence("1" * (500 + colliding) + "0" * 500, "0" * 500 + "1" * (500 + colliding)))
