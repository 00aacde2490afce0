"""A trained model: vocabularies, topics and lexicons, in memory or in a self-contained folder."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from clir_topics.corpus import AlignedCorpus, Vocabulary
from clir_topics.errors import InputError
from clir_topics.lucene import Analyzer, AnalyzerSpec, TermEncoder
from clir_topics.models.topics import Mixtures, Topics
from clir_topics.storage.atomic import atomic_folder
from clir_topics.storage.bundle import Storable, content_digest, is_bundle, open_bundle, save_arrays, seal
from clir_topics.storage.guard import StrPath
from clir_topics.training.members import lexicon_arrays, member_arrays, read_lexicons, read_members
from clir_topics.training.topic_words import move_columns

KIND = "model"
_LEAST_KNOWN_SHARE = 0.1


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `train` learns.

    `members` are sets of topics, ordered by K, then chain, then sample. `traces[i]` holds (iteration,
    objective per token) of the fit that gave member i. `topic_rows[language]` maps a vocabulary id to its row
    of `word_topic`, or to -1 if the topics leave the word out. `lexicons[source, target]` is
    P(target word | source word) over the two whole vocabularies. `fingerprints` are the training documents'.
    """

    analyzers: dict[str, AnalyzerSpec]
    vocabularies: dict[str, Vocabulary]
    topic_rows: dict[str, np.ndarray]
    members: list[Topics]
    traces: list[np.ndarray]
    lexicons: dict[tuple[str, str], sparse.csr_array]
    fingerprints: dict[str, np.ndarray]
    settings: dict[str, Any]

    @property
    def languages(self) -> list[str]:
        return list(self.analyzers)

    def __repr__(self) -> str:
        sizes = ",".join(str(topics.num_topics) for topics in self.members)
        return f"Model({self.settings['method']}, {'-'.join(self.languages)}, K={sizes})"

    def trained_on(self, corpus: AlignedCorpus, language: str) -> np.ndarray:
        """For each of the corpus's documents, whether training saw one with the same words."""
        return np.isin(corpus.fingerprints(language), self.fingerprints[self.language(language)])

    def language(self, code: str) -> str:
        """`code` as the model spells it. A language that the model lacks is refused."""
        if code.lower() not in self.analyzers:
            known = ", ".join(self.languages)
            raise InputError(f"the model knows {known} but not {code}; use one of those or train another")
        return code.lower()

    def side(self, language: str) -> int:
        """The language's position in each member's `word_topic`."""
        position = self.languages.index(self.language(language))
        return 0 if self.settings["concatenate"] else position

    def known_share(self, frequencies: np.ndarray, terms: Sequence[str], language: str) -> float:
        """The share of a text, given as each term's frequency, that training saw. 0 for an empty one."""
        return frequencies @ (self.vocabularies[self.language(language)].ids(terms) >= 0) / (frequencies.sum() or 1)

    def require_known(self, frequencies: np.ndarray, terms: Sequence[str], language: str) -> None:
        """Refuse text, given as each term's frequency, of which training saw next to nothing."""
        known = self.known_share(frequencies, terms, language)
        if frequencies.any() and known < _LEAST_KNOWN_SHARE:
            raise InputError(
                f"the model knows only {known:.0%} of the words in this {language} text; "
                "check its language and encoding"
            )

    def rows_of(self, terms: Sequence[str], language: str) -> np.ndarray:
        """Each term's row of `word_topic`, or -1."""
        language = self.language(language)
        ids = self.vocabularies[language].ids(terms)
        return np.where(ids < 0, np.int32(-1), self.topic_rows[language][ids])

    def topic_counts(self, counts: sparse.csr_array, terms: Sequence[str], language: str) -> sparse.csr_array:
        """`counts`, whose columns are `terms`, over the topics' own words instead."""
        width = self.members[0].word_topic[self.side(language)].shape[0]
        return move_columns(counts, self.rows_of(terms, language), width)

    def infer(
        self,
        counts: sparse.csr_array,
        terms: Sequence[str],
        language: str,
        *,
        threads: int | None = None,
        scheduler: str | None = None,
    ) -> list[Mixtures]:
        """θ of new documents under each member. The columns of `counts` are `terms`."""
        from clir_topics.models.inference import infer  # numba is slow to import, and searching infers nothing

        known, side = self.topic_counts(counts, terms, language), self.side(language)
        return [infer(topics, known, side, threads=threads, scheduler=scheduler) for topics in self.members]

    def count_terms(self, texts: Sequence[str], language: str) -> tuple[sparse.csr_array, list[str]]:
        """Term frequencies of `texts` as training would have read them, and the term of each column."""
        language = self.language(language)
        encoder = TermEncoder(Analyzer(self.analyzers[language], self.vocabularies[language].__contains__))
        tokens = encoder.encode(texts)
        return tokens.counts(len(encoder.terms)), encoder.terms

    def infer_texts(self, texts: Sequence[str], language: str, *, threads: int | None = None) -> list[Mixtures]:
        """θ of new texts under each member."""
        return self.infer(*self.count_terms(texts, language), language, threads=threads)

    @cached_property
    def digest(self) -> str:
        """Identifies the model's content, whether in memory, saved or copied."""
        return content_digest(self._metadata(), self._arrays())

    def save(self, path: StrPath, overwrite: bool = False) -> None:
        """Write the model's folder, whole or not at all."""
        with atomic_folder(path, overwrite, is_model) as draft:
            self.write(draft)

    def write(self, folder: Path) -> None:
        """Write into an empty or absent folder that is part of a larger output."""
        save_arrays(folder, self._arrays())
        seal(folder, KIND, self._metadata())

    @classmethod
    def load(cls, path: StrPath) -> "Model":
        """Open a saved model, after checking every file. Its arrays are memory-mapped."""
        bundle = open_bundle(path, KIND)
        analyzers = {spec["language"]: AnalyzerSpec(**spec) for spec in bundle.metadata["analyzers"]}
        vocabularies = {
            language: Vocabulary(
                bundle.strings(f"{language}.terms"),
                bundle.strings(f"{language}.spellings"),
                bundle.arrays[f"{language}.counts"],
                bundle.arrays[f"{language}.document_counts"],
            )
            for language in analyzers
        }
        topic_rows = {language: bundle.arrays[f"{language}.topic_rows"] for language in analyzers}
        fingerprints = {language: bundle.arrays[f"{language}.fingerprints"] for language in analyzers}
        settings = bundle.metadata["settings"]
        members, traces = read_members(bundle, settings["method"])
        lexicons = read_lexicons(bundle, list(analyzers))
        return cls(analyzers, vocabularies, topic_rows, members, traces, lexicons, fingerprints, settings)

    def _metadata(self) -> dict[str, Any]:
        return {"analyzers": [asdict(spec) for spec in self.analyzers.values()], "settings": self.settings}

    def _arrays(self) -> dict[str, Storable]:
        arrays = member_arrays(self.members, self.traces) | lexicon_arrays(self.lexicons)
        for language, vocabulary in self.vocabularies.items():
            for field in ("terms", "spellings", "counts", "document_counts"):
                arrays[f"{language}.{field}"] = getattr(vocabulary, field)
            arrays[f"{language}.topic_rows"] = self.topic_rows[language]
            arrays[f"{language}.fingerprints"] = self.fingerprints[language]
        return arrays


def is_model(folder: Path) -> bool:
    """Whether `folder` holds a model and nothing else."""
    return is_bundle(folder, KIND)
