"""The topics that `index --collection-topics` fitted, seen as a model of one language."""

import numpy as np

from clir_topics.applications.inspection.texts import Texts
from clir_topics.corpus import AlignedCorpus
from clir_topics.corpus.vocabulary import Vocabulary
from clir_topics.errors import InputError
from clir_topics.index import TopicIndex
from clir_topics.training import Model


def collection_model(index: TopicIndex, sample: Texts) -> Model:
    """The index keeps only stems, so `sample`, some of its documents, shows how they are spelled."""
    if (layer := index.own_topics) is None:
        raise InputError("this index has no topics of its own; fit them with `index --collection-topics`", index.path)
    language, ids = index.language, np.flatnonzero(layer.words >= 0)
    terms, spellings, fingerprints = index.vocabulary.take(ids), {}, {}
    if sample:
        corpus = AlignedCorpus.from_texts(sample, analyzers=[index.analyzer])
        spellings = dict(zip(corpus.vocabularies[language].terms, corpus.vocabularies[language].spellings, strict=True))
        fingerprints = {language: corpus.fingerprints(language)}
    words = [spellings.get(term, term) for term in terms]
    return Model(
        analyzers={language: index.analyzer},
        vocabularies={language: Vocabulary(terms, words, index.term_counts[ids], index.document_counts[ids])},
        topic_rows={language: layer.words[ids]},
        members=list(layer.members),
        traces=[np.empty((0, 2))],
        lexicons={},
        fingerprints=fingerprints,
        settings={"method": "gibbs", "concatenate": False, "documents": len(index)},
    )
