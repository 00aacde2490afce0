"""What becomes of a query's hits on their way into a run. These are Pyserini's options, with its meanings."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from itertools import chain, islice
from typing import Annotated, Any, Literal

from msgspec import Meta

from clir_topics.errors import InputError
from clir_topics.formats.runs import query_lines
from clir_topics.validation import check_fields, flag

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunForm:
    """`remove_query` drops a hit whose docid is the query's id. With `max_passage`, a hit `docid#n` stands for its
    document, which keeps its best passage's score. The "msmarco" format has ranks and no scores.
    """

    remove_query: bool = False
    max_passage: bool = False
    max_passage_delimiter: Annotated[str, Meta(min_length=1)] = "#"
    max_passage_hits: Annotated[int, Meta(ge=1)] = 100
    output_format: Literal["trec", "msmarco"] = "trec"

    def __post_init__(self) -> None:
        check_fields(self, flag)

    def updated(self, options: dict[str, Any]) -> "RunForm":
        """With those of its fields that `options` gives, which are taken out of it."""
        given = {own.name: value for own in fields(self) if (value := options.pop(own.name, None)) is not None}
        form = replace(self, **given)
        for name in given.keys() & {"max_passage_delimiter", "max_passage_hits"}:
            if not form.max_passage:
                raise InputError(f"{flag(name)} goes with --max-passage")
        return form

    def shaped(self, run: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
        """`run`, whose hits are best first, as it will be written."""
        if not self.max_passage:
            _note_passages(run)
        return {qid: self._shaped(qid, scores) for qid, scores in run.items()}

    def lines(self, qid: str, scores: Mapping[str, float], tag: str) -> str:
        trec = query_lines(qid, scores, tag)
        if self.output_format == "trec":
            return trec
        return "".join(f"{qid}\t{docid}\t{rank}\n" for _, _, docid, rank, *_ in map(str.split, trec.splitlines()))

    def _shaped(self, qid: str, scores: Mapping[str, float]) -> dict[str, float]:
        kept = dict(scores)
        if self.remove_query:
            kept.pop(qid, None)
        if not self.max_passage:
            return kept
        best: dict[str, float] = {}
        for docid, score in kept.items():
            best.setdefault(docid.partition(self.max_passage_delimiter)[0], score)
        return dict(islice(best.items(), self.max_passage_hits))


def _note_passages(run: Mapping[str, Mapping[str, float]]) -> None:
    docids = list(islice(chain.from_iterable(run.values()), 100))
    if docids and all(re.fullmatch(r".+#\d+", docid) for docid in docids):
        logger.warning("%s looks like a passage. If whole documents are judged, give --max-passage.", docids[0])
