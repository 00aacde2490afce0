"""A Lucene index together with θ, exact counts and a copy of the model: all that a search needs."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.index import layout
from clir_topics.index.mixtures import read_mixtures
from clir_topics.lucene import AnalyzerSpec, LuceneIndex, is_lucene_index
from clir_topics.models.topics import Mixtures
from clir_topics.resources import thread_count
from clir_topics.storage.atomic import StrPath, as_list, protect_inputs
from clir_topics.storage.bundle import MANIFEST, Bundle, open_bundle, read_manifest
from clir_topics.training import Model


@dataclass(frozen=True, eq=False, repr=False)
class TopicIndex:
    """An open index. Its arrays are memory-mapped, and it stays whole if its folder is rebuilt meanwhile.

    Documents are numbered by ascending id and terms in sorted order, whatever their order in Lucene.
    """

    path: Path
    lucene: LuceneIndex
    model: Model
    _bundle: Bundle

    @classmethod
    def build(
        cls,
        index: StrPath,
        model: Model | StrPath,
        language: str,
        input: StrPath | Sequence[StrPath] | None = None,
        *,
        topic_index: StrPath | None = None,
        analyzer: AnalyzerSpec | None = None,
        encoding: str | None = None,
        overwrite: bool = False,
        resume: bool = False,
        check_vocabulary: bool = True,
        threads: int | None = None,
        scheduler: str | None = None,
    ) -> "TopicIndex":
        """Index the collection at `input`. Without one, add θ to the Lucene index at `index`, or update it.

        `analyzer` is by default the model's for `language`, or the one already recorded for this index.
        """
        from clir_topics.index.build import Build  # imports numba, which opening does not need

        index, auxiliary = Path(index), layout.auxiliary_path(index, topic_index)
        protect_inputs(auxiliary, [index])
        if not isinstance(model, Model):
            if Path(model).resolve() != (auxiliary / layout.MODEL).resolve():  # that one is copied across
                for output in [auxiliary, index] if input else [auxiliary]:
                    protect_inputs(output, [model])
            model = Model.load(model)
        if analyzer is None:
            analyzer = _default_analyzer(model, language, None if input else layout.known_analyzer(index, auxiliary))
        if analyzer.language != model.language(language):
            raise InputError(f"the analyzer is for {analyzer.language}, not {language}; give one that is")
        threads = thread_count(threads)
        build = Build(index, auxiliary, model, analyzer, overwrite, resume, check_vocabulary, threads, scheduler)
        if input:
            build.from_collection(as_list(input), encoding)
        else:
            build.from_lucene()
        return cls.open(index, topic_index)

    @classmethod
    def open(cls, index: StrPath, topic_index: StrPath | None = None) -> "TopicIndex":
        """Open an index, refusing one that is damaged, or was changed after θ was written."""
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
            command = f"clir-topics index --model MODEL --language LANG {shlex.join(places)}"
            raise InputError(f"this index has no θ yet; add it with `{command}`", index)
        bundle, lucene = open_bundle(auxiliary, layout.KIND), LuceneIndex(index)
        saved, model = bundle.metadata, auxiliary / layout.MODEL
        if lucene.fingerprint != saved["lucene"]:
            flags = shlex.join(["--model", str(model), "--language", saved["language"], *places])
            cause = "this index has changed since θ was written;"
            if saved["way_to_lucene"] != layout.way_to_lucene(index, auxiliary):
                cause = "θ was written for another index, or this one has changed; check --topic-index, or"
                flags += " --overwrite"
            raise InputError(f"{cause} run `clir-topics index {flags}`", index)
        if read_manifest(model, "model")["digest"] != saved["model_copy"]:
            raise InputError("θ was inferred with another model; run `index` again with --overwrite", model)
        return cls(index, lucene, Model.load(model), bundle)

    def __len__(self) -> int:
        return len(self.lengths)

    def __repr__(self) -> str:
        return f"TopicIndex({len(self):,} documents in {self.language}, {self.model})"

    @property
    def language(self) -> str:
        return self.analyzer.language

    @cached_property
    def analyzer(self) -> AnalyzerSpec:
        return AnalyzerSpec(**self._bundle.metadata["analyzer"])

    @property
    def fingerprint(self) -> str:
        """Changes whenever the Lucene commit, the model or any array does."""
        return self._bundle.digest

    @property
    def model_digest(self) -> str:
        """`model.digest`, without reading the model."""
        return self._bundle.metadata["model"]

    @cached_property
    def docids(self) -> list[str]:
        return self._bundle.strings("docids")

    @cached_property
    def terms(self) -> list[str]:
        return self._bundle.strings("terms")

    @property
    def model_terms(self) -> np.ndarray:
        """Each term's id in the model's vocabulary, or -1. Several may share one if the analyzers differ."""
        return self._bundle.arrays["model_terms"]

    @property
    def lengths(self) -> np.ndarray:
        return self._bundle.arrays["lengths"]

    @property
    def term_counts(self) -> np.ndarray:
        return self._bundle.arrays["term_counts"]

    @cached_property
    def postings(self) -> sparse.csr_array:
        """Frequencies as uint16, terms by documents."""
        return self._bundle.matrix("postings")

    @cached_property
    def document_terms(self) -> sparse.csr_array:
        return self._bundle.matrix("document_terms")

    @property
    def first_positions(self) -> np.ndarray | None:
        """For each entry of `postings`, the number of terms before its first occurrence; 255 from 64 on.

        None if the Lucene index had neither positions nor its text.
        """
        return self._bundle.arrays.get("first_positions")

    @cached_property
    def mixtures(self) -> list[Mixtures]:
        """θ under each of the model's members."""
        return read_mixtures(self._bundle)

    @cached_property
    def topic_postings(self) -> list[sparse.csr_array]:
        """The weights of `mixtures`, topics by documents."""
        return [self._bundle.matrix(f"theta_by_topic.{member}") for member in range(len(self.model.members))]

    def text(self, docid: str) -> str | None:
        """The document's text, if the index stores it."""
        return self.lucene.text(docid)


def _default_analyzer(model: Model, language: str, known: AnalyzerSpec | None) -> AnalyzerSpec:
    if language.lower() not in model.languages:
        AnalyzerSpec(language)  # a code that nobody knows is refused with the list of known ones
    language = model.language(language)
    return known if known and known.language == language else model.analyzers[language]


def _identity(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns
