"""All that `clir-topics inspect` does, as one call."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from clir_topics.applications.inspection.annotation import annotate
from clir_topics.applications.inspection.collection_model import collection_model
from clir_topics.applications.inspection.findings import (
    Findings,
    add_documents,
    add_measures,
    choice_of_k,
    describe,
    stability,
)
from clir_topics.applications.inspection.member import Member
from clir_topics.applications.inspection.reference import Reference, TopDocuments, top_documents
from clir_topics.applications.inspection.tables import format_findings
from clir_topics.applications.inspection.texts import read_texts, sample_texts
from clir_topics.corpus import Sources, source_pairs
from clir_topics.errors import InputError
from clir_topics.evaluation.run_names import files_of
from clir_topics.formats import write_table
from clir_topics.index import TopicIndex
from clir_topics.lucene import find_index
from clir_topics.models.diagnostics.stability import Matching
from clir_topics.models.diagnostics.words import QUESTION_WORDS
from clir_topics.storage.atomic import as_list
from clir_topics.storage.guard import StrPath, check_outputs
from clir_topics.training import Model


@dataclass(frozen=True, repr=False)
class Inspection:
    """`findings` is what `--json` prints, and `str()` gives the tables. `matching` has every distance."""

    findings: Findings
    matching: Matching | None

    def __str__(self) -> str:
        return format_findings(self.findings)


def inspect_model(
    model: Model | StrPath | None = None,
    corpus: Sources = (),
    *,
    index: TopicIndex | StrPath | None = None,
    topic_index: StrPath | None = None,
    collection_topics: bool = False,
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
    """Describe one member of `model`, or the topics of `index`: its model's, or else those of the collection.

    Each keyword is the option of that name in `clir-topics inspect`. `reading` is how `corpus` is read:
    `line_parallel`, `links` and `encoding`.
    """
    if (model is None) == (index is None) or (topic_index and not index):
        raise InputError("give either --model, or --index with its --topic-index if it has one")
    if not isinstance(index, TopicIndex | None):
        index = TopicIndex.open(find_index(index), topic_index)
    inputs = [*(path for _, path in source_pairs(corpus)), *as_list(reading.get("links")), *files_of(model, compare)]
    check_outputs([report, intrusion], inputs + ([index.path, index.auxiliary] if index else []))
    collection_topics = collection_topics or bool(index and index.own_topics and not index.theta)
    if collection_topics and (corpus or not index):
        raise InputError("a collection's topics are measured on its own documents; give --index, and no --corpus")
    if top_words < 1:
        raise InputError(f"--top-words is {top_words}; give 1 or more")
    if choose_k and (unaligned or not corpus):
        raise InputError("--choose-k trains on a corpus; give one with --corpus, aligned or in one language")
    if unaligned and not corpus:
        raise InputError("--unaligned describes --corpus; give one, or leave it out")

    documents = sample_texts(index) if index and not corpus else {}
    if index and collection_topics:
        model = collection_model(index, documents)
    elif index:
        index.require_topics("inspect")
        model = index.model
    own = Member(_loaded(model), member)
    if texts and language is None and len(own.model.languages) > 1:
        raise InputError(f"say which language the text is in: --language {' or '.join(own.model.languages)}")

    findings = describe(own, top_words)
    if texts:
        findings["texts"] = [annotate(own, text, language or own.model.languages[0]) for text in texts]
    matching = None
    if compare is not None or compare_member is not None:
        other = Member(own.model if compare is None else _loaded(compare), compare_member or 0)
        matching = own.match(other)
        findings["stability"] = stability(matching, other, top_words)
    tops: dict[str, TopDocuments] = {}
    if corpus:
        documents = read_texts(own.model, corpus, unaligned, **{key: value for key, value in reading.items() if value})
    if documents:
        reference = Reference.of(own, documents, seed, threads)
        add_measures(findings, reference)
        tops = {code: reference.top_documents(code) for code in documents if corpus}
        if choose_k:
            findings["num_topics"] = choice_of_k(reference.candidates(choose_k))
    if index and not corpus and (layer := index.own_topics if collection_topics else index.theta):
        tops = {index.language: top_documents(layer.mixtures[member], index.docids)}
        documents = {index.language: {id: index.text(id) or "" for top in tops[index.language] for id, _ in top}}
    add_documents(findings, tops, documents)

    if intrusion is not None:
        header = ["language", "topic", *(f"word{place + 1}" for place in range(QUESTION_WORDS + 1)), "intruder"]
        write_table(intrusion, [header, *own.questions(seed)])
    if report is not None:
        from clir_topics.applications.inspection.report import write_report  # matplotlib is slow to import

        write_report(report, findings, own, documents, matching)
    return Inspection(findings, matching)


def _loaded(model: Any) -> Model:
    return model if isinstance(model, Model) else Model.load(model)
