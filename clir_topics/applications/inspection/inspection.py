"""Gathers the findings, and hands them out as data, text or files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clir_topics.applications.inspection.annotation import annotate
from clir_topics.applications.inspection.junk import JUDGED_WORDS, junk
from clir_topics.applications.inspection.member import Member
from clir_topics.applications.inspection.reference import Reference, TopDocuments, top_documents
from clir_topics.applications.inspection.tables import format_findings
from clir_topics.applications.inspection.texts import Texts, read_texts, sample_texts
from clir_topics.corpus import Sources, source_pairs
from clir_topics.errors import InputError
from clir_topics.evaluation.run_names import files_of
from clir_topics.evaluation.topic_details import opening
from clir_topics.formats import write_table
from clir_topics.index import TopicIndex
from clir_topics.lucene import find_index
from clir_topics.models.diagnostics.selection import Candidate
from clir_topics.models.diagnostics.stability import Matching
from clir_topics.models.diagnostics.words import QUESTION_WORDS
from clir_topics.storage.atomic import as_list
from clir_topics.storage.guard import StrPath, check_outputs
from clir_topics.training import Model

_OPENING_CHARACTERS = 280


@dataclass(frozen=True, repr=False)
class Inspection:
    """`findings` is what `--json` prints, and `str()` gives the tables. `matching` has every distance."""

    findings: dict[str, Any]
    matching: Matching | None

    def __str__(self) -> str:
        return format_findings(self.findings)


def inspect_model(
    model: Model | StrPath | None = None,
    corpus: Sources = (),
    *,
    index: TopicIndex | StrPath | None = None,
    topic_index: StrPath | None = None,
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
    unaligned: bool = False,
    **reading: Any,
) -> Inspection:
    """Describe one member of `model`, or of the model of `index`.

    Each keyword is the option of that name in `clir-topics inspect`. `reading` is how `corpus` is read:
    `line_parallel`, `links` and `encoding`.
    """
    if (model is None) == (index is None) or (topic_index and not index):
        raise InputError("give either --model, or --index with its --topic-index if it has one")
    if not isinstance(index, TopicIndex | None):
        index = TopicIndex.open(find_index(index), topic_index)
    inputs = [*(path for _, path in source_pairs(corpus)), *as_list(reading.get("links")), *files_of(model, compare)]
    check_outputs([report, intrusion], inputs + ([index.path, index.auxiliary] if index else []))
    if index:
        index.require_topics("inspect")
    own = Member(_loaded(index.model if index else model), member)
    if top_words < 1:
        raise InputError(f"--top-words is {top_words}; give 1 or more")
    if choose_k and (unaligned or not corpus):
        raise InputError("--choose-k trains on a corpus; give one with --corpus, aligned or in one language")
    if unaligned and not corpus:
        raise InputError("--unaligned describes --corpus; give one, or leave it out")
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
    documents: Texts = {}
    tops: dict[str, TopDocuments] = {}
    if corpus:
        documents = read_texts(own.model, corpus, unaligned, **{key: value for key, value in reading.items() if value})
    elif index:
        documents = sample_texts(index)
    if documents:
        reference = Reference.of(own, documents, seed, threads)
        _measure(findings, reference)
        tops = {code: reference.top_documents(code) for code in documents if corpus}
        if choose_k:
            findings["num_topics"] = _choice(reference.candidates(choose_k))
    if index and not corpus:
        tops = {index.language: top_documents(index.mixtures[member], index.docids)}
        documents = {index.language: {id: index.text(id) or "" for top in tops[index.language] for id, _ in top}}
    _add_documents(findings, tops, documents)

    if intrusion is not None:
        header = ["language", "topic", *(f"word{place + 1}" for place in range(QUESTION_WORDS + 1)), "intruder"]
        write_table(intrusion, [header, *own.questions(seed)])
    if report is not None:
        from clir_topics.applications.inspection.report import write_report  # matplotlib is slow to import

        write_report(report, findings, own, documents, matching)
    return Inspection(findings, matching)


def _loaded(model: Any) -> Model:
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
    findings["perplexity"] = reference.perplexities()
    findings["npmi"] = {name: _known_mean(values) for name, values in coherences.items()}
    for number, topic in enumerate(findings["topics"]):
        topic["npmi"] = {name: _known_mean(values[[number]]) for name, values in coherences.items()}


def _add_documents(findings: dict[str, Any], tops: dict[str, TopDocuments], texts: Texts) -> None:
    for language, side in tops.items():
        for topic, top in zip(findings["topics"], side, strict=True):
            topic.setdefault("documents", {})[language] = [
                {"id": id, "weight": weight, "opening": opening(texts[language][id], _OPENING_CHARACTERS)}
                for id, weight in top
            ]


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
