"""Opens an auxiliary index of format 1, which held no word order, by making today's arrays in a scratch folder."""

import logging
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from clir_topics.index import layout
from clir_topics.index.mixtures import read_mixtures
from clir_topics.index.term_writer import TermWriter
from clir_topics.index.topic_layer import write_layer
from clir_topics.lucene import AnalyzerSpec, LuceneIndex
from clir_topics.models.topics import Mixtures
from clir_topics.storage.bundle import Bundle, map_arrays

_CHUNK_DOCUMENTS = 20_000

logger = logging.getLogger(__name__)


def upgraded(bundle: Bundle, lucene: LuceneIndex, command: str) -> Bundle:
    """The terms come from Lucene again, and θ from the old arrays. The index's own folder is not touched."""
    logger.info(
        "%s has format 1, and is converted each time it is opened. `%s` does it for good.", bundle.path, command
    )
    analyzer = lucene.analysis(AnalyzerSpec(**bundle.metadata["analyzer"]))
    members = read_mixtures(bundle)
    chunks = (slice(start, start + _CHUNK_DOCUMENTS) for start in range(0, len(lucene), _CHUNK_DOCUMENTS))
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        TermWriter(lucene, folder).write(analyzer)
        theta = ([Mixtures(one.weights[rows], one.prior_share[rows], one.prior) for one in members] for rows in chunks)
        write_layer(folder, layout.THETA, theta)
        arrays = map_arrays(folder)
    arrays["model_terms"] = bundle.arrays["model_terms"]
    return replace(bundle, arrays=arrays, metadata=bundle.metadata | {"analyzer": asdict(analyzer)})
