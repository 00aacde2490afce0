"""θ as dense vectors, in the JSONL that Pyserini's and Anserini's dense indexers read."""

import logging
import re
from pathlib import Path

import numpy as np
import orjson

from clir_topics.errors import InputError
from clir_topics.index import layout
from clir_topics.index.topic_index import TopicIndex
from clir_topics.progress import progress_bar
from clir_topics.storage.atomic import atomic_file
from clir_topics.storage.guard import StrPath

_BATCH_DOCUMENTS = 500

logger = logging.getLogger(__name__)


def export_vectors(
    index: StrPath, output: StrPath, *, topic_index: StrPath | None = None, member: int = 0, overwrite: bool = False
) -> Path:
    """Write one member's θ to `output` if that names a JSONL file, else to `output/embeddings.jsonl`."""
    file = Path(output)
    if file.suffix not in (".jsonl", ".json") and (file.is_dir() or not file.exists()):
        file /= "embeddings.jsonl"
    for folder in (Path(index), layout.auxiliary_path(index, topic_index)):
        if file.resolve().is_relative_to(folder.resolve()):
            raise InputError("this lies inside the index; choose another output", output)
    if file.is_file() and not overwrite:
        raise InputError("this exists already; pass --overwrite to replace it", file)
    opened = TopicIndex.open(index, topic_index)
    members = len(opened.require_topics("export").members)
    if not 0 <= member < members:
        raise InputError(f"the model has no member {member}; give one from 0 to {members - 1}")
    if members > 1:
        logger.info("Exporting member %d of %s; --member chooses another.", member, opened.model)
    # No receipt, since Pyserini would read it as one more file of vectors.
    with atomic_file(file, True, _is_export) as stream, progress_bar("Exporting", "documents", len(opened)) as bar:
        for start in range(0, len(opened), _BATCH_DOCUMENTS):
            batch = slice(start, start + _BATCH_DOCUMENTS)
            vectors = np.ascontiguousarray(opened.mixtures[member].dense(batch), np.float32)
            for docid, vector in zip(opened.docids[batch], vectors, strict=True):
                # Pyserini's Faiss indexer reads "id", and Anserini's Lucene indexers "docid".
                record = {"id": docid, "docid": docid, "vector": vector}
                stream.write(orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE))
            bar.update(len(vectors))
    return file


def _is_export(file: Path) -> bool:
    with open(file, "rb") as stream:
        return bool(re.match(rb'{"id":(".*"),"docid":\1,"vector":\[', stream.readline(2**16)))
