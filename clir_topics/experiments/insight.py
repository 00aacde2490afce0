"""What the report can tell beyond runs and qrels, gathered from each run's sidecar and from the index."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from clir_topics.errors import InputError
from clir_topics.evaluation.run_names import files_of
from clir_topics.evaluation.topic_details import Explained, Insight
from clir_topics.formats import read_topics
from clir_topics.index import TopicIndex
from clir_topics.lucene import LuceneIndex, find_index
from clir_topics.retrieval import Query, TopicSearcher
from clir_topics.retrieval.scorers.base import TermExplanation
from clir_topics.retrieval.sidecar import Sidecar
from clir_topics.retrieval.topic_set import TopicSet
from clir_topics.storage.atomic import as_list
from clir_topics.storage.guard import StrPath, was_changed

_TRANSLATIONS = 4

logger = logging.getLogger(__name__)


def gather_insight(runs: Mapping[str, Any], indexes: Sequence[StrPath] = ()) -> Insight:
    """Each of our runs' queries and, given `indexes`, the documents' text and each search as it was made.

    A run that has changed, or whose inputs are gone or have changed, is left unexplained, with a note.
    """
    lucenes = [LuceneIndex(find_index(index)) for index in indexes]
    opened: dict[str, TopicIndex] = {}  # by fingerprint, and shared among the runs
    for index in indexes:
        with suppress(InputError):  # a stock index still gives its text
            own = TopicIndex.open(find_index(index))
            opened[own.fingerprint] = own
    read: Callable[..., dict[str, str]] = cache(read_topics)
    queries, explain = {}, {}
    for name, run in runs.items():
        if not (sidecar := _sidecar(run)):
            continue
        try:
            if was_changed(run):
                raise InputError(f"this has changed since {sidecar.path} was written; search again", run)
            fields = ",".join(as_list(sidecar.fields))
            reading = {"fields": fields, "topic_source": sidecar.topic_source, "encoding": sidecar.encoding}
            queries[name] = read(sidecar.files("topics")[0], language=sidecar.topic_language, **reading)
            if indexes:
                explain[name] = _explainer(sidecar, opened)
        except InputError as error:
            logger.warning(f"The report cannot show {'how' if name in queries else 'what'} {name} searched: {error}")

    def text(docid: str) -> str | None:
        return next(filter(None, (lucene.text(docid) for lucene in lucenes)), None)

    return Insight(queries, text if lucenes else None, explain)


def _sidecar(run: Any) -> Sidecar | None:
    """Another system's run may have a JSON file of its own beside it."""
    with suppress(InputError):
        if files_of(run) and Path(f"{run}.json").is_file():
            sidecar = Sidecar.read(f"{run}.json")
            return sidecar if sidecar.topics and sidecar.topic_language and sidecar.indexes else None
    return None


def _explainer(sidecar: Sidecar, opened: dict[str, TopicIndex]) -> Callable[[str, list[str]], Explained]:
    known = [opened[index.fingerprint] for index in sidecar.indexes if index.fingerprint in opened]
    searcher = TopicSearcher(known if len(known) == len(sidecar.indexes) else None, settings=sidecar.path)
    opened |= {index.fingerprint: index for index in searcher.indexes}
    return partial(_explain, searcher, TopicSet.of(searcher, None).queries(searcher))


def _explain(searcher: TopicSearcher, queries: Mapping[str, Query], topic: str, docids: list[str]) -> Explained:
    indexed = [docid for docid, number in zip(docids, searcher.collection.find(docids), strict=True) if number >= 0]
    terms = searcher.translations(queries[topic], _TRANSLATIONS)
    return {
        "terms": [(word, _heaviest_first(translations)) for word, translations in terms.items()],
        "matches": {own.docid: _matches(own.parts) for own in searcher.explanations(queries[topic], indexed, depth=1)},
    }


def _heaviest_first(translations: list[tuple[str, float, str]]) -> list[tuple[str, float, str]]:
    return sorted(((word, round(weight, 2), source) for word, weight, source in translations), key=lambda t: -t[1])


def _matches(parts: list[TermExplanation]) -> list[tuple[str, list[tuple[str, float]]]]:
    """Each query word once. A part in brackets, such as "(feedback)", counts only if it has words."""
    found = {part.word: part.translations for part in parts if part.translations or not part.word.startswith("(")}
    return [(word, [(match, round(weight, 2)) for match, weight in matches]) for word, matches in found.items()]
