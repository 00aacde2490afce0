"""The two routes to an index. Both read their counts from Lucene, so both give the same auxiliary index."""

import logging
import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from clir_topics.errors import InputError
from clir_topics.formats import read_documents
from clir_topics.index import layout
from clir_topics.index.collection import check_docid, index_collection, input_sizes
from clir_topics.index.counts import Counts
from clir_topics.index.mixtures import MixtureWriter
from clir_topics.index.vocabulary import IndexVocabulary
from clir_topics.index.workspace import Workspace
from clir_topics.lucene import Analyzer, AnalyzerSpec, LuceneIndex
from clir_topics.resources import require_memory
from clir_topics.storage.atomic import StrPath, atomic_folder, check_replaceable, protect_inputs, sole_writer
from clir_topics.storage.bundle import Bundle, open_bundle, read_manifest, save_arrays, seal
from clir_topics.training import Model
from clir_topics.version import __version__

_BYTES_PER_DOCUMENT = 1000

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
            raise InputError(
                "with --input, --topic-index must lie outside --index; choose another", auxiliary
            )
        outputs = {self.index: layout.is_own_index} | (
            {} if inside else {self.auxiliary: layout.is_auxiliary}
        )
        with ExitStack() as stack:
            for output, ours in outputs.items():
                protect_inputs(output, sources)
                if any(output.resolve().is_relative_to(Path(source).resolve()) for source in sources):
                    raise InputError(
                        "this lies inside the input, and would be read as part of it; move it", output
                    )
                stack.enter_context(sole_writer(output))
                check_replaceable(output, self.overwrite, ours)
            if layout.is_own_index(index):  # keeps out a command that would add θ to the old index
                stack.enter_context(sole_writer(index / layout.AUXILIARY))
            self._require_memory(0)
            settings = self._settings() | {"input": input_sizes(sources), "encoding": encoding}
            workspace = stack.enter_context(Workspace(index, settings).opened(self.resume))

            built, parts = workspace.folder / "lucene", workspace.folder / "auxiliary"
            documents = read_documents(sources, language=self.analyzer.language, encoding=encoding)
            index_collection(documents, built, Analyzer(self.analyzer), workspace, self.threads)
            shutil.rmtree(built / layout.AUXILIARY, ignore_errors=True)
            with closing(LuceneIndex(built, mapped=False)) as lucene:
                self._write_auxiliary(lucene, parts, workspace, check_analyzer=False)
                layout.write_receipt(lucene, self.analyzer)
            if inside:
                parts.rename(built / layout.AUXILIARY)
            for folder, (output, ours) in zip((built, parts), outputs.items(), strict=False):
                _publish(folder, output, self.overwrite, ours)

    def from_lucene(self) -> None:
        """Add an auxiliary index to a Lucene index, or bring the one that it has up to date."""
        with closing(LuceneIndex(self.index, mapped=False)) as lucene, ExitStack() as stack:
            if self.auxiliary.parent.exists() and not os.access(self.auxiliary.parent, os.W_OK):
                raise InputError("this folder is read-only; pass --topic-index DIR", self.auxiliary.parent)
            stack.enter_context(sole_writer(self.auxiliary))
            replace = self.overwrite or self._is_update(lucene)
            check_replaceable(self.auxiliary, replace, layout.is_auxiliary)
            settings = self._settings() | {"Lucene index": lucene.fingerprint}
            workspace = stack.enter_context(Workspace(self.auxiliary, settings).opened(self.resume))
            parts = workspace.folder / "auxiliary"
            unrecorded = layout.recorded_analyzer(self.index) != self.analyzer
            self._write_auxiliary(lucene, parts, workspace, check_analyzer=unrecorded)
            _publish(parts, self.auxiliary, replace, layout.is_auxiliary)

    def _write_auxiliary(
        self, lucene: LuceneIndex, folder: Path, workspace: Workspace, check_analyzer: bool
    ) -> None:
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
            logger.info("Documents that are empty or all stop words: %d. They keep the prior as θ.", empty)
        counts.write_first_positions(Analyzer(self.analyzer))
        save_arrays(folder, {"model_terms": vocabulary.model_terms})

        language = self.analyzer.language
        words = self.model.vocabularies[language].terms
        infer = partial(
            self.model.infer, terms=words, language=language, threads=self.threads, scheduler=self.scheduler
        )
        mixtures = MixtureWriter(infer, len(words), workspace, self._earlier())
        mixtures.write(counts.postings.transpose("document_terms"), vocabulary.model_terms, folder)

        self.model.write(folder / layout.MODEL)
        model_copy = read_manifest(folder / layout.MODEL, "model")["digest"]
        ties = {"lucene": lucene.fingerprint, "model_copy": model_copy, "members": len(self.model.members)}
        seal(folder, layout.KIND, self._settings() | ties)

    def _settings(self) -> dict[str, Any]:
        return {
            "model": self.model.digest,
            "language": self.analyzer.language,
            "analyzer": asdict(self.analyzer),
            "release": __version__,
        }

    def _is_update(self, lucene: LuceneIndex) -> bool:
        """Whether only Lucene has changed since the auxiliary index was written, so replacing it loses nothing."""
        if not layout.is_auxiliary(self.auxiliary):
            return False
        saved = read_manifest(self.auxiliary, layout.KIND)["metadata"]
        return saved["model"] == self.model.digest and saved["lucene"] != lucene.fingerprint

    def _earlier(self) -> Bundle | None:
        """The auxiliary index being replaced, if it is sound and its θ is what this build would infer."""
        with suppress(InputError):
            saved = read_manifest(self.auxiliary, layout.KIND)["metadata"]
            if all(saved[name] == self._settings()[name] for name in ("model", "language", "release")):
                return open_bundle(self.auxiliary, layout.KIND)
        return None

    def _require_memory(self, documents: int) -> None:
        topics = sum(
            16 * member.word_topic[self.model.side(self.analyzer.language)].nnz
            for member in self.model.members
        )
        require_memory(
            400 * 2**20 + topics + documents * _BYTES_PER_DOCUMENT,
            "indexing",
            "free some memory, or split the collection and search the parts together",
        )


def known_analyzer(index: Path, auxiliary: Path) -> AnalyzerSpec | None:
    """The analyzer that an existing Lucene index was built with here, or was last said to have."""
    with suppress(InputError):
        return layout.recorded_analyzer(index) or AnalyzerSpec(
            **read_manifest(auxiliary, layout.KIND)["metadata"]["analyzer"]
        )
    return None


def _publish(folder: Path, output: Path, overwrite: bool, ours: Any) -> None:
    with atomic_folder(output, overwrite, ours) as draft:
        draft.rmdir()
        folder.rename(draft)
