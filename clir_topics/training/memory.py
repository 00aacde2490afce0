"""Refusing, before any work, a training job that cannot fit in memory."""

from collections.abc import Sequence

from clir_topics.corpus import AlignedCorpus
from clir_topics.resources import require_memory

# Measured peaks, beyond the corpus itself.
_FIT_BYTES_PER_TOKEN = 20
_LEXICON_BYTES_PER_TOKEN = 12
_MOST_SECTION_BYTES, _SECTION_BYTES_PER_TOKEN = 2**30, 60
_BYTES_PER_ENTRY = 8


def check_memory(
    corpus: AlignedCorpus, topic_text: AlignedCorpus, num_topics: Sequence[int], members_each: int
) -> None:
    """Allow for the members, and the larger of a fit and a lexicon. Dense estimators add their own check."""
    tokens = sum(len(side.ids) for side in corpus.tokens.values())
    modelled = sum(len(side.ids) for side in topic_text.tokens.values())
    members = members_each * sum(
        int(vocabulary.counts.clip(max=size).sum())
        for size in num_topics
        for vocabulary in topic_text.vocabularies.values()
    )
    lexicon = _LEXICON_BYTES_PER_TOKEN * tokens + min(_SECTION_BYTES_PER_TOKEN * tokens, _MOST_SECTION_BYTES)
    require_memory(
        _BYTES_PER_ENTRY * members + max(_FIT_BYTES_PER_TOKEN * modelled, lexicon * (len(corpus.tokens) > 1)),
        f"training on {tokens:,} tokens",
        "use fewer documents, topics, chains or samples",
    )
