"""θ of every document under some sets of topics, on top of a term index.

One row holds a document's θ under all the members, whose topics are numbered on through them. After each member's
topics comes one more column, for the share of θ that is the member's prior.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import numpy as np
from numba import float32, njit, uint64
from scipy import sparse

from clir_topics.index.champions import Champions, ChampionWriter
from clir_topics.index.fetching import extents, fetch
from clir_topics.index.forward import take_lift
from clir_topics.index.on_disk import appending
from clir_topics.lexicon import Weights
from clir_topics.models.simd import LANES, load, padded, splat, store
from clir_topics.models.topics import Mixtures, Topics
from clir_topics.storage.bundle import save_arrays
from clir_topics.tokens import spans


class TopicLayer:
    """`usual` is each column's mean over the collection. `champions` lists the last member's topics, from `last` on."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str, members: Sequence[Topics]) -> None:
        self.members, self.champions = members, Champions(arrays, f"{name}.champions")
        self._starts, self._columns, self._values = (arrays[f"{name}.{p}"] for p in ("starts", "columns", "values"))
        self.usual, self.priors = arrays[f"{name}.usual"], arrays[f"{name}.priors"]
        self.firsts = np.cumsum([0, *(topics.num_topics + 1 for topics in members)]).tolist()
        self.last = self.firsts[-2]

    @cached_property
    def mixtures(self) -> list[Mixtures]:
        """θ under each member, in memory."""
        shape = len(self._starts) - 1, len(self.usual)
        theta = sparse.csr_array((self._values, self._columns, self._starts), shape)
        return [
            Mixtures(theta[:, start : stop - 1], theta[:, [stop - 1]].toarray().ravel(), self.priors[start : stop - 1])
            for start, stop in zip(self.firsts, self.firsts[1:], strict=False)
        ]

    def total(self, documents: Weights) -> np.ndarray:
        """Σ_d weight·θ[d], for each column."""
        entries, sizes = spans(self._starts, documents.ids)
        weighted = self._values[entries] * documents.values.repeat(sizes)
        return np.bincount(self._columns[entries], weighted, len(self.usual))

    def products(self, rows: np.ndarray, vectors: np.ndarray, count: int) -> np.ndarray:
        """vector·θ[d] for the first `count` of `vectors`, which is columns by LANES: `count` by `rows`."""
        products = np.empty((count, len(rows)), np.float32)
        _multiply(self._starts, self._columns, self._values, rows, vectors.ravel(), products)
        return products

    def lifts(self, rows: np.ndarray, topics: Weights, scales: np.ndarray) -> np.ndarray:
        """Σ_k weight·log(1 + scale·θ[d,k])."""
        slots = np.full(len(self.usual), topics.size, np.uint32)
        slots[topics.ids] = np.arange(topics.size)
        by_slot = np.zeros((2, padded(topics.size + 1)), np.float32)
        by_slot[:, : topics.size] = topics.values, scales
        return _lift(self._starts, self._columns, self._values, rows, slots, *by_slot)


def write_layer(folder: Path, name: str, chunks: Iterable[Sequence[Mixtures]]) -> None:
    """Write what `TopicLayer` opens. Each chunk holds the next documents' θ under every member."""
    sizes, totals, champions = [np.zeros(1, np.int64)], np.zeros(1), None
    with ExitStack() as files:
        add_columns, add_values = (
            files.enter_context(appending(folder / f"{name}.{part}.npy")) for part in ("columns", "values")
        )
        for members in chunks:
            parts = [part for one in members for part in (one.weights, sparse.csr_array(one.prior_share[:, None]))]
            theta, last = sparse.hstack(parts, format="csr", dtype=np.float32), members[-1].weights
            add_columns(theta.indices.astype(np.uint16 if theta.shape[1] <= 2**16 else np.uint32))
            add_values(theta.data)
            sizes.append(np.diff(theta.indptr))
            # Whole numbers add up to the same in any order, so however the documents were cut into chunks.
            totals = totals + np.bincount(theta.indices, np.round(theta.data * np.float32(2**24)), theta.shape[1])
            champions = champions or ChampionWriter.of_topics(folder, f"{name}.champions", last.shape[1])
            champions.add_topics(last.indices, last.data, last.indptr)
    assert champions
    champions.write()
    starts = np.concatenate(sizes).cumsum()
    priors = np.concatenate([np.append(mixtures.prior, np.float32(0)) for mixtures in members])
    usual = np.divide(totals, 2**24 * (len(starts) - 1))
    save_arrays(folder, {f"{name}.starts": starts, f"{name}.usual": usual, f"{name}.priors": priors})


@njit(cache=True, nogil=True)
def _multiply(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    vectors: np.ndarray,
    products: np.ndarray,
) -> None:
    lanes = np.empty(LANES, np.float32)
    begins, ends = extents(starts, rows)
    for number in range(len(rows)):
        fetch(columns, begins, ends, number)
        fetch(values, begins, ends, number)
        # Two sums, so that a step does not wait for the last.
        even, odd, last = splat(float32(0)), splat(float32(0)), ends[number] - uint64(1)
        for entry in range(begins[number] + uint64(1), ends[number], uint64(2)):
            even = even + splat(values[entry - uint64(1)]) * load(vectors, columns[entry - uint64(1)] * LANES)
            odd = odd + splat(values[entry]) * load(vectors, columns[entry] * LANES)
        if (ends[number] - begins[number]) % uint64(2):
            even = even + splat(values[last]) * load(vectors, columns[last] * LANES)
        store(lanes, 0, even + odd)
        for lane in range(len(products)):
            products[lane, number] = lanes[lane]


@njit(cache=True, nogil=True)
def _lift(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    slots: np.ndarray,
    weights: np.ndarray,
    scales: np.ndarray,
) -> np.ndarray:
    """Other topics than the chosen share the last slot, whose weight and scale are nought."""
    shares, lifts = np.zeros(len(weights), np.float32), np.empty(len(rows), np.float32)
    begins, ends = extents(starts, rows)
    for number in range(len(rows)):
        fetch(columns, begins, ends, number)
        fetch(values, begins, ends, number)
        for entry in range(begins[number], ends[number]):
            shares[slots[columns[entry]]] = values[entry]
        lifts[number] = take_lift(shares, weights, scales)
    return lifts
