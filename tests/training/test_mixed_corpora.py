from dataclasses import replace

import numpy as np
import pytest

from clir_topics.corpus import AlignedCorpus
from clir_topics.training import defaults, passages, train
from clir_topics.training.unaligned import joined


def corpus_of(texts):
    return AlignedCorpus.from_texts({"en": dict(zip(map(str, range(len(texts))), texts, strict=True))})


def on_subjects(subjects, length):
    random = np.random.default_rng(0)
    return [" ".join(f"s{subject}w{word}" for word in random.integers(20, size=length)) for subject in subjects]


@pytest.mark.parametrize("method", ["gibbs", "variational"])
def test_short_strings_set_neither_the_prior_nor_the_pruning_of_long_documents(method):
    long = corpus_of([f"page {text}" for text in on_subjects(np.arange(200) % 5, 160)])
    short = corpus_of(on_subjects(np.arange(900) % 5, 3))
    alone, mixed = (train(each, 5, method=method, iterations=20) for each in (long, joined([long, short])))
    assert np.array_equal(mixed.members[0].alpha, alone.members[0].alpha)
    assert mixed.topic_rows["en"][mixed.vocabularies["en"].ids(["page"])] == -1
    # Three words against a prior of one, as a model of the strings alone would have it, and not of fifty.
    theta = mixed.infer_texts(["s1w1 s1w2 s1w3", "s1w1 " * 150], "en")[0]
    assert theta.prior_share == pytest.approx([1 / 4, 1 / 4], abs=0.02)


def test_a_large_corpus_doubles_the_prior_of_new_documents_unless_one_is_given(monkeypatch):
    monkeypatch.setattr(defaults, "LARGE", 1000)
    corpus = corpus_of(on_subjects(np.arange(50) % 5, 150))
    chosen, given = (train(corpus, 5, iterations=5, alpha=alpha).members[0] for alpha in (None, 10))
    assert (chosen.word_topic[0] != given.word_topic[0]).nnz == 0
    assert (chosen.alpha.sum(), given.alpha.sum()) == (100, 50)


def test_text_that_teaches_the_lexicon_nothing_does_not_make_its_words_seem_known(corpus):
    model = train(corpus, 2, iterations=1, unaligned=corpus_of(["kayak boat"] * 50))
    kayak, boat = model.vocabularies["en"].ids(["kayak", "boat"])
    counts = model.vocabularies["en"].counts
    assert (counts[kayak], counts[boat]) == (5, corpus.vocabularies["en"].counts[boat] + 5)


@pytest.fixture
def sentences(monkeypatch):
    monkeypatch.setattr(passages, "MANY_SENTENCES", 1000)
    monkeypatch.setattr(passages, "SAMPLE_TOKENS", 6000)
    return on_subjects(np.arange(3000) // 30, 10)


def test_running_sentences_are_joined_and_sampled_evenly(sentences):
    corpus = corpus_of(sentences)
    text = passages.passages(corpus)
    assert text.tokens["en"].lengths.tolist() == [150] * 40
    assert np.array_equal(text.tokens["en"][39], corpus.tokens["en"].ids[195 * 150 : 196 * 150])
    assert train(corpus, 2, iterations=1, min_documents=1).members[0].topic_totals.sum() == 6000
    assert train(corpus, 2, iterations=1, min_documents=1, keep_sentences=True).members[0].topic_totals.sum() == 30_000


def test_shuffled_sentences_are_sampled_but_not_joined(sentences):
    text = passages.passages(corpus_of(np.random.default_rng(0).permutation(sentences).tolist()))
    assert text.tokens["en"].lengths.tolist() == [10] * 600


def test_a_corpus_of_documents_beside_them_stays_whole(sentences):
    both = corpus_of(on_subjects(range(7), 40) + sentences)
    text = passages.passages(replace(both, parts=np.arange(3007) >= 7))
    assert text.tokens["en"].lengths.tolist() == [40] * 7 + [150] * 40
