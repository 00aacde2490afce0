"""The findings as plain data, which `--json` prints. docs/inspect.md lists the keys."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clir_topics.applications.inspection.junk import JUDGED_WORDS, junk
from clir_topics.applications.inspection.member import Member
from clir_topics.applications.inspection.reference import Reference, TopDocuments
from clir_topics.applications.inspection.texts import Texts
from clir_topics.evaluation.topic_details import opening
from clir_topics.models.diagnostics.selection import Candidate
from clir_topics.models.diagnostics.stability import Matching

_OPENING_CHARACTERS = 280

Findings = dict[str, Any]


def describe(member: Member, count: int) -> Findings:
    model, topics = member.model, member.topics
    words = {language: member.top_words(language, max(count, JUDGED_WORDS)) for language in model.languages}
    tokens = topics.topic_totals.sum(axis=0)
    return {
        "model": {
            "method": topics.method,
            "languages": model.languages,
            "concatenated": model.settings["concatenate"],
            "documents": model.settings["documents"],
            "words": {language: int((rows >= 0).sum()) for language, rows in model.topic_rows.items()},
            "members": [each.num_topics for each in model.members],
            "member": member.number,
            "num_topics": topics.num_topics,
        },
        "trace": model.traces[member.number].tolist(),
        "topics": [
            {
                "topic": topic,
                "share": float(share) if topics.is_probabilistic else None,
                "words": {language: side[topic][:count] for language, side in words.items()},
                "junk": junk({language: side[topic] for language, side in words.items()}),
            }
            for topic, share in enumerate(tokens / (tokens.sum() or 1))
        ],
    }


def add_measures(findings: Findings, reference: Reference) -> None:
    coherences = reference.coherences()
    findings["perplexity"] = reference.perplexities()
    findings["npmi"] = {name: _known_mean(values) for name, values in coherences.items()}
    for number, topic in enumerate(findings["topics"]):
        topic["npmi"] = {name: _known_mean(values[[number]]) for name, values in coherences.items()}


def add_documents(findings: Findings, tops: dict[str, TopDocuments], texts: Texts) -> None:
    for language, side in tops.items():
        for topic, top in zip(findings["topics"], side, strict=True):
            topic.setdefault("documents", {})[language] = [
                {"id": id, "weight": weight, "opening": opening(texts[language][id], _OPENING_CHARACTERS)}
                for id, weight in top
            ]


def _known_mean(values: np.ndarray) -> float | None:
    return None if np.isnan(values).all() else float(np.nanmean(values))


def stability(matching: Matching, other: Member, count: int) -> dict[str, Any]:
    words = {language: other.top_words(language, count) for language in other.model.languages}
    return {
        "median_matched": float(np.median(matching.matched)),
        "median_any_pair": float(np.median(matching.distances)),
        "matches": [
            {
                "topic": int(first),
                "other_topic": int(second),
                "symmetric_kl": float(distance),
                "other_words": {code: [each["word"] for each in side[second]] for code, side in words.items()},
            }
            for first, second, distance in zip(matching.first, matching.second, matching.matched, strict=True)
        ],
    }


def choice_of_k(candidates: Sequence[Candidate]) -> dict[str, Any]:
    return {
        "best_held_out": max(candidates, key=lambda each: each.held_out).num_topics,
        "best_marginal": max(candidates, key=lambda each: each.marginal).num_topics,
        "curve": [each._asdict() for each in candidates],
    }
