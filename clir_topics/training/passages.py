"""The text that the topics are fitted on: all of it, but for a large corpus of single sentences.

One sentence says little about topics, and costs the sampler as much as several do together. So consecutive sentences
are joined into passages, and of those an even sample is taken. The lexicons are learned from every sentence.
"""

import logging
from dataclasses import replace

import numpy as np

from clir_topics.corpus import AlignedCorpus, Vocabulary
from clir_topics.tokens import Tokens
from clir_topics.training import defaults
from clir_topics.training.unaligned import corpus_numbers

MANY_SENTENCES = 20_000
SENTENCE_TOKENS = 25
# A little over the size from which one fit serves.
SAMPLE_TOKENS = 1.05 * defaults.LARGE
_TESTED_TEXTS = 4000

logger = logging.getLogger(__name__)


def passages(corpus: AlignedCorpus) -> AlignedCorpus:
    """`corpus`, with passages in place of the sentences of each large corpus of them. Term ids stay as they are."""
    numbers = corpus_numbers(corpus)
    groups = [_passages(corpus, np.flatnonzero(numbers == number)) for number in np.unique(numbers)]
    if sum(map(len, groups)) == len(corpus):
        return corpus
    rows = np.concatenate([group.ravel() for group in groups])
    starts = np.cumsum([0, *(group.shape[1] for group in groups for _ in group)])
    tokens, vocabularies = {}, {}
    for code, vocabulary in corpus.vocabularies.items():
        taken = corpus.tokens[code].take(rows)
        tokens[code] = Tokens(taken.ids, taken.offsets[starts])
        vocabularies[code] = Vocabulary.of(tokens[code], vocabulary.terms, vocabulary.spellings)
    logger.info(
        "The topics see %s of the %s texts, as %s passages.",
        *(f"{n:,}" for n in (len(rows), len(corpus), len(starts) - 1)),
    )
    firsts = rows[starts[:-1]]
    ids = [corpus.ids[row] for row in firsts.tolist()]
    return replace(corpus, ids=ids, vocabularies=vocabularies, tokens=tokens, text_hashes={}, parts=numbers[firsts])


def _passages(corpus: AlignedCorpus, rows: np.ndarray) -> np.ndarray:
    """The `rows` of one corpus that make up each passage."""
    lengths = {code: length for code, tokens in corpus.tokens.items() if (length := tokens.lengths[rows].mean())}
    # Going by the tersest language, since an analyzer may give a token for every character.
    if len(rows) < MANY_SENTENCES or min(lengths.values(), default=SENTENCE_TOKENS) >= SENTENCE_TOKENS:
        return rows[:, None]
    code, length = next(iter(lengths)), np.mean(list(lengths.values()))
    runs_on = _runs_on(corpus.tokens[code], corpus.vocabularies[code], rows)
    size = int(np.ceil(defaults.FULL_LENGTH / max(length, 1))) if runs_on else 1
    groups = rows[: len(rows) // size * size].reshape(-1, size)
    wanted = min(len(groups), int(SAMPLE_TOKENS / length / size))
    return groups[np.arange(wanted) * len(groups) // wanted]


def _runs_on(tokens: Tokens, vocabulary: Vocabulary, rows: np.ndarray) -> bool:
    """Whether a text shares far more of its rarer words with the next than with any other, unlike shuffled ones."""
    places = np.linspace(0, len(rows) - 2, _TESTED_TEXTS).astype(int)
    texts, following = (tokens.take(rows[places + step]).counts(len(vocabulary)).sign() for step in (0, 1))
    rarity = np.log((len(tokens) + 1) / (vocabulary.document_counts + 1)) ** 2
    others = following[np.random.default_rng(0).permutation(len(places))]
    return bool((texts.multiply(following) @ rarity).sum() > 2 * (texts.multiply(others) @ rarity).sum())
