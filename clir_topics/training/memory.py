"""Refusing, before any work, a training job that cannot fit in memory."""

from collections.abc import Sequence

from clir_topics.corpus import AlignedCorpus
from clir_topics.resources import require_memory

# Measured peaks, beyond the corpus itself.
_FIT_BYTES_PER_TOKEN = 20
_LEXICON_BYTES_PER_TOKEN = 80
_BYTES_PER_ENTRY = 8


def check_memory(corpus: AlignedCorpus, num_topics: Sequence[int], members_each: int) -> None:
    """Allow for the members, and the larger of a fit and a lexicon. Dense estimators add their own check."""
    tokens = [len(side.ids) for side in corpus.tokens.values()]
    members = members_each * sum(
        int(vocabulary.counts.clip(max=size).sum())
        for size in num_topics
        for vocabulary in corpus.vocabularies.values()
    )
    lexicon = _LEXICON_BYTES_PER_TOKEN * max(tokens) if len(tokens) > 1 else 0
    require_memory(
        _BYTES_PER_ENTRY * members + max(_FIT_BYTES_PER_TOKEN * sum(tokens), lexicon),
        f"training on {sum(tokens):,} tokens",
        "use fewer documents, topics, chains or samples",
    )
