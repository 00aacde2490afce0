"""θ of every document, inferred a chunk at a time and only where it is not known already.

θ depends on nothing but the model and a document's counts of the model's words. A hash of those counts, the
document's key, therefore finds θ again in an earlier index, whatever was added, deleted or changed since.
"""

import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import sparse

from clir_topics.index.disk_matrix import DiskMatrix
from clir_topics.index.overlap import one_ahead
from clir_topics.index.workspace import Workspace
from clir_topics.models.topics import Mixtures
from clir_topics.progress import progress_bar
from clir_topics.storage.atomic import atomic_folder
from clir_topics.storage.bundle import Bundle, content_digest, open_bundle, save_arrays, seal
from clir_topics.training.topic_words import move_columns

CHUNK_POSTINGS = 2_500_000
_CHUNK = "part of an index"

Inference = Callable[[sparse.csr_array], list[Mixtures]]

logger = logging.getLogger(__name__)


def read_mixtures(bundle: Bundle) -> list[Mixtures]:
    return [
        Mixtures(bundle.matrix(weights), bundle.arrays[share], bundle.arrays[prior])
        for weights, share, prior in map(_names, range(bundle.metadata["members"]))
    ]


def _names(member: int) -> tuple[str, str, str]:
    return f"theta.{member}", f"prior_share.{member}", f"prior.{member}"


class MixtureWriter:
    """`infer` takes counts over the model's `num_words` words. `earlier` is an index of the same model."""

    def __init__(self, infer: Inference, num_words: int, workspace: Workspace, earlier: Bundle | None) -> None:
        self._infer, self._workspace = infer, workspace
        self._word_hashes = np.random.PCG64(0).random_raw(num_words)
        self._known = read_mixtures(earlier) if earlier else []
        keys = earlier.arrays["keys"] if earlier else np.empty(0, np.uint64)
        self._known_keys, self._known_rows = np.unique(keys, return_index=True)
        self._inferred = 0

    def write(self, document_terms: DiskMatrix, model_terms: np.ndarray, folder: Path) -> None:
        """Write θ by document and by topic, for each member."""
        total = document_terms.shape[0]
        blocks = (
            move_columns(block, model_terms, len(self._word_hashes)) for block in document_terms.blocks(CHUNK_POSTINGS)
        )
        chunks = []
        with progress_bar("Inferring θ", "documents", total) as bar:
            for keys, path, members in one_ahead(map(self._work_on, one_ahead(blocks))):
                if members:
                    self._save(path, keys, members)
                chunks.append(path)
                bar.update(len(keys))
        self._join(chunks, folder)
        if kept := total - self._inferred:
            logger.info("Inferred θ for %d documents, and kept it for %d.", self._inferred, kept)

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

    def _save(self, path: Path, keys: np.ndarray, members: list[Mixtures]) -> None:
        with atomic_folder(path, True, Path.is_dir) as draft:
            save_arrays(draft, {"keys": keys})
            for member, mixtures in enumerate(members):
                parts = mixtures.weights, mixtures.prior_share, mixtures.prior
                save_arrays(draft, dict(zip(_names(member), parts, strict=True)))
            seal(draft, _CHUNK, {"members": len(members)})
        self._workspace.record()

    def _join(self, chunks: list[Path], folder: Path) -> None:
        def joined(name: str) -> np.ndarray:
            return np.concatenate([np.load(chunk / f"{name}.npy") for chunk in chunks])

        for chunk in chunks:  # opening checks them, and all have the same members and priors
            bundle = open_bundle(chunk, _CHUNK)
        save_arrays(folder, {"keys": joined("keys")})
        for member in range(bundle.metadata["members"]):
            weights, share, prior = _names(member)
            blocks = (block for chunk in chunks for block in DiskMatrix(chunk, weights).blocks())
            DiskMatrix(folder, weights).write(blocks).transpose(f"theta_by_topic.{member}")
            save_arrays(folder, {share: joined(share), prior: bundle.arrays[prior]})
