"""What the report shows when a topic is opened: queries, hits, ranks, documents and explanations."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any, TypedDict

import numpy as np

from clir_topics.evaluation.results import FIRST_HITS, Evaluation
from clir_topics.evaluation.scoring import UNJUDGED
from clir_topics.evaluation.topic_ids import match_topic_ids

# These keep a page of many runs and topics quick to make, and small enough to mail.
MOST_HITS = 100_000
MOST_TEXTS = 5000
MOST_EXPLANATIONS = 1000  # pairs of a run and a topic
RELEVANT_DESCRIBED = 10  # for each topic, so many relevant documents get their text
DOCUMENTS_EXPLAINED = 3  # of those, and as many of the first hits
OPENING_CHARACTERS = 240


class Explained(TypedDict):
    """How a run read one query, and what it found of each word in some documents."""

    terms: list[tuple[str, list[tuple[str, float, str]]]]  # word: each translation, its weight and its source
    matches: dict[str, list[tuple[str, list[tuple[str, float]]]]]  # docid: each query word, its matches and weights


@dataclass(frozen=True)
class Insight:
    """What runs and qrels do not hold. The caller brings it, since evaluation knows no index.

    `queries` has each run's own text by topic id, `text` gives a document's, and each run's function in
    `explain` takes a topic's id and some docids.
    """

    queries: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    text: Callable[[str], str | None] | None = None
    explain: Mapping[str, Callable[[str, list[str]], Explained]] = field(default_factory=dict)


def by_judged_id(evaluation: Evaluation, values: Mapping[str, str]) -> dict[str, str]:
    """`values`, under the ids by which the qrels know their topics."""
    partners = match_topic_ids(evaluation.topics, values, "the topics") if values else {}
    return {ours: values[theirs] for ours, theirs in partners.items()}


def opening(text: str, characters: int = OPENING_CHARACTERS) -> str:
    words = " ".join(text[: 4 * characters].split())
    return words if len(words) <= characters else f"{words[:characters]}…"


def topic_details(evaluation: Evaluation, insight: Insight, by_interest: Iterable[tuple[int, int]]) -> dict[str, Any]:
    """The data that report_topic.js reads. A cell is what one run did on one topic.

    `by_interest` has each cell's run and topic, as places. Where a limit binds, the later cells are marked as `cut`.
    """
    runs = list(evaluation.rankings)
    shown = max(3, min(FIRST_HITS, MOST_HITS // (len(evaluation.topics) * len(runs))))
    own_ids = {run: by_judged_id(evaluation, {id: id for id in texts}) for run, texts in insight.queries.items()}
    topics = [_topic(evaluation, place, shown) for place in range(len(evaluation.topics))]
    texts: dict[str, str] = {}
    explanations = 0
    for run_place, place in by_interest:
        run, topic = runs[run_place], topics[place]
        cell, own_id = topic["runs"][run_place], own_ids.get(run, {}).get(evaluation.topics[place])
        relevant = topic["docids"][: min(topic["relevant"], RELEVANT_DESCRIBED)]
        hits = [topic["docids"][number] for number in cell["first"]]
        if insight.text and len(texts) < MOST_TEXTS:
            texts |= {id: opening(insight.text(id) or "") for id in dict.fromkeys(relevant + hits) if id not in texts}
        elif insight.text:
            cell["cut"] = any(id not in texts for id in relevant + hits)
        if own_id is None:
            continue
        cell["query"] = insight.queries[run][own_id]
        if run in insight.explain and explanations < MOST_EXPLANATIONS:
            docids = list(dict.fromkeys(relevant[:DOCUMENTS_EXPLAINED] + hits[:DOCUMENTS_EXPLAINED]))
            cell["why"] = insight.explain[run](own_id, docids)
            explanations += 1
        elif run in insight.explain:
            cell["cut"] = True
    return {"topics": topics, "texts": texts if insight.text else None, "described": RELEVANT_DESCRIBED}


def cells_by_interest(scores: np.ndarray, opening_pair: tuple[int, int]) -> list[tuple[int, int]]:
    """Each (run, topic) of `scores`, by how near the page lists the topic to an end when the run is one of a pair.

    The pair that the page opens with is followed further in than the others.
    """
    runs, topics = scores.shape

    def from_an_end(gaps: np.ndarray) -> np.ndarray:
        places = np.argsort(np.argsort(-gaps, kind="stable"))
        return np.minimum(places, topics - 1 - places)

    distances = np.full(scores.shape, np.inf) if runs > 1 else from_an_end(scores[0])[None]
    for pair in permutations(range(runs), 2):
        own = from_an_end(scores[pair[0]] - scores[pair[1]])
        rows = list(pair)
        distances[rows] = np.minimum(distances[rows], own if pair == opening_pair else runs * own)
    return [(cell % runs, cell // runs) for cell in np.argsort(distances.T, axis=None, kind="stable").tolist()]


def _topic(evaluation: Evaluation, place: int, shown: int) -> dict[str, Any]:
    """A topic's documents are listed once, the relevant ones first. Each run names them by their places there."""
    grades = evaluation.judgments[evaluation.topics[place]]
    rankings = [run[place] for run in evaluation.rankings.values()]
    relevant = [docid for docid, grade in grades.items() if grade >= evaluation.relevance_level]
    # Those that some run ranks high tell most about a difference between runs.
    relevant.sort(key=lambda docid: min(ranking.ranks.get(docid, np.inf) for ranking in rankings))
    docids = list(dict.fromkeys(relevant + [docid for ranking in rankings for docid in ranking.first[:shown]]))
    numbers = {docid: number for number, docid in enumerate(docids)}
    return {
        "docids": docids,
        "grades": [grades.get(docid, UNJUDGED) for docid in docids],
        "relevant": len(relevant),
        "runs": [
            {
                "hits": len(ranking.grades),
                "first": [numbers[docid] for docid in ranking.first[:shown]],
                "ranks": [ranking.ranks.get(docid, 0) for docid in relevant],
            }
            for ranking in rankings
        ],
    }
