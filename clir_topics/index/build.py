"""The two routes to an index. Both read their counts from Lucene, so both give the same auxiliary index."""

import logging
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from clir_topics.errors import InputError
from clir_topics.formats import read_documents
from clir_topics.index import layout
from clir_topics.index.analyzer_check import Witness, stored_words
from clir_topics.index.collection import check_docid, index_collection, input_sizes
from clir_topics.index.collection_topics import write_collection_topics
from clir_topics.index.mixtures import Known, MixtureWriter, read_mixtures
from clir_topics.index.overlap import flushing
from clir_topics.index.term_index import TermIndex
from clir_topics.index.term_writer import TermWriter
from clir_topics.index.topic_layer import TopicLayer
from clir_topics.index.vocabulary import IndexVocabulary
from clir_topics.index.workspace import Workspace
from clir_topics.lucene import Analyzer, AnalyzerSpec, LuceneIndex, is_lucene_index
from clir_topics.resources import require_memory
from clir_topics.storage.atomic import atomic_folder, sole_writer
from clir_topics.storage.bundle import is_current, map_arrays, open_bundle, read_manifest, save_arrays, seal
from clir_topics.storage.guard import StrPath, check_replaceable, protect_inputs
from clir_topics.training import Model
from clir_topics.version import __version__

# Buffers, and then ids and terms. The tokens and θ stay on disk.
_BASE_BYTES = 400 * 2**20
_BYTES_PER_DOCUMENT = 600

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Build:
    """One run of `index`. `auxiliary` is where the auxiliary index goes, inside `index` or not."""

    index: Path
    auxiliary: Path
    model: Model | None
    collection_topics: bool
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
        with sole_writer(self.auxiliary), closing(LuceneIndex(self.index, mapped=False)) as lucene:
            recorded, build = (
                layout.recorded_analyzer(self.index),
                replace(self, analyzer=lucene.analysis(self.analyzer)),
            )
            if recorded not in (None, self.analyzer, build.analyzer):
                raise InputError(f"this index was built with the analyzer `{recorded.flags}`; pass that", self.index)
            overwrite = self.overwrite or self._is_update(lucene)
            check_replaceable(self.auxiliary, overwrite, layout.is_auxiliary)
            settings = build._settings() | {"Lucene index": lucene.fingerprint}
            with Workspace(self.auxiliary, settings).opened(self.resume) as workspace:
                draft = workspace.folder / layout.AUXILIARY
                build._write_auxiliary(lucene, draft, workspace, check_analyzer=recorded is None)
                _publish(draft, self.auxiliary, overwrite, layout.is_auxiliary)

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
        terms = TermWriter(lucene, folder)
        for docid in terms.docids:
            check_docid(docid)
        model_terms = self._check_terms(terms, lucene, check_analyzer)
        if empty := np.count_nonzero(terms.lengths == 0):
            logger.info("Documents that are empty or all stop words: %d.", empty)
        terms.write(self.analyzer)
        ties = {"lucene": lucene.fingerprint, "way_to_lucene": layout.way_to_lucene(self.index, self.auxiliary)}
        if self.model:
            with flushing(folder):
                self._write_model(self.model, model_terms, folder, workspace)
            ties["model_copy"] = read_manifest(folder / layout.MODEL, "model")["digest"]
        if self.collection_topics:
            index = TermIndex(map_arrays(folder), self.analyzer)
            write_collection_topics(index, folder, workspace, self.threads, self.scheduler)
        # Flushed here, where a break still leaves the work to be resumed.
        with flushing(folder):
            seal(folder, layout.KIND, self._settings() | ties)

    def _check_terms(self, terms: TermWriter, lucene: LuceneIndex, check_analyzer: bool) -> np.ndarray:
        """Refuse terms of another analyzer or language than was said, and give their ids in the model."""
        if self.model is None:
            if self.check_vocabulary and check_analyzer:
                Witness(terms.terms, terms.term_counts, stored_words(lucene)).check(self.analyzer)
            return np.empty(0, np.int32)
        vocabulary = IndexVocabulary(terms.terms, terms.term_counts, self.analyzer, self.model)
        if self.check_vocabulary:
            if check_analyzer:
                vocabulary.check_analyzer()
            vocabulary.check_language()
        return vocabulary.model_terms

    def _write_model(self, model: Model, model_terms: np.ndarray, folder: Path, workspace: Workspace) -> None:
        language = self.analyzer.language
        words = model.vocabularies[language].terms
        infer = partial(model.infer, terms=words, language=language, threads=self.threads, scheduler=self.scheduler)
        if model.members:
            writer = MixtureWriter(infer, len(words), workspace, self._earlier(model))
            writer.write(TermIndex(map_arrays(folder), self.analyzer), model_terms, folder, layout.THETA)
        save_arrays(folder, {"model_terms": model_terms})
        model.write(folder / layout.MODEL)

    def _settings(self) -> dict[str, Any]:
        return {
            "model": self.model.digest if self.model else None,
            "collection_topics": self.collection_topics,
            "language": self.analyzer.language,
            "analyzer": asdict(self.analyzer),
            "release": __version__,
        }

    def _is_update(self, lucene: LuceneIndex) -> bool:
        """Whether the auxiliary index is this Lucene index's, and is stale, old or gains a model or topics.

        Replacing it then loses nothing.
        """
        saved, model = layout.saved_settings(self.auxiliary), self._settings()["model"]
        if saved.get("way_to_lucene") != layout.way_to_lucene(self.index, self.auxiliary):
            return False
        had_topics = saved.get("collection_topics", False)
        if had_topics != self.collection_topics:
            return not had_topics and saved["model"] in (None, model)
        if saved["model"] != model:
            return saved["model"] is None
        return saved["lucene"] != lucene.fingerprint or not is_current(self.auxiliary, layout.KIND)

    def _earlier(self, model: Model) -> Known | None:
        """θ in the auxiliary index being replaced, if that is sound and of the same model."""
        saved, settings = layout.saved_settings(self.auxiliary), self._settings()
        if all(saved.get(name) == settings[name] for name in ("model", "language", "release")):
            with suppress(InputError):
                old = open_bundle(self.auxiliary, layout.KIND)
                if old.version == 1:
                    return Known(old.arrays["keys"], read_mixtures(old))
                layer = TopicLayer(old.arrays, layout.THETA, model.members)
                return Known(old.arrays[f"{layout.THETA}.keys"], layer.mixtures)
        return None

    def _require_memory(self, documents: int) -> None:
        needed = _BASE_BYTES + documents * _BYTES_PER_DOCUMENT
        if self.model:
            side = self.model.side(self.analyzer.language)
            needed += max((24 * member.word_topic[side].nnz for member in self.model.members), default=0)
        require_memory(needed, "indexing", "free some memory, or split the collection and search the parts together")


def _publish(folder: Path, output: Path, overwrite: bool, ours: Callable[[Path], bool]) -> None:
    with atomic_folder(output, overwrite, ours) as draft:
        draft.rmdir()
        shutil.move(folder, draft)
