"""A searcher as a PyTerrier transformer. It needs the extra `pyterrier`."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyterrier as pt

from clir_topics.errors import InputError
from clir_topics.index.layout import AUXILIARY
from clir_topics.retrieval.profile import Profile
from clir_topics.retrieval.query import Query
from clir_topics.retrieval.settings import Settings
from clir_topics.storage.atomic import as_list
from clir_topics.validation import suggest

if TYPE_CHECKING:
    from clir_topics.retrieval.searcher import TopicSearcher

_OWN_PARAMETERS = ("num_results", "threads", "translations", "searcher")


class TopicTransformer(pt.Transformer):
    """Retrieves for a frame of queries, and reranks a frame that has a `docno` column.

    `translations` names the columns that hold the query in the documents' language. The parameters are the arguments
    here, "scorer", and the scorer's settings.
    """

    def __init__(
        self,
        searcher: "TopicSearcher",
        num_results: int = 1000,
        threads: int | None = None,
        translations: str | Sequence[str] = (),
    ) -> None:
        self.searcher, self.num_results, self.threads, self.translations = searcher, num_results, threads, translations

    def __repr__(self) -> str:
        """It names whatever is not the default, since `pt.Experiment` labels its rows so."""
        searcher, settings = self.searcher, self.searcher.settings
        usual = self._defaults(settings.scorer).values
        shown = {name: value for name, value in settings.values.items() if value != usual[name]} | {
            "dictionary": "+".join(map(str, searcher.dictionaries)) or None,
            "translations": "+".join(as_list(self.translations)) or None,
            "exact": searcher.exact or None,
            "num_results": None if self.num_results == 1000 else self.num_results,
        }
        folders = "+".join(str(one.auxiliary).removesuffix(os.sep + AUXILIARY) for one in searcher.indexes)
        changed = "".join(f", {name}={value}" for name, value in shown.items() if value is not None)
        return f"TopicTransformer({folders}, {searcher.topic_language}, {settings.scorer}{changed})"

    def get_parameter(self, name: str) -> Any:
        name = self._known(name)
        return getattr(self if name in _OWN_PARAMETERS else self.searcher.settings, name)

    def set_parameter(self, name: str, value: Any) -> None:
        """The searcher that was given keeps its settings. Another scorer starts from its own defaults."""
        name, settings = self._known(name), self.searcher.settings
        if name in _OWN_PARAMETERS:
            setattr(self, name, value)
        elif name != "scorer":
            self.searcher = self.searcher.with_settings(Settings(settings.scorer, settings.values, **{name: value}))
        elif value != settings.scorer:
            self.searcher = self.searcher.with_settings(self._defaults(value))

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        columns = as_list(self.translations)
        pt.validate.columns(inp, includes=["qid", "query", *columns])
        first = inp.drop_duplicates("qid")
        qids, texts = first["qid"].tolist(), first[["query", *columns]].itertuples(index=False)
        queries = [Query(text, [one for one in others if pd.notna(one) and one]) for text, *others in texts]
        if "docno" in inp:
            candidates = inp.groupby("qid", sort=False)["docno"].agg(list)
            found = self.searcher.batch_rerank(queries, [candidates[qid] for qid in qids], self.threads)
        else:
            found = list(self.searcher.batch_search(queries, qids, self.num_results, self.threads).values())
        rows = [(qid, *hit, rank) for qid, hits in zip(qids, found, strict=True) for rank, hit in enumerate(hits)]
        ranked = pd.DataFrame(rows, columns=["qid", "docno", "score", "rank"]).astype({"score": float, "rank": int})
        keys = ["qid", "docno"] if "docno" in inp else ["qid"]
        return ranked.merge(inp.drop(columns=["score", "rank"], errors="ignore").drop_duplicates(keys), on=keys)

    def text_loader(self, fields: str | Sequence[str] = "*", *, verbose: bool = False) -> pt.Transformer:
        return TextLoader(self.searcher, fields)

    def _known(self, name: str) -> str:
        name = "lambda_" if name == "lambda" else name
        if name not in (offered := [*_OWN_PARAMETERS, "scorer", *self.searcher.settings.values]):
            raise InputError(f"{self} has no parameter {name}; {suggest(name, offered)}")
        return name

    def _defaults(self, scorer: str) -> Settings:
        return Settings.choose(None, Profile.of(self.searcher.collection, self.searcher.topic_language), scorer=scorer)


class TextLoader(pt.Transformer):
    """Adds each document's text as the column `text` or `body`. Any other name in `fields` is a stored field's."""

    def __init__(self, searcher: "TopicSearcher", fields: str | Sequence[str] = "*") -> None:
        self.searcher, self.fields = searcher, ["text"] if fields == "*" else as_list(fields)

    def __repr__(self) -> str:
        return f"TextLoader({', '.join(self.fields)})"

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        pt.validate.columns(inp, includes=["docno"])
        docids = inp["docno"].unique().tolist()
        loaded = {field: {docid: self._load(docid, field) for docid in docids} for field in self.fields}
        return inp.assign(**{field: inp["docno"].map(values) for field, values in loaded.items()})

    def _load(self, docid: str, field: str) -> str:
        if field in ("text", "body"):
            value = self.searcher.text(docid)
        else:
            value = document.get(field) if (document := self.searcher.doc(docid)) else None
        if value is None:
            raise InputError(f"the index stores no {field} of {docid}; load it from the collection")
        return value
