"""Topics of the collection itself: plain LDA on its documents, or on a sample of a large one.

They see nothing but the documents. A query in another language reaches them through its words' translations.
"""

from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.index.mixtures import MixtureWriter, word_counts
from clir_topics.index.term_index import TermIndex
from clir_topics.index.topic_layer import TopicLayer
from clir_topics.index.workspace import Workspace
from clir_topics.models.topics import Mixtures, Topics
from clir_topics.storage.bundle import Bundle, save_arrays
from clir_topics.training import defaults

NAME = "own"
SAMPLE_TOKENS = 4_000_000
# Many small topics serve search best, even where each has only a few documents.
MOST_TOPICS = 1000


class CollectionLayer(TopicLayer):
    """`words` gives each of the index's terms its row in the topics, or -1."""

    def __init__(self, bundle: Bundle) -> None:
        alpha, beta, self.words = (bundle.arrays[f"{NAME}.{part}"] for part in ("alpha", "beta", "words"))
        super().__init__(bundle.arrays, NAME, [Topics("gibbs", [bundle.matrix(f"{NAME}.word_topic")], alpha, beta)])


def write_collection_topics(
    index: TermIndex, folder: Path, workspace: Workspace, threads: int, scheduler: str | None
) -> None:
    """Fit the topics, and write them with every document's θ."""
    from clir_topics.models import BiLDA

    sample = index.sample(max(int(SAMPLE_TOKENS / index.mean_length), 1))
    size = defaults.CorpusSize(len(sample), len(sample.ids))
    holders = np.bincount(sample.counts(len(index.vocabulary)).indices, minlength=len(index.vocabulary))
    kept = (holders >= defaults.min_documents(size)) & (holders <= defaults.max_document_share(size) * len(sample))
    if not kept.any():
        raise InputError("every word of the collection is too rare or too frequent for topics; do without them")
    words, num_words = np.where(kept, kept.cumsum() - 1, -1).astype(np.int32), int(kept.sum())
    num_topics = max(min(MOST_TOPICS, len(sample)), 2)
    lda = BiLDA(
        num_topics,
        alpha=defaults.alpha(size, num_topics),
        max_iter=defaults.sweeps(size),
        n_jobs=threads,
        scheduler=scheduler,
    )
    topics = lda.fit(word_counts(sample, words, num_words)).topics_
    infer = partial(_infer, topics, threads=threads, scheduler=scheduler)
    MixtureWriter(infer, num_words, workspace, None).write(index, words, folder, NAME)
    parts = {"words": words, "alpha": topics.alpha, "beta": topics.beta, "word_topic": topics.word_topic[0]}
    save_arrays(folder, {f"{NAME}.{part}": array for part, array in parts.items()})


def _infer(topics: Topics, counts: sparse.csr_array, threads: int, scheduler: str | None) -> list[Mixtures]:
    from clir_topics.models.inference import infer

    return [infer(topics, counts, threads=threads, scheduler=scheduler)]
