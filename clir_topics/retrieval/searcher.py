"""`TopicSearcher`: Pyserini's `search` and `batch_search`, across languages."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from clir_topics.errors import InputError
from clir_topics.index import TopicIndex
from clir_topics.lexicon import Weights
from clir_topics.resources import map_threads
from clir_topics.retrieval.feedback import Feedback
from clir_topics.retrieval.presets import PRESETS
from clir_topics.retrieval.profile import Profile
from clir_topics.retrieval.query import Query, QueryLike, as_query
from clir_topics.retrieval.ranking import uncollected
from clir_topics.retrieval.scorers.base import Hit, Scorer, Search, TermExplanation
from clir_topics.retrieval.scorers.cosine import Cosine
from clir_topics.retrieval.scorers.lucene import BM25
from clir_topics.retrieval.settings import Settings
from clir_topics.retrieval.sidecar import Sidecar, absolute
from clir_topics.retrieval.stock import Document
from clir_topics.storage.atomic import as_list
from clir_topics.storage.guard import StrPath

# Below this many documents a query is mostly Python, which threads only slow down.
_DOCUMENTS_FOR_THREADS = 3000

logger = logging.getLogger(__name__)


class Explanation(NamedTuple):
    """`parts` add up to `score`. `rank` counts from 1, and is None if the query does not find the document at all."""

    docid: str
    rank: int | None
    score: float
    parts: list[TermExplanation]


class TopicSearcher:
    """Ranks the documents of one index, or of several that share a model, for queries in `topic_language`.

    `scorer` is one of `SCORERS`, `fused` by default. `settings` is `Settings`, a file written by `tune`, or a run's
    sidecar, which also stands in for any argument left out. Further keywords, such as `mu=500`, `lambda_=0.7` or
    `feedback=False`, change single settings. With `exact`, every document is scored however large the collection.
    With `language`, that of the documents, a stock Pyserini index is taken over when it is first opened.

    A query is a text, a topic's fields by name, or a `Query`, which can hold translations too.
    """

    def __init__(
        self,
        index: StrPath | TopicIndex | Sequence[StrPath | TopicIndex] | None = None,
        topic_language: str | None = None,
        scorer: str | None = None,
        *,
        dictionary: StrPath | Sequence[StrPath] | None = None,
        settings: Settings | StrPath | None = None,
        topic_index: StrPath | Sequence[StrPath] | None = None,
        encoding: str | None = None,
        exact: bool | None = None,
        language: str | None = None,
        **changes: Any,
    ) -> None:
        self.sidecar = sidecar = Sidecar.read(None if isinstance(settings, Settings) else settings)
        if not (topic_language := topic_language or sidecar.topic_language):
            raise InputError("give --topic-language, the language of the queries")
        self.topic_language, self.encoding = topic_language.lower(), encoding or sidecar.encoding
        # Lucene's scorers do not translate, and Pyserini takes an index for English unless it is told otherwise.
        is_english = self.topic_language == "en" and scorer in PRESETS and issubclass(PRESETS[scorer].scorer, BM25)
        given = as_list(index)
        self.collection = sidecar.collection(given, as_list(topic_index), language, "en" if is_english else None)
        self.indexes, self.model = self.collection.indexes, self.collection.indexes[0].model
        self.num_docs, self._is_closed = len(self.collection), False
        self._own_indexes = [one for one in self.indexes if one not in given]
        self.dictionaries = sidecar.files("dictionaries") if dictionary is None else as_list(dictionary)
        self.exact = sidecar.exact if exact is None else exact
        self.inputs = [
            sidecar.path,
            *self.dictionaries,
            *(p for one in self.indexes for p in (one.path, one.auxiliary)),
        ]
        self.settings = Settings.choose(
            settings, Profile.of(self.collection, self.topic_language), scorer=scorer, **changes
        )
        if self.dictionaries and not self.settings.uses("dictionary"):
            raise InputError(
                f"the scorer {self.settings.scorer} ignores --dictionary; leave it out, or use fused or psq"
            )
        self.pairs = self.collection.pairs(self.topic_language, self.dictionaries, self.encoding)
        self.scorer = self._assemble()
        for one in self.indexes:
            if self.settings.uses("lead") and not one.has_order:
                logger.warning("%s stores no positions or text, so the order of words counts for nothing.", one.path)

    @classmethod
    def from_prebuilt_index(cls, name: str, topic_language: str, *arguments: Any, **options: Any) -> "TopicSearcher":
        """A searcher of one of Pyserini's prebuilt indexes. Give `language` unless the name ends in it."""
        if os.path.lexists(name):
            raise InputError("a file here has this name; pass it to TopicSearcher, or rename it", name)
        return cls(name, topic_language, *arguments, **options)

    def __enter__(self) -> "TopicSearcher":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """It is opened again where it is unpickled."""
        files = list(map(absolute, self.dictionaries))
        reopen = partial(type(self), dictionary=files, settings=self.settings, encoding=self.encoding, exact=self.exact)
        return reopen, (self.indexes, self.topic_language)

    def with_settings(self, settings: Settings) -> "TopicSearcher":
        """A searcher with other weights, which shares this one's indexes and what it has looked up."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, settings=settings)
        other.scorer = other._assemble()
        return other

    def search(self, q: QueryLike, k: int = 10) -> list[Hit]:
        """The best `k` documents. There are none if no source knows any word of the query."""
        return self.batch_search([q], ["0"], k, 1)["0"]

    def batch_search(
        self, queries: Sequence[QueryLike], qids: Sequence[str], k: int = 10, threads: int | None = None
    ) -> dict[str, list[Hit]]:
        """Each query's best `k` documents, by query id."""
        if len(queries) != len(qids) or len(set(qids)) != len(qids):
            raise InputError("give each query an id of its own")
        return dict(zip(qids, self.rank(self.read(queries), k, threads), strict=True))

    def rerank(self, q: QueryLike, hits: Iterable[Any]) -> list[Hit]:
        """`hits` in a new order, with the scores that `search` gives them. A hit is a docid, or has `.docid`.

        If no source knows any word of the query, they keep their order.
        """
        return self.batch_rerank([q], [hits], 1)[0]

    def batch_rerank(
        self, queries: Sequence[QueryLike], hits: Sequence[Iterable[Any]], threads: int | None = None
    ) -> list[list[Hit]]:
        """`rerank` for each query and its hits."""
        docids = [list(dict.fromkeys(getattr(hit, "docid", hit) for hit in own)) for own in hits]
        return self.rescore(self.read(queries), docids, threads)

    def explain(self, q: QueryLike, docid: str) -> list[TermExplanation]:
        """The parts of the document's score: each query word's, with what matched it, then any others."""
        self.collection.numbers([docid])
        return self.scorer.prepare(self.read([q])[0]).explain(docid)

    def explanations(self, q: QueryLike, docids: Sequence[str], depth: int | None = None) -> list[Explanation]:
        """`explain` for several documents, with their ranks: among the first `depth` hits, or by default among all."""
        self.collection.numbers(docids)
        prepared = self.scorer.prepare(self.read([q])[0])
        ranks: dict[str, int] = {}
        for k in [depth] if depth else [1000, len(self.collection)]:
            if not ranks.keys() >= set(docids):
                ranks = {hit.docid: rank for rank, hit in enumerate(prepared.top(k), 1)} | ranks
        parts = map(prepared.explain, docids)
        return [
            Explanation(docid, ranks.get(docid), sum(part.score for part in own), own)
            for docid, own in zip(docids, parts, strict=True)
        ]

    def translations(self, q: QueryLike, top: int = 5) -> dict[str, list[tuple[str, float, str]]]:
        """For each query word, the first index's words that most stand for it, with weight and main source."""
        found, pair = {}, self.pairs[0]
        for word, sources, _ in self.scorer.evidence(self.read([q])[0], 0):
            every = self.settings.preset.sources.total(sources)
            best = every.where(Weights.ranked(every.values * pair.index.term_counts[every.ids] ** 0.5, top))
            mains = (max(sources, key=lambda name: sources[name].values @ (sources[name].ids == i)) for i in best.ids)
            found[word] = [(*spelled, main) for spelled, main in zip(pair.spelled(best), mains, strict=True)]
        return found

    def text(self, docid: str) -> str | None:
        """The document's text, if its index stores it."""
        return self.indexes[self.collection.locate(docid)[0]].text(docid)

    def doc(self, docid: str) -> Document | None:
        """The document's stored fields, as in Pyserini. None if there is no such document."""
        return self.batch_doc([docid]).get(docid)

    def batch_doc(self, docids: Sequence[str], threads: int | None = None) -> dict[str, Document]:
        """`doc` for each id that exists. `threads` is Pyserini's; one thread reads them."""
        if not all(isinstance(docid, str) for docid in docids):
            raise InputError("give docids as strings; Lucene's own numbers for documents are not taken")
        found = (pair for one in self.indexes for pair in zip(docids, one.lucene.stored_fields(docids), strict=True))
        return {docid: Document(fields) for docid, fields in found if fields}

    def text_loader(self, fields: str | Sequence[str] = "*", *, verbose: bool = False) -> Any:
        """What PyTerrier's `pt.text.get_text(searcher)` asks for."""
        from clir_topics.retrieval.pyterrier import TextLoader

        return TextLoader(self, fields)

    def close(self) -> None:
        """Close the Lucene indexes that this searcher opened. One that was given as a `TopicIndex` stays open."""
        self._is_closed = True
        for index in self._own_indexes:
            index.lucene.close()

    def read(self, queries: Sequence[QueryLike]) -> list[Any]:
        """Each query as the scorer takes it."""
        if self._is_closed:
            raise InputError("this searcher has been closed; open another")
        whole: list[Query] = list(map(as_query, queries))
        if any(query.translations for query in whole) and not self.settings.uses("translated"):
            raise InputError(
                f"the scorer {self.settings.scorer} ignores translated topics; leave them out, or use fused"
            )
        return self.scorer.read(whole)

    def rank(self, queries: Sequence[Any], k: int, threads: int | None = None) -> list[list[Hit]]:
        """The best `k` documents for each query from `read`."""
        if k < 1:
            raise InputError(f"the number of hits is {k}; give 1 or more")
        return self.map(lambda query: self.scorer.prepare(query).top(k), queries, threads)

    def rescore(
        self, queries: Sequence[Any], docids: Sequence[Sequence[str]], threads: int | None = None
    ) -> list[list[Hit]]:
        """For each query from `read`, its documents in a new order."""
        pairs = zip(queries, docids, strict=True)
        return self.map(lambda pair: self.scorer.prepare(pair[0]).score(pair[1]), pairs, threads)

    def map(self, function: Callable[[Any], Any], queries: Iterable[Any], threads: int | None) -> list[Any]:
        """`function` of each query, on threads if the collection is large enough to gain by them."""
        with uncollected():
            return map_threads(function, queries, threads if len(self.collection) >= _DOCUMENTS_FOR_THREADS else 1)

    @property
    def docids(self) -> list[str]:
        return list(chain.from_iterable(index.docids for index in self.indexes))

    def _assemble(self) -> Scorer:
        settings = self.settings
        search = Search(self.collection, self.pairs, settings, self.exact)
        if settings.needs_topics and not settings.collection_topics:
            layer = self.indexes[0].require_topics(f"{settings.scorer} with lambda {settings.lambda_:g}")
            if not layer.members[0].is_probabilistic:
                if settings.lambda_:
                    remedy = "use --scorer muptm, which is its cosine, or --lambda 1"
                    raise InputError(f"LSA has no probabilities for {settings.scorer} to mix; {remedy}")
                return Cosine(replace(search, exact=True))
        scorer = settings.preset.scorer(search)
        return Feedback(scorer) if settings.preset.feedback and settings.feedback else scorer
