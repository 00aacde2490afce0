import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clir_topics.lexicon import aligned
from clir_topics.tokens import Tokens


def align(*arguments, **settings):
    return aligned.align(*arguments, **settings)[0]


def tokens(texts):
    return Tokens(np.concatenate([[], *texts]).astype(np.int32), np.cumsum([0, *map(len, texts)]))


def translated(lengths, words, seed=0):
    """Zipfian text, and its word-for-word translation with a tenth of the words dropped."""
    random = np.random.default_rng(seed)
    frequencies = 1 / np.arange(1, words + 1)
    meaning = random.permutation(words)
    source = [random.choice(words, length, p=frequencies / frequencies.sum()) for length in lengths]
    return source, [meaning[text[random.random(len(text)) > 0.1]] for text in source], meaning


def test_without_positions_it_is_ibm_model_1():
    source, target, _ = translated([12] * 30, 15)
    background = np.bincount(np.concatenate(target), minlength=15) / sum(map(len, target))
    table = np.tile(background, (15, 1))
    for _ in range(3):
        counts = np.zeros((15, 15))
        for words, translation in zip(source, target, strict=True):
            for word in translation:
                links = 0.9 * table[words, word] / len(words)
                np.add.at(counts[:, word], words, links / (links.sum() + 0.1 * background[word]))
        totals = counts.sum(axis=1, keepdims=True)
        # A link that is no likelier than chance is left to the background.
        telling = counts * np.log(np.maximum(counts, 1e-300) / (totals * background)) > 1e-4 * totals
        kept = np.where(telling, counts, 0) / (totals + aligned.PRIOR_LINKS)
        table = kept + (1 - kept.sum(axis=1, keepdims=True)) * background
    kept[counts < aligned.LEAST_LINKS] = 0
    found = align(tokens(source), tokens(target), (15, 15), rounds=3, positions=False)
    np.testing.assert_allclose(found.toarray(), kept, atol=aligned.LEAST_PROBABILITY)


def accuracy(table, meaning, words):
    return np.mean(table.toarray()[words].argmax(axis=1) == meaning[words])


def test_positions_find_translations_that_model_1_cannot():
    source, target, meaning = translated([200] * 40, 1500)
    seen = np.unique(np.concatenate(source))
    plain, positional = (
        accuracy(align(tokens(source), tokens(target), (1500, 1500), positions=positions), meaning, seen)
        for positions in (False, True)
    )
    assert positional > max(plain + 0.2, 0.6)


def test_the_end_of_a_very_long_pair_is_learned_too():
    source, target, meaning = translated([50_000, *[30] * 300], 300)
    source[0][-300::10] = 300
    target[0][-270::9] = 300
    table = align(tokens(source), tokens(target), (301, 301))
    assert accuracy(table, np.append(meaning, 300), np.arange(301)) > 0.9
    assert table.toarray()[300].argmax() == 300


def test_the_table_is_bounded_on_a_large_vocabulary(monkeypatch):
    monkeypatch.setattr(aligned, "TABLE_ENTRIES", 1000)
    source, target, _ = translated([150] * 20, 2000)
    assert np.diff(align(tokens(source), tokens(target), (2000, 2000), rounds=1).indptr).max() <= 32


@pytest.mark.parametrize("threads", [2, 16])
def test_threads_change_no_bit(threads):
    source, target, _ = translated([60] * 50, 200)
    one, many = (align(tokens(source), tokens(target), (200, 200), threads=count) for count in (1, threads))
    assert one.toarray().tobytes() == many.toarray().tobytes()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(*[st.lists(st.integers(0, 5), max_size=9)] * 2), min_size=1, max_size=6))
def test_rows_are_probabilities_of_words_that_occur_together(pairs):
    table = align(tokens([one for one, _ in pairs]), tokens([other for _, other in pairs]), (6, 6)).toarray()
    together = {(word, other) for words, others in pairs for word in words for other in others}
    assert (table >= 0).all() and (table.sum(axis=1) <= 1 + 1e-6).all()
    assert set(zip(*np.nonzero(table), strict=True)) <= together


def test_cutting_the_corpus_into_sections_changes_next_to_nothing(monkeypatch):
    source, target, _ = translated([30] * 300, 100)
    whole = align(tokens(source), tokens(target), (100, 100))
    monkeypatch.setattr(aligned, "SECTION_TOKENS", 2000)
    assert abs(align(tokens(source), tokens(target), (100, 100)) - whole).sum(axis=1).mean() < 0.05


def test_the_second_table_is_the_first_of_the_corpus_turned_round():
    source, target = map(tokens, translated([30] * 30, 50)[:2])
    assert (aligned.align(source, target, (50, 50))[1] != align(target, source, (50, 50))).nnz == 0


def test_a_corpus_that_aligns_badly_counts_for_less():
    source, target, meaning = translated([100] * 40, 300)
    others = (
        translated([100] * 120, 300, seed=1)[0],
        [meaning[text] for text in translated([100] * 120, 300, seed=2)[0]],
    )
    texts = tokens(source + others[0]), tokens(target + others[1])
    pooled, apart = (align(*texts, (300, 300), corpora) for corpora in (None, np.arange(160) >= 40))
    assert apart[np.arange(300), meaning].mean() > 1.5 * pooled[np.arange(300), meaning].mean()
