import numpy as np
from scipy import sparse

from clir_topics.models.diagnostics.words import intrusion_questions, top_words


def test_top_words_are_the_heaviest_with_ties_in_order_and_none_without_weight():
    word_topic = sparse.csr_array([[1.0, 0, -5], [3, 0, 2], [1, 0, 0], [7, 0, -1], [1, 0, 0]])
    assert [words.tolist() for words in top_words(word_topic, 3)] == [[3, 1, 0], [], [1]]


def test_an_intruder_leads_another_topic_and_has_no_weight_in_this_one():
    weights = np.kron(np.eye(4), np.arange(8, 0, -1)[:, None])
    weights[8:13, 0] = 0.5  # topic 1's leaders are not foreign to topic 0
    weights[27:, 3] = 0  # topic 3 has too few words for a question
    word_topic = sparse.csr_array(weights)
    places = set()
    for seed in range(20):
        questions = list(intrusion_questions(word_topic, top_words(word_topic, 8), np.random.default_rng(seed)))
        assert [question.topic for question in questions] == [0, 1, 2]
        for topic, words, intruder in questions:
            assert set(words) == {*range(8 * topic, 8 * topic + 5), intruder}
            assert weights[intruder, topic] == 0 and intruder % 8 < 5
            places.add(words.tolist().index(intruder))
    assert places == set(range(6))
