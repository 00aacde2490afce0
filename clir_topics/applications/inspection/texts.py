"""The documents against which topics are measured, from files or from an index."""

from typing import Any

from clir_topics.corpus import Sources, source_pairs
from clir_topics.formats import read_training
from clir_topics.index import TopicIndex
from clir_topics.training import Model

SAMPLE_DOCUMENTS = 10_000

Texts = dict[str, dict[str, str]]  # language, id


def read_texts(model: Model, sources: Sources, unaligned: bool, **reading: Any) -> Texts:
    """Counterparts share an id. Unaligned sources are read one by one and numbered, so that none do by chance."""
    pairs = [(",".join(map(model.language, codes.split(","))), path) for codes, path in source_pairs(sources)]
    groups = {f"{number}:": [pair] for number, pair in enumerate(pairs, 1)} if unaligned else {"": pairs}
    texts: Texts = {code: {} for code in model.languages}
    for scope, group in groups.items():
        for code, documents in read_training(group, **reading).items():
            texts[code] |= {scope + document.id: document.text for document in documents}
    return {code: side for code, side in texts.items() if side}


def sample_texts(index: TopicIndex) -> Texts:
    """Evenly spaced documents of the index, or none if it stores no text."""
    docids = index.docids[:: -(-len(index) // SAMPLE_DOCUMENTS)]
    texts = {docid: text for docid in docids if (text := index.text(docid))}
    return {index.language: texts} if texts else {}
