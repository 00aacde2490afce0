"""Bulk reads of an index's ids and postings. They need no stored vectors or text."""

from collections.abc import Iterator
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from clir_topics.lucene import loops
from clir_topics.lucene.fields import ID_FIELD
from clir_topics.lucene.jvm import java_class

if TYPE_CHECKING:
    from scipy import sparse

_BATCH_TOKENS = 2_000_000
_END = 2**31 - 1


class Postings(NamedTuple):
    """The postings of consecutive terms. Those of term `i` lie in `offsets[i]:offsets[i + 1]`.

    `documents` are Lucene's own numbers, and include deleted ones. `positions`, if asked for, holds
    `frequencies[j]` ascending positions for each posting `j` in turn.
    """

    terms: list[str]
    offsets: np.ndarray
    documents: np.ndarray
    frequencies: np.ndarray
    positions: np.ndarray

    def by_row(self, rows: np.ndarray, values: np.ndarray, num_rows: int) -> tuple[list[str], "sparse.csr_array"]:
        """The terms that live documents hold, and `values` as a matrix of those terms by `rows[document]`."""
        from scipy import sparse  # slow to import, and a search needs none of it

        columns = rows[self.documents]
        live = columns >= 0
        sizes = np.add.reduceat(live, self.offsets[:-1], dtype=np.int32)
        offsets = np.concatenate([[0], np.cumsum(sizes[sizes > 0])]).astype(np.int32)
        matrix = sparse.csr_array((values[live], columns[live], offsets), shape=(len(offsets) - 1, num_rows))
        matrix.sort_indices()
        return list(compress(self.terms, sizes.tolist())), matrix


def read_ids(reader: Any) -> tuple[list[str], np.ndarray]:
    """The id and Lucene's number of each live document that has an id."""
    values = java_class("org.apache.lucene.index.MultiDocValues").getBinaryValues(reader, ID_FIELD)
    if values is None:
        return [], np.empty(0, np.int32)
    live = java_class("org.apache.lucene.index.MultiBits").getLiveDocs(reader)
    live = live or java_class("org.apache.lucene.util.Bits$MatchAllBits")(reader.maxDoc())
    values = loops.constant(values, "org.apache.lucene.index.BinaryDocValues")
    live = loops.constant(live, "org.apache.lucene.util.Bits")
    number, ids, numbers = loops.Variable("int"), loops.Strings(), loops.Integers()
    loop = loops.repeat_while(
        loops.is_less(number.assign(values.nextDoc()), _END),
        loops.when(live.get(number), ids.append(values.binaryValue()), numbers.append(number)),
    )
    return loops.run(loop, ids, numbers)


def read_postings(field: Any, with_positions: bool) -> Iterator[Postings]:
    """All postings of Lucene's `Terms` object `field`, in the order of the terms."""
    cursor = loops.constant(field.iterator(), "org.apache.lucene.index.TermsEnum")
    term, postings = loops.Variable(loops.OBJECT), loops.Variable("org.apache.lucene.index.PostingsEnum")
    frequency, tokens = loops.Variable("int"), loops.Variable("int")
    terms, sizes, documents, frequencies, positions = loops.Strings(), *(loops.Integers() for _ in range(4))

    read_posting = [
        documents.append(postings.nextDoc()),
        frequencies.append(frequency.assign(postings.freq())),
        tokens.increase(frequency),
    ]
    if with_positions:
        read_posting.append(loops.repeat(frequency, positions.append(postings.nextPosition())))
    wanted = getattr(java_class("org.apache.lucene.index.PostingsEnum"), "POSITIONS" if with_positions else "FREQS")
    loop = loops.repeat_while(
        loops.when(loops.is_less(tokens, _BATCH_TOKENS), loops.is_present(term.assign(cursor.next()))),
        terms.append(term),
        sizes.append(cursor.docFreq()),
        postings.assign(cursor.postings(postings, wanted)),
        loops.repeat(cursor.docFreq(), *read_posting),
    )
    while True:
        tokens.set(0)
        read_terms, read_sizes, *columns = loops.run(loop, terms, sizes, documents, frequencies, positions)
        batch = Postings(read_terms, np.concatenate([[0], np.cumsum(read_sizes)]), *columns)
        if read_terms:
            yield batch
        if batch.frequencies.sum() < _BATCH_TOKENS:
            return
