"""From a file of topics to a TREC run, with a sidecar that says how it was made."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from clir_topics.errors import InputError
from clir_topics.evaluation.topic_ids import match_topic_ids
from clir_topics.formats import read_qrels, read_run, trec_order, write_run
from clir_topics.progress import progress_bar
from clir_topics.retrieval.coverage import check_queries
from clir_topics.retrieval.query import Query
from clir_topics.retrieval.run_form import RunForm
from clir_topics.retrieval.searcher import Explanation, TopicSearcher
from clir_topics.retrieval.sidecar import describe, recorded
from clir_topics.retrieval.topic_set import Topics, TopicSet
from clir_topics.storage.guard import StrPath, check_outputs, is_stream
from clir_topics.validation import checked

Run = dict[str, dict[str, float]]

_BATCH_QUERIES = 256

logger = logging.getLogger(__name__)


def search_topics(
    searcher: TopicSearcher,
    topics: Topics | None = None,
    output: StrPath | None = None,
    *,
    hits: int | None = None,
    run_tag: str | None = None,
    threads: int | None = None,
    batch_size: int | None = None,
    **reading: Any,
) -> Run:
    """Search for every topic, 1000 `hits` by default, and write the run if `output` is given.

    `topics` is a file, a name, or the dictionary that Pyserini's `get_topics` returns. Further keywords are the
    fields of `TopicSet`, such as `fields` and `translated_topics`, and of `RunForm`, such as `max_passage`.
    """
    form = searcher.sidecar.form.updated(reading)
    if topics is None and searcher.sidecar.reranked:
        raise InputError("this run was made by `rerank`; repeat it with that, or give --topics", searcher.sidecar.path)
    size = checked(batch_size or _BATCH_QUERIES, Annotated[int, Meta(ge=1)], "batch_size")
    topic_set = TopicSet.of(searcher, topics, **reading)
    _protect(searcher, output, topic_set.inputs)
    hits = (searcher.sidecar.hits or 1000) if hits is None else hits
    queries = topic_set.queries(searcher)
    qids, read = list(queries), searcher.read(list(queries.values()))
    known = check_queries(searcher, list(queries.values()), read)
    run: Run = {}
    with progress_bar("Searching", "queries", len(qids)) as bar:
        for start in range(0, len(qids), size):
            batch = slice(start, start + size)
            run |= zip(qids[batch], map(dict, searcher.rank(read[batch], hits, threads)), strict=True)
            bar.update(len(qids[batch]))
    if empty := [qid for qid in qids if not run[qid]]:
        logger.warning("%d of %d queries have no hits, such as %s.", len(empty), len(qids), empty[0])
    run = form.shaped(run)
    _write(searcher, topic_set, form, run, output, run_tag, hits=hits, coverage=known)
    return run


def rerank_run(
    searcher: TopicSearcher,
    run: StrPath | Mapping[str, Mapping[str, float]] | None = None,
    topics: Topics | None = None,
    output: StrPath | None = None,
    *,
    hits: int | None = None,
    run_tag: str | None = None,
    threads: int | None = None,
    **reading: Any,
) -> Run:
    """Rescore every document of `run`, and keep the best `hits` for each query, or all."""
    form = searcher.sidecar.form.updated(reading)
    if run is None:
        if not searcher.sidecar.reranked:
            raise InputError("give --run, the run to rescore")
        run, hits = searcher.sidecar.files("reranked")[0], hits or searcher.sidecar.hits
    path, topic_set = None if isinstance(run, Mapping) else run, TopicSet.of(searcher, topics, **reading)
    _protect(searcher, output, [*topic_set.inputs, path, path and f"{path}.json"])
    queries, candidates = topic_set.queries(searcher), run if isinstance(run, Mapping) else read_run(run)
    if not candidates:
        raise InputError("this run holds no hits to rerank; check the path", path)
    try:
        asked = [queries[topic_set.find(qid, queries)] for qid in candidates]
        found = searcher.rescore(read := searcher.read(asked), list(map(trec_order, candidates.values())), threads)
    except InputError as error:
        raise InputError(str(error), path) from None
    known = check_queries(searcher, asked, read)
    reranked = form.shaped({qid: dict(own[:hits]) for qid, own in zip(candidates, found, strict=True)})
    source = output and path and recorded(path, Path(output).resolve().parent)
    _write(searcher, topic_set, form, reranked, output, run_tag, hits=hits, coverage=known, reranked=source)
    return reranked


def explain_topic(
    searcher: TopicSearcher,
    topics: Topics | None,
    topic: str,
    docids: Sequence[str] = (),
    *,
    qrels: StrPath | None = None,
    hits: int = 10,
    **reading: Any,
) -> tuple[Query, list[Explanation]]:
    """One topic's query, and why these documents rank where they do for it, best first.

    With `qrels` they are its relevant documents, and by default its first `hits`.
    """
    topic_set = TopicSet.of(searcher, topics, **reading)
    queries = topic_set.queries(searcher)
    query = queries[qid := topic_set.find(topic, queries)]
    if qrels is not None:
        judgments = read_qrels(qrels)
        grades = judgments.get(match_topic_ids(queries, judgments, str(qrels), "the topics").get(qid, ""), {})
        relevant = [docid for docid, grade in grades.items() if grade > 0]
        docids = [
            docid for docid, number in zip(relevant, searcher.collection.find(relevant), strict=True) if number >= 0
        ]
        if not docids:
            raise InputError(
                f"no document of the index is relevant to topic {topic}; check the topic and the qrels", qrels
            )
        if len(docids) < len(relevant):
            logger.warning("%d of the relevant documents are not in the index.", len(relevant) - len(docids))
    explained = searcher.explanations(query, docids or [hit.docid for hit in searcher.search(query, hits)])
    return query, sorted(explained, key=lambda one: one.rank or float("inf"))


def tag_of(searcher: TopicSearcher, run_tag: str | None) -> str:
    return run_tag or searcher.sidecar.run_tag or searcher.settings.scorer


def _protect(searcher: TopicSearcher, output: StrPath | None, inputs: Sequence[StrPath | None]) -> None:
    if output is not None and not is_stream(output):
        check_outputs([output, f"{output}.json"], [*inputs, *searcher.inputs])


def _write(
    searcher: TopicSearcher,
    topics: TopicSet,
    form: RunForm,
    run: Run,
    output: StrPath | None,
    run_tag: str | None,
    **details: Any,
) -> None:
    if output is not None:
        folder, tag = Path(output).resolve().parent, tag_of(searcher, run_tag)
        sidecar = {**describe(searcher, folder), **topics.describe(folder), "form": form, "run_tag": tag, **details}
        write_run(output, run, tag, sidecar, lines=form.lines)
