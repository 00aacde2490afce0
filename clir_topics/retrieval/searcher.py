"""`TopicSearcher`: Pyserini's `search` and `batch_search`, across languages."""

import copy
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from clir_topics.errors import InputError
from clir_topics.index import TopicIndex
from clir_topics.lucene import Analyzer
from clir_topics.resources import map_threads
from clir_topics.retrieval.explain import TermExplanation, explain
from clir_topics.retrieval.feedback import add_feedback
from clir_topics.retrieval.mixture import Mixture
from clir_topics.retrieval.query import Query, clean, read_terms
from clir_topics.retrieval.ranking import best
from clir_topics.retrieval.settings import Settings
from clir_topics.retrieval.sources import check_scorer, open_dictionaries, open_indexes
from clir_topics.retrieval.topical import TopicEvidence
from clir_topics.retrieval.weighing import WordWeigher
from clir_topics.retrieval.words import WordEvidence
from clir_topics.storage.atomic import StrPath, as_list

# Below this many documents a query is mostly Python, which threads only slow down.
_DOCUMENTS_FOR_THREADS = 30_000


class Hit(NamedTuple):
    docid: str
    score: float


class TopicSearcher:
    """Ranks the documents of one index, or of several that share a model, for queries in `topic_language`.

    `scorer` is one of `SCORERS`, `fused` by default. `settings` is a file written by `tune`, or `Settings`.
    Further keywords, such as `mu=500`, `lambda_=0.7` or `feedback=False`, change single settings.
    """

    def __init__(
        self,
        index: StrPath | TopicIndex | Sequence[StrPath | TopicIndex],
        topic_language: str,
        scorer: str | None = None,
        *,
        dictionary: StrPath | Sequence[StrPath] | None = None,
        settings: Settings | StrPath | None = None,
        topic_index: StrPath | Sequence[StrPath] | None = None,
        encoding: str | None = None,
        **changes: Any,
    ) -> None:
        self.indexes = open_indexes(as_list(index), as_list(topic_index))
        mean_length = float(np.concatenate([one.lengths for one in self.indexes]).mean())
        self.settings = Settings.choose(settings, mean_length, scorer=scorer, **changes)
        self.dictionaries = as_list(dictionary)
        self.inputs = [*self.dictionaries, *as_list(topic_index), *(one.path for one in self.indexes)]
        self.inputs += [] if isinstance(settings, Settings) else [settings]
        self.model = self.indexes[0].model
        self.topic_language = topic_language.lower() if self.settings.is_lucene else self.model.language(topic_language)
        check_scorer(self.settings, self.indexes, bool(self.dictionaries))
        self._dictionaries = open_dictionaries(
            self.dictionaries if self.settings.dictionary else [], self.indexes, self.topic_language, encoding
        )

    def with_settings(self, settings: Settings) -> "TopicSearcher":
        """A searcher with other weights, which shares this one's indexes and what it has looked up."""
        other = copy.copy(self)
        other.settings, other._evidence = settings, self._evidence
        other.__dict__.pop("mixtures", None)
        return other

    def search(self, q: str, k: int = 10) -> list[Hit]:
        """The best `k` documents. There are none if no source knows any word of the query."""
        return self.batch_search([q], ["0"], k, 1)["0"]

    def batch_search(
        self, queries: Sequence[str], qids: Sequence[str], k: int = 10, threads: int | None = None
    ) -> dict[str, list[Hit]]:
        """Each query's best `k` documents, by query id."""
        if len(queries) != len(qids) or len(set(qids)) != len(qids):
            raise InputError("give each query an id of its own")
        if k < 1:
            raise InputError(f"the number of hits is {k}; give 1 or more")
        if self.settings.is_lucene:
            hits = [self._lucene(query, k) for query in queries]
        else:
            hits = self.map(lambda query: self._top(query, k), self.read(queries), threads)
        return dict(zip(qids, hits, strict=True))

    def rerank(self, q: str, hits: Iterable[Any]) -> list[Hit]:
        """`hits` in a new order, with the scores that `search` gives them. A hit is a docid, or has `.docid`."""
        return self.batch_rerank([q], [hits], 1)[0]

    def batch_rerank(
        self, queries: Sequence[str], hits: Sequence[Iterable[Any]], threads: int | None = None
    ) -> list[list[Hit]]:
        """`rerank` for each query and its hits."""
        docids = [list(dict.fromkeys(getattr(hit, "docid", hit) for hit in own)) for own in hits]
        places = [np.array([self._place(docid) for docid in own], np.int64) for own in docids]
        if self.settings.is_lucene:
            return [self._lucene(query, len(own) or 1, own) for query, own in zip(queries, docids, strict=True)]
        pairs = zip(self.read(queries), places, strict=True)
        return self.map(lambda pair: self._hits(self.scores(pair[0]), pair[1]), pairs, threads)

    def explain(self, q: str, docid: str) -> list[TermExplanation]:
        """For each query term, what matched in the document and each source's share of P(term|document)."""
        if self.settings.is_lucene:
            raise InputError(f"{self.settings.scorer} is Lucene's own and mixes no sources; explain another scorer")
        number, document = self.locate(docid)
        return explain(self.mixtures[number], self.read([q])[0][number], document)

    def text(self, docid: str) -> str | None:
        """The document's text, if its index stores it."""
        return self.indexes[self.locate(docid)[0]].text(docid)

    def read(self, queries: Sequence[str]) -> list[tuple[Query, ...]]:
        """Each query as each index sees it."""
        texts, own = list(map(clean, queries)), Analyzer(self.model.analyzers[self.topic_language])
        by_index = (
            map(mixture.words.query, read_terms(texts, own, Analyzer(mixture.index.analyzer)))
            for mixture in self.mixtures
        )
        return list(zip(*by_index, strict=True))

    def scores(self, query: Sequence[Query]) -> np.ndarray:
        """The score of each of `docids`, for a query from `read`."""
        scores = np.concatenate([mixture.scores(own) for mixture, own in zip(self.mixtures, query, strict=True)])
        if self.settings.feedback and self._is_known(query):
            return add_feedback(self.mixtures, scores, query[0].total())
        return scores

    @cached_property
    def docids(self) -> list[str]:
        return list(chain.from_iterable(index.docids for index in self.indexes))

    @cached_property
    def mixtures(self) -> list[Mixture]:
        return [Mixture(weigher, topics, self.settings) for weigher, topics in self._evidence]

    @cached_property
    def _evidence(self) -> list[tuple[WordWeigher, TopicEvidence]]:
        language = self.model.language(self.topic_language)
        return [
            (WordWeigher(WordEvidence(index, language, dictionary)), TopicEvidence(index, language))
            for index, dictionary in zip(self.indexes, self._dictionaries, strict=True)
        ]

    def map(self, function: Callable[[Any], Any], queries: Iterable[Any], threads: int | None) -> list[Any]:
        """`function` of each query, on threads if the collection is large enough to gain by them."""
        return map_threads(function, queries, threads if len(self.docids) >= _DOCUMENTS_FOR_THREADS else 1)

    def _is_known(self, query: Sequence[Query]) -> bool:
        pairs = zip(self.mixtures, query, strict=True)
        return any(not mixture.evidence(term).is_empty for mixture, own in pairs for term in own)

    def _top(self, query: Sequence[Query], k: int) -> list[Hit]:
        if not self._is_known(query):
            return []
        scores = self.scores(query)
        return self._hits(scores, best(scores, k))

    def _hits(self, scores: np.ndarray, places: np.ndarray) -> list[Hit]:
        """In trec_eval's order: by score, then by docid, both descending."""
        docids = self.docids
        ranked = sorted(zip(scores[places].tolist(), [docids[i] for i in places.tolist()], strict=True), reverse=True)
        return [tuple.__new__(Hit, (docid, score)) for score, docid in ranked]

    def _lucene(self, query: str, k: int, docids: list[str] | None = None) -> list[Hit]:
        index, settings = self.indexes[0], self.settings
        found = index.lucene.search(
            clean(query), Analyzer(index.analyzer), settings.scorer, k, settings.k1, settings.b, settings.mu, docids
        )
        return list(map(Hit._make, found))

    @cached_property
    def places(self) -> dict[str, int]:
        """Each docid's place in `docids`."""
        return {docid: place for place, docid in enumerate(self.docids)}

    def _place(self, docid: str) -> int:
        if docid not in self.places:
            raise InputError(f"the document {docid!r} is not in the index; check that both are of one collection")
        return self.places[docid]

    def locate(self, docid: str) -> tuple[int, int]:
        """Which index holds the document, and its number there."""
        place = self._place(docid)
        starts = [start for start in accumulate(map(len, self.indexes), initial=0) if start <= place]
        return len(starts) - 1, place - starts[-1]
