"""What the report shows when a topic is opened: queries, hits, ranks, documents and explanations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

from clir_topics.evaluation.results import FIRST_HITS, Evaluation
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

    terms: list[tuple[str, list[tuple[str, float, str]]]]  # word: each translation, its probability and its source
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


def topic_details(evaluation: Evaluation, insight: Insight, by_interest: Sequence[int]) -> dict[str, Any]:
    """The data that report.js reads. Where a limit binds, topics early in `by_interest` get texts and explanations."""
    cells = len(evaluation.topics) * len(evaluation.means)
    shown = max(3, min(FIRST_HITS, MOST_HITS // cells))
    own_ids = {run: by_judged_id(evaluation, {id: id for id in texts}) for run, texts in insight.queries.items()}
    topics = [_topic(evaluation, place, shown) for place in range(len(evaluation.topics))]
    texts: dict[str, str] = {}
    explanations = 0
    for place in by_interest:
        topic, name = topics[place], evaluation.topics[place]
        relevant = topic["docids"][: min(topic["relevant"], RELEVANT_DESCRIBED)]
        topic["has_texts"] = len(texts) < MOST_TEXTS
        if insight.text and topic["has_texts"]:
            found = [topic["docids"][number] for cell in topic["runs"] for number in cell["first"]]
            texts |= {id: opening(insight.text(id) or "") for id in dict.fromkeys(relevant + found) if id not in texts}
        may_explain = explanations < MOST_EXPLANATIONS
        for run, cell in zip(evaluation.rankings, topic["runs"], strict=True):
            if (own_id := own_ids.get(run, {}).get(name)) is None:
                continue
            cell["query"] = insight.queries[run][own_id]
            if may_explain and run in insight.explain:
                hits = [topic["docids"][number] for number in cell["first"][:DOCUMENTS_EXPLAINED]]
                cell["why"] = insight.explain[run](own_id, list(dict.fromkeys(relevant[:DOCUMENTS_EXPLAINED] + hits)))
                explanations += 1
    return {
        "topics": topics,
        "texts": texts if insight.text else None,
        "explained": [run in insight.explain for run in evaluation.means],
        "described": RELEVANT_DESCRIBED,
    }


def _topic(evaluation: Evaluation, place: int, shown: int) -> dict[str, Any]:
    """A topic's documents are listed once, the relevant ones first. Each run names them by their places there."""
    grades = evaluation.judgments[evaluation.topics[place]]
    rankings = [run[place] for run in evaluation.rankings.values()]
    relevant = [docid for docid, grade in grades.items() if grade >= evaluation.relevance_level]
    # Those that some run ranks high tell most about a difference between runs.
    relevant.sort(key=lambda docid: -max(1 / ranking.ranks.get(docid, 1e9) for ranking in rankings))
    docids = list(dict.fromkeys(relevant + [docid for ranking in rankings for docid in ranking.first[:shown]]))
    numbers = {docid: number for number, docid in enumerate(docids)}
    return {
        "docids": docids,
        "grades": [grades.get(docid, -1) for docid in docids],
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
