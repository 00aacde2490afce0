"""θ of every document, inferred a chunk at a time and only where it is not known already.

θ depends on nothing but the topics and a document's counts of their words. A hash of those counts, the
document's key, therefore finds θ again in an earlier index, whatever was added, deleted or changed since.
"""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from clir_topics.index.overlap import one_ahead
from clir_topics.index.term_index import TermIndex
from clir_topics.index.topic_layer import write_layer
from clir_topics.index.workspace import Workspace
from clir_topics.models.topics import Mixtures
from clir_topics.progress import progress_bar
from clir_topics.storage.atomic import atomic_folder
from clir_topics.storage.bundle import Bundle, content_digest, open_bundle, save_arrays, seal
from clir_topics.tokens import Tokens

CHUNK_TOKENS = 4_000_000
_CHUNK = "part of an index"

Inference = Callable[[sparse.csr_array], list[Mixtures]]

logger = logging.getLogger(__name__)


class Known(NamedTuple):
    """Documents' keys, and their θ under each member."""

    keys: np.ndarray
    members: list[Mixtures]


def read_mixtures(bundle: Bundle) -> list[Mixtures]:
    """θ as a chunk holds it, and as an index of format 1 does."""
    return [
        Mixtures(bundle.matrix(weights), bundle.arrays[share], bundle.arrays[prior])
        for weights, share, prior in map(_names, range(bundle.metadata["members"]))
    ]


def _names(member: int) -> tuple[str, str, str]:
    return f"theta.{member}", f"prior_share.{member}", f"prior.{member}"


def word_counts(tokens: Tokens, words: np.ndarray, num_words: int) -> sparse.csr_array:
    """The documents' counts of the words that `words` gives their terms. A term with -1 is left out."""
    ids = words[tokens.ids]
    known = np.flatnonzero(ids >= 0)
    return Tokens(ids[known], known.searchsorted(tokens.offsets)).counts(num_words)


class MixtureWriter:
    """`infer` takes counts over `num_words` words. `earlier` is what an index of the same topics knew."""

    def __init__(self, infer: Inference, num_words: int, workspace: Workspace, earlier: Known | None) -> None:
        self._infer, self._workspace = infer, workspace
        self._word_hashes = np.random.PCG64(0).random_raw(num_words)
        keys, self._known = earlier or (np.empty(0, np.uint64), [])
        self._known_keys, self._known_rows = np.unique(keys, return_index=True)
        self._keys: list[np.ndarray] = []
        self._inferred = 0

    def write(self, index: TermIndex, words: np.ndarray, folder: Path, name: str) -> None:
        """Write the topic layer `name`. `words` gives each of the index's terms its word, or -1."""
        write_layer(folder, name, self._chunks(index, words))
        save_arrays(folder, {f"{name}.keys": np.concatenate(self._keys)})
        if kept := len(index) - self._inferred:
            logger.info("Inferred θ for %d documents, and kept it for %d.", self._inferred, kept)

    def _chunks(self, index: TermIndex, words: np.ndarray) -> Iterator[list[Mixtures]]:
        cuts = np.flatnonzero(np.diff(index.lengths.cumsum(dtype=np.int64) // CHUNK_TOKENS)) + 1
        blocks = (
            word_counts(index.forward.tokens(rows), words, len(self._word_hashes))
            for rows in np.split(np.arange(len(index)), cuts)
        )
        with progress_bar("Inferring θ", "documents", len(index)) as bar:
            for keys, path, members in one_ahead(map(self._work_on, one_ahead(blocks))):
                if members:
                    self._save(path, members)
                self._keys.append(keys)
                yield members or read_mixtures(open_bundle(path, _CHUNK))
                bar.update(len(keys))

    def _work_on(self, counts: sparse.csr_array) -> tuple[np.ndarray, Path, list[Mixtures]]:
        """A chunk's keys, its folder, and its θ unless a stopped build left that there."""
        keys = counts.astype(np.uint64) @ self._word_hashes
        path = self._workspace.folder / content_digest(None, {"keys": keys})
        return keys, path, [] if path.exists() else self._mixtures(counts, keys)

    def _mixtures(self, counts: sparse.csr_array, keys: np.ndarray) -> list[Mixtures]:
        if not self._known:
            self._inferred += len(keys)
            return self._infer(counts)
        places = np.searchsorted(self._known_keys, keys).clip(max=len(self._known_keys) - 1)
        is_new = self._known_keys[places] != keys
        self._inferred += int(is_new.sum())
        kept = self._known_rows[places[~is_new]]
        order = np.argsort(np.argsort(is_new, kind="stable"))
        return [
            Mixtures(
                sparse.vstack([old.weights[kept], new.weights], format="csr")[order],
                np.concatenate([old.prior_share[kept], new.prior_share])[order],
                old.prior,
            )
            for old, new in zip(self._known, self._infer(counts[is_new]), strict=True)
        ]

    def _save(self, path: Path, members: list[Mixtures]) -> None:
        with atomic_folder(path, True, Path.is_dir) as draft:
            for member, mixtures in enumerate(members):
                parts = mixtures.weights, mixtures.prior_share, mixtures.prior
                save_arrays(draft, dict(zip(_names(member), parts, strict=True)))
            seal(draft, _CHUNK, {"members": len(members)})
        self._workspace.record()
