"""Gathers the findings, and hands them out as data, text or files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clir_topics.applications.inspection.annotation import annotate
from clir_topics.applications.inspection.junk import JUDGED_WORDS, junk
from clir_topics.applications.inspection.member import Member
from clir_topics.applications.inspection.reference import Reference
from clir_topics.applications.inspection.tables import format_findings
from clir_topics.corpus import Sources, source_pairs
from clir_topics.errors import InputError
from clir_topics.formats import write_table
from clir_topics.models.diagnostics.selection import Candidate
from clir_topics.models.diagnostics.stability import Matching
from clir_topics.models.diagnostics.words import QUESTION_WORDS
from clir_topics.storage.guard import StrPath, check_outputs
from clir_topics.training import Model


@dataclass(frozen=True, repr=False)
class Inspection:
    """`findings` is what `--json` prints, and `str()` gives the tables. `matching` has every distance."""

    findings: dict[str, Any]
    matching: Matching | None

    def __str__(self) -> str:
        return format_findings(self.findings)


def inspect_model(
    model: Model | StrPath,
    corpus: Sources = (),
    *,
    member: int = 0,
    top_words: int = 10,
    compare: Model | StrPath | None = None,
    compare_member: int | None = None,
    choose_k: Sequence[int] = (),
    texts: Sequence[str] = (),
    language: str | None = None,
    report: StrPath | None = None,
    intrusion: StrPath | None = None,
    seed: int = 0,
    threads: int | None = None,
    line_parallel: bool = False,
    links: Sequence[StrPath] = (),
    encoding: str | None = None,
) -> Inspection:
    """Describe one member of `model`. Each keyword is the option of that name in `clir-topics inspect`."""
    inputs = [path for _, path in source_pairs(corpus)] + list(links)
    folders = [each for each in (model, compare) if each is not None and not isinstance(each, Model)]
    check_outputs([report, intrusion], [*inputs, *folders])
    own = Member(_loaded(model), member)
    if top_words < 1:
        raise InputError(f"--top-words is {top_words}; give 1 or more")
    if choose_k and not corpus:
        raise InputError("--choose-k trains on a corpus; give one with --corpus")
    if texts and language is None and len(own.model.languages) > 1:
        raise InputError(f"say which language the text is in: --language {' or '.join(own.model.languages)}")

    findings = _describe(own, top_words)
    if texts:
        findings["texts"] = [annotate(own, text, language or own.model.languages[0]) for text in texts]
    matching = None
    if compare is not None or compare_member is not None:
        other = Member(own.model if compare is None else _loaded(compare), compare_member or 0)
        matching = own.match(other)
        findings["stability"] = _stability(matching, other, top_words)
    documents: Mapping[str, Mapping[str, str]] = {}
    if corpus:
        reading = {"line_parallel": line_parallel, "links": links or None, "encoding": encoding}
        reference = Reference.read(own, corpus, seed, threads, **reading)
        _measure(findings, reference)
        documents = reference.texts
        if choose_k:
            findings["num_topics"] = _choice(reference.candidates(choose_k))

    if intrusion is not None:
        header = ["language", "topic", *(f"word{place + 1}" for place in range(QUESTION_WORDS + 1)), "intruder"]
        write_table(intrusion, [header, *own.questions(seed)])
    if report is not None:
        from clir_topics.applications.inspection.report import write_report  # matplotlib is slow to import

        write_report(report, findings, own, documents, matching)
    return Inspection(findings, matching)


def _loaded(model: Model | StrPath) -> Model:
    return model if isinstance(model, Model) else Model.load(model)


def _describe(member: Member, count: int) -> dict[str, Any]:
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


def _measure(findings: dict[str, Any], reference: Reference) -> None:
    coherences = reference.coherences()
    documents = {language: reference.top_documents(language) for language in reference.texts}
    findings["perplexity"] = reference.perplexities()
    findings["npmi"] = {name: _known_mean(values) for name, values in coherences.items()}
    for number, topic in enumerate(findings["topics"]):
        topic["npmi"] = {name: _known_mean(values[[number]]) for name, values in coherences.items()}
        topic["documents"] = {language: side[number] for language, side in documents.items()}


def _known_mean(values: np.ndarray) -> float | None:
    return None if np.isnan(values).all() else float(np.nanmean(values))


def _stability(matching: Matching, other: Member, count: int) -> dict[str, Any]:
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


def _choice(candidates: Sequence[Candidate]) -> dict[str, Any]:
    return {
        "best_held_out": max(candidates, key=lambda each: each.held_out).num_topics,
        "best_marginal": max(candidates, key=lambda each: each.marginal).num_topics,
        "curve": [each._asdict() for each in candidates],
    }
