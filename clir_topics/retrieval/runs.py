"""From a file of topics to a TREC run, with a sidecar that says how it was made."""

import logging
import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from clir_topics.errors import InputError
from clir_topics.formats import clef_form, read_run, read_topics, write_run
from clir_topics.progress import progress_bar
from clir_topics.retrieval.coverage import check_queries
from clir_topics.retrieval.searcher import Hit, TopicSearcher
from clir_topics.storage.guard import StrPath, check_outputs, is_stream
from clir_topics.version import __version__

Run = dict[str, dict[str, float]]

_BATCH_QUERIES = 256

logger = logging.getLogger(__name__)


def search_topics(
    searcher: TopicSearcher,
    topics: StrPath,
    output: StrPath | None = None,
    *,
    hits: int = 1000,
    run_tag: str | None = None,
    threads: int | None = None,
    **reading: Any,
) -> Run:
    """Search for every topic, and write the run if `output` is given.

    `reading` is what `read_topics` takes: `fields`, `topic_source` and `encoding`.
    """
    protect_output(searcher, output, topics)
    queries = read_topics(topics, language=searcher.topic_language, **reading)
    known = check_queries(searcher, list(queries.values()))
    qids = list(queries)
    found: dict[str, list[Hit]] = {}
    with progress_bar("Searching", "queries", len(qids)) as bar:
        for start in range(0, len(qids), _BATCH_QUERIES):
            batch = qids[start : start + _BATCH_QUERIES]
            found |= searcher.batch_search([queries[qid] for qid in batch], batch, hits, threads)
            bar.update(len(batch))
    if empty := [qid for qid in qids if not found[qid]]:
        logger.warning("%d of %d queries have no hits, such as %s.", len(empty), len(qids), empty[0])
    return _finish(
        searcher, found, output, run_tag, {"topics": Path(topics).name, **reading, "hits": hits, "coverage": known}
    )


def rerank_run(
    searcher: TopicSearcher,
    run: StrPath | Mapping[str, Mapping[str, float]],
    topics: StrPath,
    output: StrPath | None = None,
    *,
    hits: int | None = None,
    run_tag: str | None = None,
    threads: int | None = None,
    **reading: Any,
) -> Run:
    """Rescore every document of `run`, and keep the best `hits` for each query, or all."""
    path = None if isinstance(run, Mapping) else run
    protect_output(searcher, output, topics, path)
    queries = read_topics(topics, language=searcher.topic_language, **reading)
    candidates = run if isinstance(run, Mapping) else read_run(run)
    if not candidates:
        raise InputError("this run holds no hits to rerank; check the path", path)
    texts = {qid: _query_of(qid, queries, topics, path) for qid in candidates}
    known = check_queries(searcher, list(texts.values()))
    try:
        reranked = searcher.batch_rerank(list(texts.values()), list(candidates.values()), threads)
    except InputError as error:
        raise InputError(str(error), path) from None
    found = {qid: own[:hits] for qid, own in zip(texts, reranked, strict=True)}
    details = {"topics": Path(topics).name, **reading, "hits": hits, "reranked": path and Path(path).name}
    return _finish(searcher, found, output, run_tag, details | {"coverage": known})


def protect_output(searcher: TopicSearcher, output: StrPath | None, *inputs: StrPath | None) -> None:
    """Refuse an output that would replace an input, or a file of an index."""
    if output is not None and not is_stream(output):
        check_outputs([output, f"{output}.json"], [*inputs, *searcher.inputs])


def _query_of(qid: str, queries: Mapping[str, str], topics: StrPath, run: StrPath | None) -> str:
    partners: Sequence[str] = [qid] if qid in queries else [key for key in queries if clef_form(key) == clef_form(qid)]
    if len(partners) != 1:
        raise InputError(f"the query {qid!r} is not in {topics}; give the topics that the run was made from", run)
    return queries[partners[0]]


def _finish(
    searcher: TopicSearcher,
    found: Mapping[str, list[Hit]],
    output: StrPath | None,
    run_tag: str | None,
    details: Mapping[str, Any],
) -> Run:
    run = {qid: dict(hits) for qid, hits in found.items()}
    if output is not None:
        write_run(output, run, run_tag or searcher.settings.scorer, _sidecar(searcher) | dict(details))
    return run


def _sidecar(searcher: TopicSearcher) -> dict[str, Any]:
    indexes = [
        {"name": index.path.resolve().name, "language": index.language, "fingerprint": index.fingerprint}
        for index in searcher.indexes
    ]
    packages = {name: version(name) for name in ("pyserini", "numpy", "numba")}
    return {
        "settings": searcher.settings.as_dict(),
        "topic_language": searcher.topic_language,
        "dictionaries": [Path(path).name for path in searcher.dictionaries],
        "indexes": indexes,
        "model": {"digest": searcher.indexes[0].model_digest, **searcher.model.settings},
        "versions": {"clir-topics": __version__, "python": platform.python_version(), **packages},
    }
