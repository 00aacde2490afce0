import numpy as np

from clir_topics.lucene.chunks import Chunks


def test_chunks_are_numbered_as_a_dictionary_would_while_the_table_grows():
    random, chunks, numbers = np.random.default_rng(0), Chunks(), {}
    letters = list("abé中\0\x1c\xa0  \t\n\r\v\f")
    for length in (0, 1, 1, 5, 40, 3, 3000, 10, 20_000):
        texts = ["".join(letters[i] for i in random.integers(len(letters), size=size)) for size in (length, 0, length)]
        known = len(numbers)
        expected = [[numbers.setdefault(word, len(numbers)) for word in text.encode().split()] for text in texts]
        tokens, new = chunks.number(texts)
        assert [tokens[text].tolist() for text in range(3)] == expected
        assert new == [word.decode() for word in list(numbers)[known:]]
