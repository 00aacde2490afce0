"""A Lucene index with its auxiliary index: a term index and, if it has a model, the model's copy and θ."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from clir_topics.errors import InputError
from clir_topics.index import layout
from clir_topics.index.collection_topics import CollectionLayer
from clir_topics.index.term_index import TermIndex
from clir_topics.index.topic_layer import TopicLayer
from clir_topics.lucene import AnalyzerSpec, LuceneIndex, is_lucene_index
from clir_topics.models.topics import Mixtures
from clir_topics.resources import thread_count
from clir_topics.storage.atomic import as_list
from clir_topics.storage.bundle import MANIFEST, Bundle, open_bundle, read_manifest
from clir_topics.storage.guard import StrPath, protect_inputs
from clir_topics.training import Model


class TopicIndex(TermIndex):
    """An open index. Its arrays are memory-mapped, and it stays whole if its folder is rebuilt meanwhile.

    `fingerprint` changes whenever the Lucene commit, the model or any array does. `model_terms` gives each term's id
    in the model's vocabulary, or -1; several may share one if the analyzers differ.
    """

    def __init__(self, path: Path, lucene: LuceneIndex, model: Model | None, bundle: Bundle) -> None:
        super().__init__(bundle.arrays, AnalyzerSpec(**bundle.metadata["analyzer"]))
        self.path, self.auxiliary, self.lucene, self.model = path, bundle.path, lucene, model
        self.fingerprint: str = bundle.digest
        self.model_digest: str | None = bundle.metadata["model"]
        self.model_terms = bundle.arrays.get("model_terms", np.empty(0, np.int32))
        self.theta = TopicLayer(bundle.arrays, layout.THETA, model.members) if model and model.members else None
        self.own_topics = CollectionLayer(bundle) if bundle.metadata.get("collection_topics") else None

    @classmethod
    def build(
        cls,
        index: StrPath,
        model: Model | StrPath | None = None,
        language: str | None = None,
        input: StrPath | Sequence[StrPath] | None = None,
        *,
        topic_index: StrPath | None = None,
        analyzer: AnalyzerSpec | None = None,
        encoding: str | None = None,
        collection_topics: bool | None = None,
        overwrite: bool = False,
        resume: bool = False,
        check_vocabulary: bool = True,
        threads: int | None = None,
        scheduler: str | None = None,
    ) -> "TopicIndex":
        """Index the collection at `input`. Without one, take over the Lucene index at `index`, or update it.

        `collection_topics` also fits topics to the documents themselves. An update keeps those, and the model.
        `analyzer` is by default the one already recorded for this index,
        else the model's for `language`, else the language's own.
        """
        from clir_topics.index.build import Build  # imports the estimators, which opening does not need

        if language is None:
            raise InputError("give the documents' language, such as language='nl'")
        index, auxiliary = Path(index), layout.auxiliary_path(index, topic_index)
        protect_inputs(auxiliary, [index])
        if model is None and not input and layout.saved_settings(auxiliary).get("model"):
            model = auxiliary / layout.MODEL
        if not isinstance(model, Model | None):
            if Path(model).resolve() != (auxiliary / layout.MODEL).resolve():  # that one is copied across
                for output in [auxiliary, index] if input else [auxiliary]:
                    protect_inputs(output, [model])
            model = Model.load(model)
        if scheduler and model is None and not collection_topics:
            raise InputError("--scheduler infers θ, and there is no model; give --model, or leave it out")
        if analyzer is None:
            analyzer = _default_analyzer(model, language, None if input else layout.known_analyzer(index, auxiliary))
        if analyzer.language != (model.language(language) if model else language.lower()):
            raise InputError(f"the analyzer is for {analyzer.language}, not {language}; give one that is")
        threads = thread_count(threads)
        if collection_topics is None:
            collection_topics = not input and bool(layout.saved_settings(auxiliary).get("collection_topics"))
        options = overwrite, resume, check_vocabulary, threads, scheduler
        build = Build(index, auxiliary, model, collection_topics, analyzer, *options)
        if input:
            build.from_collection(as_list(input), encoding)
        else:
            build.from_lucene()
        return cls.open(index, topic_index)

    @classmethod
    def open(cls, index: StrPath, topic_index: StrPath | None = None) -> "TopicIndex":
        """Open an index, refusing one that is damaged, or was changed after `index` read it."""
        manifest = layout.auxiliary_path(index, topic_index) / MANIFEST
        while True:  # until no rebuild lands between the first file and the last
            before = _identity(manifest)
            try:
                opened = cls._open(Path(index), topic_index)
            except (ValueError, OSError):
                if _identity(manifest) == before:
                    raise
            else:
                if _identity(manifest) == before:
                    return opened

    @classmethod
    def _open(cls, index: Path, topic_index: StrPath | None) -> "TopicIndex":
        auxiliary = layout.auxiliary_path(index, topic_index)
        places = ["--index", str(index), *(["--topic-index", str(topic_index)] if topic_index else [])]
        if not is_lucene_index(index):
            raise InputError("there is no index here; check the path, or build one with `clir-topics index`", index)
        if not auxiliary.exists():
            command = f"clir-topics index --language LANG {shlex.join(places)}"
            raise InputError(f"this Lucene index has not been taken over yet; run `{command}`", index)
        bundle, lucene = open_bundle(auxiliary, layout.KIND), LuceneIndex(index)
        saved, model = bundle.metadata, auxiliary / layout.MODEL
        command = f"clir-topics index {shlex.join(['--language', saved['language'], *places])}"
        if lucene.fingerprint != saved["lucene"]:
            cause = "this index has changed since `index` read it;"
            if saved["way_to_lucene"] != layout.way_to_lucene(index, auxiliary):
                cause = "the auxiliary index was written for another index, or this one has changed;"
                cause, command = f"{cause} check --topic-index, or", f"{command} --overwrite"
            raise InputError(f"{cause} run `{command}`", index)
        if saved["model"] and read_manifest(model, "model")["digest"] != saved["model_copy"]:
            raise InputError("θ was inferred with another model; run `index` again with --model and --overwrite", model)
        if bundle.version == 1:
            from clir_topics.index.format_1 import upgraded

            bundle = upgraded(bundle, lucene, command)
        return cls(index, lucene, Model.load(model) if saved["model"] else None, bundle)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.path.resolve(), self.auxiliary.resolve(), self.fingerprint)

    def __repr__(self) -> str:
        return f"TopicIndex({len(self):,} documents in {self.language}, {self.model or 'no model'})"

    @property
    def mixtures(self) -> list[Mixtures]:
        """θ under each of the model's members."""
        return self.require_topics("this").mixtures

    def require_topics(self, job: str) -> TopicLayer:
        if self.theta is None:
            command = (
                f"clir-topics index --model MODEL --language {self.language} --index {shlex.quote(str(self.path))}"
            )
            raise InputError(
                f"{job} needs topics from a model, and this index has none; add one with `{command}`", self.path
            )
        return self.theta

    def text(self, docid: str) -> str | None:
        """The document's text, if the index stores it."""
        return self.lucene.text(docid)


def _reopen(index: Path, auxiliary: Path, fingerprint: str) -> TopicIndex:
    opened = TopicIndex.open(index, auxiliary)
    if opened.fingerprint != fingerprint:
        raise InputError("this index has been rebuilt since it was pickled; open it again", index)
    return opened


def _default_analyzer(model: Model | None, language: str, known: AnalyzerSpec | None) -> AnalyzerSpec:
    language = language.lower()
    if known and known.language == language:
        return known
    # A code that nobody knows is refused with the list of known ones.
    return model.analyzers[language] if model and language in model.languages else AnalyzerSpec(language)


def _identity(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns
