"""How far apart every two documents are, for clustering."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from clir_topics.applications.comparison import compare
from clir_topics.applications.features import Features, Vectors, count_known
from clir_topics.applications.products import mirrored, products, sparse_products
from clir_topics.models.topics import Mixtures
from clir_topics.resources import map_threads
from clir_topics.training import Model

_SHARES = {"mixtures": 1, "words": 4}
# A language's mean is trusted over the whole set's once it has about this many documents.
_MEAN_PRIOR_DOCUMENTS = 20
_NEIGHBOUR_POWER = 1.5
_NEIGHBOURS = 128
_BATCH_ROWS = 32

Texts = Mapping[str, Sequence[str]]


def topic_distances(model: Model, texts: Texts, measure: str, threads: int | None) -> np.ndarray:
    """A symmetric measure between the documents' θ, averaged over the model's members."""
    sides = [model.infer(*count_known(model, side, code), code, threads=threads) for code, side in texts.items()]
    members = [_stack(parts) for parts in zip(*sides, strict=True)]
    values = compare(members, members, measure, threads)
    apart = np.subtract(1, values, out=values) if measure == "cosine" else values
    # Rounding can leave a distance below zero, or other than its reverse.
    return mirrored(np.maximum(apart, 0, out=apart), threads)


def centred_cosines(model: Model, texts: Texts, threads: int | None) -> np.ndarray:
    """Cosines of topic and word vectors, less what all documents of a language have in common."""
    sides = [Features(model, side, language, _SHARES, threads) for language, side in texts.items() if len(side)]
    cosines = products(Vectors.stack([batch for side in sides for batch in side.all_vectors()]), threads)
    sizes = np.array([len(side) for side in texts.values()])
    languages = np.repeat(np.arange(len(sizes)), sizes)
    means = (languages == np.arange(len(sizes))[:, None]) + _MEAN_PRIOR_DOCUMENTS / len(languages)
    means = (means / means.sum(axis=1, keepdims=True)).astype(np.float32)
    by_language = means @ cosines
    # Of each product, the part that either document's language accounts for.
    usual = by_language - (by_language @ means.T)[:, languages] / 2
    scales = 1 / np.sqrt(np.maximum(cosines.diagonal() - 2 * usual[languages, np.arange(len(languages))], 1e-6))

    def centre(rows: slice) -> None:
        cosines[rows] -= usual[languages[rows]] + usual[:, rows].T[:, languages]
        cosines[rows] *= scales[rows, None] * scales

    map_threads(centre, _batches(len(cosines)), threads)
    return cosines


def neighbour_distances(cosines: np.ndarray, threads: int | None) -> np.ndarray:
    """Euclidean distances between unit vectors that say which documents each one resembles most.

    Two reports of an event may share few words and yet resemble the same other reports.
    """
    size, kept = len(cosines), min(len(cosines), _NEIGHBOURS)

    def profile(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        own = np.arange(size)[rows]
        near = np.argpartition(cosines[rows], -kept, axis=1)[:, -kept:]
        weights = np.maximum(np.take_along_axis(cosines[rows], near, 1), 0) ** _NEIGHBOUR_POWER * (near != own[:, None])
        # A document counts for itself as much as its nearest neighbour does, and no more.
        weights = np.column_stack([weights, weights.max(axis=1) + 1e-3])
        return weights / np.linalg.norm(weights, axis=1, keepdims=True), np.column_stack([near, own])

    weights, near = map(np.vstack, zip(*map_threads(profile, _batches(size), threads), strict=True))
    profiles = sparse.csr_array((weights.ravel(), near.ravel(), np.arange(size + 1) * (kept + 1)), (size, size))
    apart = sparse_products(profiles, threads)

    def to_distances(rows: slice) -> None:
        apart[rows] = np.sqrt(np.maximum(2 - 2 * apart[rows], 0))

    map_threads(to_distances, _batches(size), threads)
    return apart


def _batches(size: int) -> list[slice]:
    """Rows few enough for several passes over them to stay in the cache."""
    return [slice(start, start + _BATCH_ROWS) for start in range(0, size, _BATCH_ROWS)]


def _stack(parts: Sequence[Mixtures]) -> Mixtures:
    weights = sparse.vstack([part.weights for part in parts], format="csr")
    return Mixtures(weights, np.concatenate([part.prior_share for part in parts]), parts[0].prior)
