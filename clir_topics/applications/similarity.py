"""The documents whose topic mixtures are most like a text's, whatever its language."""

from typing import NamedTuple

import numpy as np

from clir_topics.applications.comparison import compare
from clir_topics.errors import InputError
from clir_topics.index import TopicIndex
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS
from clir_topics.storage.guard import StrPath


class Neighbour(NamedTuple):
    """`score` is the measure itself: larger is closer for cosine and dot, and smaller for the others."""

    docid: str
    score: float


def similar(
    index: TopicIndex | StrPath,
    text: str,
    language: str,
    *,
    measure: str = "cosine",
    k: int = 10,
    topic_index: StrPath | None = None,
    threads: int | None = None,
) -> list[Neighbour]:
    """The `k` closest documents by `measure`, averaged over the model's members. KL is D(text ‖ doc)."""
    if k < 1:
        raise InputError(f"the number of hits is {k}; give 1 or more")
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"the text has over {MAX_DOCUMENT_CHARACTERS:,} characters; give a shorter one")
    index = index if isinstance(index, TopicIndex) else TopicIndex.open(index, topic_index)
    index.require_topics("similar")
    model = index.model
    assert model
    counts, terms = model.count_terms([text], language)
    model.require_known(counts.sum(axis=0), terms, language)
    if not model.topic_counts(counts, terms, language).nnz:
        raise InputError("the topics know no word of this text; check its language, or give a longer text")
    scores = compare(model.infer(counts, terms, language), index.mixtures, measure, threads)[0]
    # A document with no known word has the prior for its θ, which is near everything and like nothing.
    rows = np.flatnonzero(np.diff(index.mixtures[0].weights.indptr))[::-1]
    distances = -scores[rows] if measure in ("cosine", "dot") else scores[rows]
    return [Neighbour(index.docids[row], float(scores[row])) for row in rows[distances.argsort(kind="stable")[:k]]]
