"""The kernels that score documents, against their formulas in plain numpy."""

import numpy as np
import pytest
from scipy import sparse

from clir_topics.index import forward
from clir_topics.index.forward import DIRECT, OPENING, STRIDE, ForwardIndex, Lifts, WeightedCounts
from clir_topics.index.topic_layer import TopicLayer, write_layer
from clir_topics.lexicon import Weights
from clir_topics.models.simd import LANES
from clir_topics.models.topics import Mixtures
from clir_topics.storage.bundle import map_arrays

# Rare codes that share their first unit or their second, and common ones that equal a second unit.
CODES = np.array([*range(40), DIRECT - 1, DIRECT, DIRECT + 1, DIRECT + 4096, DIRECT + 4097, 99_999, 130_000])
VOCABULARY = 130_001


@pytest.fixture(params=range(3))
def random(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def collection(random):
    """A forward index, its documents as term ids, the terms that occur, and rows in no order with repeats."""
    by_frequency = random.permutation(VOCABULARY).astype(np.int32)
    texts = [random.choice(CODES, length) for length in [0, 1, 2, 700, *random.integers(0, 90, 150), 0]]
    units, sizes = forward.encode(np.concatenate(texts), np.cumsum([0, *map(len, texts)]))
    arrays = {"forward.units": units, "forward.starts": np.cumsum([0, *sizes]), "by_frequency": by_frequency}
    index = ForwardIndex(arrays | {"codes": np.argsort(by_frequency).astype(np.int32)})
    rows = random.permutation(np.append(np.arange(len(texts)), [3, 3]))
    return index, [by_frequency[texts[row]] for row in rows], by_frequency[CODES], rows


def some(random, ids, count):
    return Weights.of(random.choice(ids, count, replace=False), random.random(count))


def by_word(columns, text):
    """Words by columns."""
    return np.stack([(text[:, None] == ids) @ values for ids, values in columns], axis=1)


def test_documents_come_back_in_order(collection):
    index, texts, _, rows = collection
    tokens = index.tokens(rows)
    assert [tokens[place].tolist() for place in range(len(rows))] == [text.tolist() for text in texts]


@pytest.mark.parametrize("count", [1, 5, LANES])
@pytest.mark.parametrize("lead", [0, 2.5])
def test_weighted_counts_equal_a_sum_over_the_words(collection, random, count, lead):
    index, texts, terms, rows = collection
    columns = [some(random, terms, size) for size in random.integers(0, 30, count)]
    bonus = 1 + lead * np.append(OPENING, np.zeros(700))
    expected = [bonus[: len(text)] @ by_word(columns, text) for text in texts]
    np.testing.assert_allclose(WeightedCounts(index, columns).of(rows, lead)[0].T, expected, rtol=1e-5)


def test_the_best_passage_is_the_best_pair_of_neighbouring_stretches(collection, random):
    index, texts, terms, rows = collection
    columns, worth, stride = [some(random, terms, 9) for _ in range(6)], random.random((2, 6)), STRIDE
    passages = WeightedCounts(index, columns).of(rows, 0, worth)[1].T
    for text, found in zip(texts, passages, strict=True):
        words = by_word(columns, text)
        sums = [words[max(start - stride, 0) : start + stride].sum(axis=0) for start in range(0, len(text) + 1, stride)]
        assert np.log1p(worth[1] * found) @ worth[0] == pytest.approx(max(np.log1p(worth[1] * sums) @ worth[0]), 1e-4)


@pytest.mark.parametrize("count", [0, 3, len(CODES)])
def test_lifts_equal_their_formula(collection, random, count):
    index, texts, terms, rows = collection
    chosen, scales = some(random, terms, count), 50 * random.random(count)
    shares = np.array([(text[:, None] == chosen.ids).sum(axis=0) / max(len(text), 1) for text in texts])
    np.testing.assert_allclose(Lifts(index, chosen, scales).of(rows), np.log1p(scales * shares) @ chosen.values, 1e-4)


def test_products_and_lifts_of_theta_equal_dense_ones(random, tmp_path):
    theta = (random.random((200, 41)) * (random.random((200, 41)) < 0.2)).astype(np.float32)
    prior = np.full(40, 1 / 40, np.float32)
    chunks = [[Mixtures(sparse.csr_array(part[:, :40]), part[:, 40], prior)] for part in np.split(theta, [70])]
    write_layer(tmp_path, "theta", chunks)
    layer = TopicLayer(map_arrays(tmp_path), "theta", [type("Topics", (), {"num_topics": 40})])
    rows, vectors = random.integers(0, 200, 150), random.random((41, LANES), np.float32)
    np.testing.assert_allclose(layer.products(rows, vectors, 5), (theta[rows] @ vectors[:, :5]).T, 1e-5)
    for count in (1, LANES, 25):
        topics, scales = some(random, 40, count), 30 * random.random(count)
        expected = np.log1p(scales * theta[rows][:, topics.ids]) @ topics.values
        np.testing.assert_allclose(layer.lifts(rows, topics, scales), expected, 1e-4, 1e-6)
