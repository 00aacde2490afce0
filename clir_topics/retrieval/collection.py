"""The indexes that one search covers. Their documents are numbered on through them."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from clir_topics.errors import InputError
from clir_topics.index import TopicIndex
from clir_topics.lexicon.dictionary import Dictionary, Side, open_dictionary
from clir_topics.retrieval.language import QueryLanguage
from clir_topics.retrieval.pair import Pair
from clir_topics.retrieval.stock import open_index
from clir_topics.storage.guard import StrPath


class Collection:
    """Indexes of one model, or of none, with no docid in common."""

    def __init__(
        self,
        paths: Sequence[StrPath | TopicIndex],
        topic_indexes: Sequence[StrPath | None] = (),
        language: str | None = None,
        default_language: str | None = None,
    ) -> None:
        if not paths or len(topic_indexes) not in (0, len(paths)):
            raise InputError("give at least one --index, and a --topic-index for each of them or for none")
        self.indexes = [
            open_index(path, auxiliary, language, default_language)
            for path, auxiliary in zip(paths, topic_indexes or [None] * len(paths), strict=True)
        ]
        for earlier, index in combinations(self.indexes, 2):
            if index.model_digest != earlier.model_digest:
                raise InputError(
                    f"this was built with another model than {earlier.path}, so their scores do not compare; "
                    "index both with one model, or with none",
                    index.path,
                )
            if both := index.ids.shared_with(earlier.ids):
                raise InputError(
                    f"the docid {min(both)!r} is in {earlier.path} too; give each collection ids of its own", index.path
                )
        self.starts = np.cumsum([0, *map(len, self.indexes)])
        self.mean_length = sum(index.size for index in self.indexes) / len(self)

    def __len__(self) -> int:
        return int(self.starts[-1])

    def split(self, documents: np.ndarray) -> list[tuple[np.ndarray | slice, np.ndarray]]:
        """For each index, which of `documents` it holds, and their rows there."""
        if len(self.indexes) == 1:
            return [(slice(None), documents)]
        owners = self.starts.searchsorted(documents, "right") - 1
        return [(own := owners == number, documents[own] - start) for number, start in enumerate(self.starts[:-1])]

    def docids(self, documents: np.ndarray) -> list[str]:
        if len(self.indexes) == 1:
            return self.indexes[0].ids.take(documents)
        docids = np.empty(len(documents), object)
        for index, (own, rows) in zip(self.indexes, self.split(documents), strict=True):
            docids[own] = index.ids.take(rows)
        return docids.tolist()

    def find(self, docids: Sequence[str]) -> np.ndarray:
        """Each document's number, or -1."""
        found = [index.ids.find(docids) for index in self.indexes]
        return np.max(
            [np.where(rows < 0, -1, rows + start) for rows, start in zip(found, self.starts, strict=False)], 0
        )

    def numbers(self, docids: Sequence[str]) -> np.ndarray:
        """As `find`, for documents that must be there."""
        if (numbers := self.find(docids)).min(initial=0) < 0:
            docid = docids[int(numbers.argmin())]
            raise InputError(f"the document {docid!r} is not in the index; check that both are of one collection")
        return numbers

    def locate(self, docid: str) -> tuple[int, int]:
        """Which index holds the document, and its row there."""
        document = self.numbers([docid])[0]
        number = int(self.starts.searchsorted(document, "right")) - 1
        return number, int(document - self.starts[number])

    def pairs(self, code: str, dictionaries: Sequence[StrPath], encoding: str | None) -> list[Pair]:
        """Each index with the query language, and the dictionaries that translate between the two."""
        language = QueryLanguage(code, next((one for one in self.indexes if one.language == code), self.indexes[0]))
        foreign = [index for index in self.indexes if index.language != language.code]
        # A model has seen more of a language than a small collection has, and tells its dictionaries more surely.
        judges = [_model_side(index) if language.vocabulary else _side(index) for index in foreign]
        tables = []
        for path in dictionaries:
            if not foreign:
                raise InputError(f"queries and documents are both in {language.code}; leave out the dictionary", path)
            number, table = open_dictionary(path, language.side, judges, encoding)
            tables.append((foreign[number].language, table))
        return [
            Pair(
                index,
                language,
                [Dictionary(t, language.side, _side(index)) for to, t in tables if to == index.language],
            )
            for index in self.indexes
        ]


def _side(index: TopicIndex) -> Side:
    def counts() -> dict[str, int]:
        ids, terms = index.common_terms
        return dict(zip(terms, index.term_counts[ids].tolist(), strict=True))

    def has(terms: Sequence[str]) -> np.ndarray:
        return np.where((ids := index.vocabulary.find(terms)) < 0, 0, index.term_counts[ids])

    return Side(index.reader, has, counts)


def _model_side(index: TopicIndex) -> Side:
    assert index.model
    return Side.of(index.model.analyzers[index.language], index.model.vocabularies[index.language])
