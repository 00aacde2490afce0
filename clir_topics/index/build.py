"""The two routes to an index. Both read their counts from Lucene, so both give the same auxiliary index."""

import logging
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.formats import read_documents
from clir_topics.index import layout
from clir_topics.index.collection import check_docid, index_collection, input_sizes
from clir_topics.index.counts import Counts
from clir_topics.index.mixtures import MixtureWriter
from clir_topics.index.overlap import flushing
from clir_topics.index.vocabulary import IndexVocabulary
from clir_topics.index.workspace import Workspace
from clir_topics.lucene import Analyzer, AnalyzerSpec, LuceneIndex, is_lucene_index
from clir_topics.models.topics import Mixtures
from clir_topics.resources import require_memory
from clir_topics.storage.atomic import StrPath, atomic_folder, check_replaceable, protect_inputs, sole_writer
from clir_topics.storage.bundle import Bundle, open_bundle, read_manifest, save_arrays, seal
from clir_topics.training import Model
from clir_topics.version import __version__

# Buffers, and then ids, terms and positions. The postings and θ stay on disk.
_BASE_BYTES = 400 * 2**20
_BYTES_PER_DOCUMENT = 600

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Build:
    """One run of `index`. `auxiliary` is where the auxiliary index goes, inside `index` or not."""

    index: Path
    auxiliary: Path
    model: Model
    analyzer: AnalyzerSpec
    overwrite: bool
    resume: bool
    check_vocabulary: bool
    threads: int
    scheduler: str | None

    def from_collection(self, sources: Sequence[StrPath], encoding: str | None) -> None:
        """Write a Lucene index and its auxiliary index."""
        index, auxiliary = self.index.resolve(), self.auxiliary.resolve()
        inside = auxiliary == index / layout.AUXILIARY
        if auxiliary.is_relative_to(index) and not inside:
            raise InputError("with --input, --topic-index must lie outside --index; move it", self.auxiliary)
        with ExitStack() as held:
            self._claim(held, self.index, layout.is_own_index, sources)
            if not inside:
                self._claim(held, self.auxiliary, layout.is_auxiliary, sources)
            if layout.is_own_index(index):  # keeps out a command that would add θ to the old index
                held.enter_context(sole_writer(index / layout.AUXILIARY))
            self._require_memory(0)
            settings = self._settings() | {"input": input_sizes(sources), "encoding": encoding}
            workspace = held.enter_context(Workspace(index, settings).opened(self.resume))

            draft = workspace.folder / "lucene"
            documents = read_documents(sources, language=self.analyzer.language, encoding=encoding)
            index_collection(documents, draft, Analyzer(self.analyzer), workspace, self.threads)
            layout.write_receipt(draft, self.analyzer)
            auxiliary_draft = (draft if inside else workspace.folder) / layout.AUXILIARY
            with closing(LuceneIndex(draft, mapped=False)) as lucene:
                self._write_auxiliary(lucene, auxiliary_draft, workspace, check_analyzer=False)
            _publish(draft, self.index, self.overwrite, layout.is_own_index)
            if not inside:
                _publish(auxiliary_draft, self.auxiliary, self.overwrite, layout.is_auxiliary)

    def from_lucene(self) -> None:
        """Add an auxiliary index to a Lucene index, or bring the one that it has up to date."""
        if not is_lucene_index(self.index):
            raise InputError("there is no Lucene index here; check the path, or pass --input", self.index)
        if self.auxiliary.parent.exists() and not os.access(self.auxiliary.parent, os.W_OK):
            raise InputError("this folder is read-only; pass --topic-index DIR", self.auxiliary.parent)
        recorded = layout.recorded_analyzer(self.index)
        if recorded not in (None, self.analyzer):
            raise InputError(f"this index was built with the analyzer `{recorded.flags}`; pass that", self.index)
        with sole_writer(self.auxiliary), closing(LuceneIndex(self.index, mapped=False)) as lucene:
            replace = self.overwrite or self._is_update(lucene)
            check_replaceable(self.auxiliary, replace, layout.is_auxiliary)
            settings = self._settings() | {"Lucene index": lucene.fingerprint}
            with Workspace(self.auxiliary, settings).opened(self.resume) as workspace:
                draft = workspace.folder / layout.AUXILIARY
                self._write_auxiliary(lucene, draft, workspace, check_analyzer=recorded is None)
                _publish(draft, self.auxiliary, replace, layout.is_auxiliary)

    def _claim(self, held: ExitStack, output: Path, ours: Callable[[Path], bool], sources: Sequence[StrPath]) -> None:
        """Lock `output`, and refuse it now if it could not be written at the end."""
        protect_inputs(output, sources)
        if any(output.resolve().is_relative_to(Path(source).resolve()) for source in sources):
            raise InputError("this lies inside the input, and would be read as part of it; move it", output)
        held.enter_context(sole_writer(output))
        check_replaceable(output, self.overwrite, ours)

    def _write_auxiliary(self, lucene: LuceneIndex, folder: Path, workspace: Workspace, check_analyzer: bool) -> None:
        self._require_memory(len(lucene))
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        counts = Counts(lucene, folder)
        for docid in counts.docids:
            check_docid(docid)
        vocabulary = IndexVocabulary(counts.terms, counts.term_counts, self.analyzer, self.model)
        if self.check_vocabulary:
            if check_analyzer:
                vocabulary.check_analyzer()
            vocabulary.check_language()
        if empty := np.count_nonzero(counts.lengths == 0):
            logger.info("Documents that are empty or all stop words: %d. Their θ is the prior.", empty)
        counts.write_first_positions(Analyzer(self.analyzer))
        save_arrays(folder, {"model_terms": vocabulary.model_terms})
        document_terms = counts.postings.transpose("document_terms")

        num_words = len(self.model.vocabularies[self.analyzer.language])
        with flushing(folder):
            mixtures = MixtureWriter(self._infer, num_words, workspace, self._earlier())
            mixtures.write(document_terms, vocabulary.model_terms, folder)
        # Flushed here, where a break still leaves the work to be resumed.
        with flushing(folder):
            self.model.write(folder / layout.MODEL)
            ties = {
                "lucene": lucene.fingerprint,
                "way_to_lucene": layout.way_to_lucene(self.index, self.auxiliary),
                "model_copy": read_manifest(folder / layout.MODEL, "model")["digest"],
                "members": len(self.model.members),
            }
            seal(folder, layout.KIND, self._settings() | ties)

    def _infer(self, counts: sparse.csr_array) -> list[Mixtures]:
        language = self.analyzer.language
        words = self.model.vocabularies[language].terms
        return self.model.infer(counts, words, language, threads=self.threads, scheduler=self.scheduler)

    def _settings(self) -> dict[str, Any]:
        return {
            "model": self.model.digest,
            "language": self.analyzer.language,
            "analyzer": asdict(self.analyzer),
            "release": __version__,
        }

    def _is_update(self, lucene: LuceneIndex) -> bool:
        """Whether the auxiliary index is this Lucene index's and is stale, so replacing it loses nothing."""
        saved = layout.saved_settings(self.auxiliary)
        return (
            saved.get("model") == self.model.digest
            and saved["way_to_lucene"] == layout.way_to_lucene(self.index, self.auxiliary)
            and saved["lucene"] != lucene.fingerprint
        )

    def _earlier(self) -> Bundle | None:
        """The auxiliary index being replaced, if it is sound and its θ is what this build would infer."""
        saved, settings = layout.saved_settings(self.auxiliary), self._settings()
        if all(saved.get(name) == settings[name] for name in ("model", "language", "release")):
            with suppress(InputError):
                return open_bundle(self.auxiliary, layout.KIND)
        return None

    def _require_memory(self, documents: int) -> None:
        side = self.model.side(self.analyzer.language)
        topic_bytes = max(24 * member.word_topic[side].nnz for member in self.model.members)
        remedy = "free some memory, or split the collection and search the parts together"
        require_memory(_BASE_BYTES + topic_bytes + documents * _BYTES_PER_DOCUMENT, "indexing", remedy)


def _publish(folder: Path, output: Path, overwrite: bool, ours: Callable[[Path], bool]) -> None:
    with atomic_folder(output, overwrite, ours) as draft:
        draft.rmdir()
        shutil.move(folder, draft)
