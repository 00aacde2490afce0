"""How far apart every two documents are, for clustering."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from clir_topics.applications.comparison import compare
from clir_topics.applications.features import FEATURES, count_known, document_vectors
from clir_topics.models.topics import Mixtures
from clir_topics.training import Model

TOPIC_WEIGHT = 0.5
# A language's mean is trusted over the whole set's once it has about this many documents.
_MEAN_PRIOR_DOCUMENTS = 20
_NEIGHBOUR_POWER = 1.5
_DENSE_COLUMNS = 2048

Texts = Mapping[str, Sequence[str]]


def topic_distances(model: Model, texts: Texts, measure: str, threads: int | None) -> np.ndarray:
    """A symmetric measure between the documents' θ, averaged over the model's members."""
    sides = [model.infer(*count_known(model, side, code), code, threads=threads) for code, side in texts.items()]
    members = [_stack(parts) for parts in zip(*sides, strict=True)]
    values = compare(members, members, measure, threads)
    return _as_distances(1 - values if measure == "cosine" else values)


def centred_cosines(model: Model, texts: Texts, threads: int | None) -> np.ndarray:
    """Cosines of topic and word vectors, less what all documents of a language have in common."""
    batches = [
        batch
        for language, side in texts.items()
        for batch in document_vectors(model, side, language, FEATURES, TOPIC_WEIGHT, threads)
    ]
    products = _products(sparse.vstack(batches, format="csc"))
    sizes = np.array([len(side) for side in texts.values()])
    languages = np.repeat(np.arange(len(sizes)), sizes)
    means = (languages == np.arange(len(sizes))[:, None]) + _MEAN_PRIOR_DOCUMENTS / len(languages)
    means = (means / means.sum(axis=1, keepdims=True)).astype(np.float32)
    products -= (means @ products)[languages]
    products -= (products @ means.T)[:, languages]
    return _as_cosines(products)


def cosine_distances(cosines: np.ndarray) -> np.ndarray:
    return _as_distances(1 - cosines)


def neighbour_distances(cosines: np.ndarray) -> np.ndarray:
    """Euclidean distances between unit vectors that say which documents each one resembles.

    Two reports of an event may share few words and yet resemble the same other reports.
    """
    profiles = np.maximum(cosines, 0) ** _NEIGHBOUR_POWER
    np.fill_diagonal(profiles, 0)
    # A document counts for itself as much as its nearest neighbour does, and no more.
    np.fill_diagonal(profiles, profiles.max(axis=1) + 1e-3)
    return np.sqrt(2 * cosine_distances(_as_cosines(profiles @ profiles.T)))


def _products(vectors: sparse.csc_array) -> np.ndarray:
    """Every two rows' dot product. Well-filled columns are most of the work, and far faster when dense."""
    filled = np.diff(vectors.indptr) > vectors.shape[0] / 20
    rest, common = vectors[:, ~filled], vectors[:, filled]
    products = (rest @ rest.T).toarray()
    for start in range(0, common.shape[1], _DENSE_COLUMNS):
        block = common[:, start : start + _DENSE_COLUMNS].toarray()
        products += block @ block.T
    return products


def _as_cosines(products: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-6))
    products /= np.outer(lengths, lengths)
    return products


def _as_distances(values: np.ndarray) -> np.ndarray:
    """Without the rounding errors that leave a distance below zero, or a document apart from itself."""
    np.fill_diagonal(values, 0)
    return np.maximum(values, 0, out=values)


def _stack(parts: Sequence[Mixtures]) -> Mixtures:
    weights = sparse.vstack([part.weights for part in parts], format="csr")
    return Mixtures(weights, np.concatenate([part.prior_share for part in parts]), parts[0].prior)
