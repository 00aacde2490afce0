import random

import numpy as np
import pytest

from clir_topics.lexicon.spelling_kernels import em_round, lattices
from clir_topics.lexicon.spelling_units import Text, learn_units
from clir_topics.lexicon.transliteration import Transliterator, free_spellings
from tests.invented import ALPHABET, SIGNS, dictionary, names, spelled


def test_a_pairs_probability_is_the_sum_over_its_segmentations():
    signs, letters = Text.of(["xy"]), Text.of(["abc"])
    edges, starts, kinds, units = lattices(signs.points, signs.starts, letters.points, letters.starts, 4)
    prior = np.random.default_rng(0).random(len(units))
    names = [(signs.string[a : a + n], letters.string[b : b + m]) for a, n, b, m in units]
    probabilities = dict(zip(names, prior / prior.sum(), strict=True))

    def total(one, other):
        if not (one and other):
            return float(one == other)
        fitting = [(a, b, p) for (a, b), p in probabilities.items() if one.startswith(a) and other.startswith(b)]
        return sum(p * total(one[len(a) :], other[len(b) :]) for a, b, p in fitting)

    counts, own = np.zeros(len(units)), np.zeros(len(edges), np.float32)
    found = em_round(edges, starts, kinds, prior, counts, own, np.arange(1), np.zeros(1))
    assert len(probabilities) == len(units) and found[0] == pytest.approx(total("xy\n", "abc\n"))
    assert counts @ units[:, [1, 3]] == pytest.approx([3, 4], rel=1e-5)


@pytest.mark.parametrize("script", [ALPHABET, SIGNS], ids=["alphabet", "signs"])
@pytest.mark.parametrize("way", [1, -1])
def test_new_names_are_spelled_though_most_pairs_are_unrelated(script, way):
    pairs = [pair[::way] for pair in dictionary(script)]
    new = [(name, spelled(name, script))[::way] for name in names(40, seed=1)]
    terms = sorted({target for _, target in pairs + new})
    transliterator, units = Transliterator(pairs, terms), learn_units(pairs)
    for source, target in new:
        (places, probability), *_ = transliterator.spellings(source, is_name=True)
        assert [terms[place] for place in places] == [target] and probability > 0.5
    assert np.mean([free_spellings(source, units)[0][0] == target for source, target in new]) > 0.9


def test_a_name_that_no_term_spells_gets_next_to_nothing():
    pairs = dictionary(ALPHABET)
    transliterator = Transliterator(pairs, sorted({spelled(name, ALPHABET) for name in names(300, seed=2)}))
    absent = set(names(60, seed=3)) - set(names(300, seed=2))
    assert np.mean([sum(p for _, p in transliterator.spellings(name)) for name in absent]) < 0.1


@pytest.mark.parametrize("seed", range(20))
def test_any_few_pairs_and_any_word_give_probabilities(seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("ab'é字😀", k=rng.choice([2, 3, 24]))) for _ in range(rng.choice([0, 2, 4, 40]))]
    transliterator = Transliterator(list(zip(words[::2], words[1::2], strict=True)), sorted({"a", *words}), "字")
    for word in [*words, "", "q", "a" * 500]:
        assert 0 <= sum(p for _, p in transliterator.spellings(word)) <= 1 + 1e-9
