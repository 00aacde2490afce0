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
        Mixtures(
            bundle.matrix(f"theta.{member}"),
            bundle.arrays[f"prior_share.{member}"],
            bundle.arrays[f"prior.{member}"],
        )
        for member in range(bundle.metadata["members"])
    ]


class MixtureWriter:
    """`infer` takes counts over the model's `num_words` words. `earlier` is an index of the same model."""

    def __init__(
        self, infer: Inference, num_words: int, workspace: Workspace, earlier: Bundle | None
    ) -> None:
        self._infer, self._workspace = infer, workspace
        self._word_hashes = np.random.PCG64(0).random_raw(num_words)
        self._known = read_mixtures(earlier) if earlier else []
        keys = earlier.arrays["keys"] if earlier else np.empty(0, np.uint64)
        self._known_keys, self._known_rows = np.unique(keys, return_index=True)
        self._inferred = 0

    def write(self, document_terms: DiskMatrix, model_terms: np.ndarray, folder: Path) -> None:
        """Write θ by document and by topic, for each member."""
        total = document_terms.shape[0]
        chunks = []
        with progress_bar("Inferring θ", "documents", total) as bar:
            for block in document_terms.blocks(CHUNK_POSTINGS):
                chunks.append(self._chunk(move_columns(block, model_terms, len(self._word_hashes))))
                bar.update(block.shape[0])
        save_arrays(folder, {"keys": np.concatenate([chunk.arrays["keys"] for chunk in chunks])})
        for member in range(chunks[0].metadata["members"]):
            weights, share, prior = (f"{name}.{member}" for name in ("theta", "prior_share", "prior"))
            blocks = (block for chunk in chunks for block in DiskMatrix(chunk.path, weights).blocks())
            DiskMatrix(folder, weights).write(blocks).transpose(f"theta_by_topic.{member}")
            shares = np.concatenate([chunk.arrays[share] for chunk in chunks])
            save_arrays(folder, {share: shares, prior: chunks[0].arrays[prior]})
        if self._inferred < total:
            logger.info(
                "Inferred θ for %d documents, and kept it for %d.", self._inferred, total - self._inferred
            )

    def _chunk(self, counts: sparse.csr_array) -> Bundle:
        """θ of these documents on disk, under a name by which a resumed build finds it."""
        keys = counts.astype(np.uint64) @ self._word_hashes
        path = self._workspace.folder / content_digest(None, {"keys": keys})
        if not path.exists():
            members = self._mixtures(counts, keys)
            with atomic_folder(path, False, Path.is_dir) as draft:
                save_arrays(draft, {"keys": keys})
                for member, mixtures in enumerate(members):
                    DiskMatrix(draft, f"theta.{member}").write([mixtures.weights])
                    save_arrays(
                        draft,
                        {f"prior_share.{member}": mixtures.prior_share, f"prior.{member}": mixtures.prior},
                    )
                seal(draft, _CHUNK, {"members": len(members)})
            self._workspace.record()
        return open_bundle(path, _CHUNK)

    def _mixtures(self, counts: sparse.csr_array, keys: np.ndarray) -> list[Mixtures]:
        if not self._known:
            self._inferred += len(keys)
            return self._infer(counts)
        places = np.searchsorted(self._known_keys, keys).clip(max=len(self._known_keys) - 1)
        is_new = self._known_keys[places] != keys
        self._inferred += np.count_nonzero(is_new)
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
