"""Documents that say the same thing in several languages, as term ids."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

import numpy as np
import xxhash
from scipy import sparse

from clir_topics.corpus.indexed import read_index
from clir_topics.corpus.vocabulary import Vocabulary
from clir_topics.errors import InputError
from clir_topics.formats import Document, read_training
from clir_topics.lucene import Analyzer, AnalyzerSpec, TermEncoder, is_lucene_index
from clir_topics.lucene.batches import batches
from clir_topics.progress import progress_bar
from clir_topics.resources import require_memory
from clir_topics.storage.atomic import as_list
from clir_topics.storage.bundle import Storable, content_digest
from clir_topics.storage.guard import StrPath
from clir_topics.tokens import Tokens

Sources = Mapping[str, StrPath | Sequence[StrPath]] | Sequence[tuple[str, StrPath]]

_BATCH_CHARACTERS = 4_000_000
_COUNTING_BYTES_PER_TOKEN = 20


@dataclass(frozen=True, eq=False, repr=False)
class AlignedCorpus:
    """Row d of each language's `tokens` is the document `ids[d]`, or empty where the language lacks it.

    `text_hashes` are equal for a row's equal texts. `parts` holds the number of each row's corpus, from 0.
    """

    ids: list[str]
    analyzers: dict[str, AnalyzerSpec]
    vocabularies: dict[str, Vocabulary]
    tokens: dict[str, Tokens]
    text_hashes: dict[str, np.ndarray] = field(default_factory=dict)
    parts: np.ndarray | None = None

    @classmethod
    def read(
        cls,
        sources: Sources,
        *,
        analyzers: Iterable[AnalyzerSpec] = (),
        line_parallel: bool = False,
        links: StrPath | Sequence[StrPath] | None = None,
        encoding: str | None = None,
    ) -> "AlignedCorpus":
        """Read each language's files. The n-th path of every language forms the n-th corpus.

        Documents are aligned by id, by line if `line_parallel`, or by a file of cross-language `links`.
        A language such as "en,nl" names one file of sentence pairs: TMX, a table or Moses's zip.
        `analyzers` replace the default ones of their languages. A Lucene index serves as the only source
        of a monolingual corpus.
        """
        pairs = source_pairs(sources)
        for language, path in pairs:
            if is_lucene_index(path):
                if len(pairs) > 1:
                    raise InputError("a Lucene index trains a model of its own; give it alone, or give text", path)
                ids, spec, vocabulary, tokens = read_index(path, _specs([language], analyzers)[language])
                return cls(ids, {language: spec}, {language: vocabulary}, {language: tokens})
        documents = read_training(pairs, line_parallel=line_parallel, links=links, encoding=encoding)
        corpus = cls._analyze(documents, analyzers)
        if sum(languages.count(",") + 1 for languages, _ in pairs) == len(documents):  # no language is repeated
            return corpus
        return replace(corpus, parts=np.array([int(docid.partition(":")[0]) - 1 for docid in corpus.ids]))

    @classmethod
    def from_texts(
        cls, texts: Mapping[str, Mapping[str, str]], *, analyzers: Iterable[AnalyzerSpec] = ()
    ) -> "AlignedCorpus":
        """From `{language: {id: text}}`."""
        documents = {language: map(Document, side, side.values()) for language, side in texts.items()}
        return cls._analyze(documents, analyzers)

    @property
    def languages(self) -> list[str]:
        return list(self.tokens)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"AlignedCorpus({len(self):,} documents in {', '.join(self.languages)})"

    def counts(self, language: str) -> sparse.csr_array:
        """Term frequencies, documents by the language's whole vocabulary."""
        return self.tokens[language].counts(len(self.vocabularies[language]))

    def fingerprints(self, language: str) -> np.ndarray:
        """A uint64 for each document, equal in any corpus for the same terms in any order; 0 if empty."""
        hashes = [xxhash.xxh3_64_intdigest(term.encode()) for term in self.vocabularies[language].terms]
        return self.counts(language).astype(np.uint64) @ np.array(hashes, np.uint64)

    @cached_property
    def digest(self) -> str:
        """Equal for two corpora exactly when they would train the same model."""
        parts: dict[str, Storable] = {}
        for language, tokens in self.tokens.items():
            vocabulary = self.vocabularies[language]
            values = (tokens.ids, tokens.offsets, vocabulary.terms, vocabulary.spellings)
            parts |= {f"{language}.{number}": value for number, value in enumerate(values)}
        return content_digest([asdict(spec) for spec in self.analyzers.values()], parts)

    @classmethod
    def _analyze(
        cls, documents: Mapping[str, Iterable[Document]], analyzers: Iterable[AnalyzerSpec]
    ) -> "AlignedCorpus":
        specs = _specs(documents, analyzers)
        rows: dict[str, int] = {}
        vocabularies, texts, hashes = {}, {}, {}
        for side, (language, spec) in zip(documents.values(), specs.items(), strict=True):
            encoder = TermEncoder(Analyzer(spec))
            parts, own_rows, own_hashes, size = [], [], [], 0
            with progress_bar(f"Reading {language}", "documents") as bar:
                for batch in batches(side, lambda document: len(document.text), _BATCH_CHARACTERS):
                    batch_texts = [document.text for document in batch]
                    parts.append(encoder.encode(batch_texts))
                    own_hashes.append(np.fromiter(map(hash, batch_texts), np.int64))
                    own_rows += [rows.setdefault(document.id, len(rows)) for document in batch]
                    size += len(parts[-1].ids)
                    require_memory(_COUNTING_BYTES_PER_TOKEN * size, "this corpus", "train on a part of it")
                    bar.update(len(batch))
            tokens = Tokens.concatenate(parts)
            if not len(tokens.ids):
                raise InputError(f"the {language} corpus holds no words; check its path and language")
            vocabularies[language] = Vocabulary.of(tokens, encoder.terms, encoder.spellings())
            texts[language] = tokens, np.array(own_rows)
            hashes[language] = np.concatenate(own_hashes)
        placed = {language: _place(*side, len(rows)) for language, side in texts.items()}
        for language, (_, own) in texts.items():
            hashes[language], unplaced = np.zeros(len(rows), np.int64), hashes[language]
            hashes[language][own] = unplaced
        return cls(list(rows), specs, vocabularies, placed, hashes)


def source_pairs(sources: Sources) -> list[tuple[str, StrPath]]:
    """Either form of `Sources` as (language, path) pairs."""
    return [
        (language.lower(), path)
        for language, paths in (sources.items() if isinstance(sources, Mapping) else sources)
        for path in as_list(paths)
    ]


def _specs(languages: Iterable[str], analyzers: Iterable[AnalyzerSpec]) -> dict[str, AnalyzerSpec]:
    chosen = {spec.language: spec for spec in analyzers}
    specs = {code: chosen.get(code) or AnalyzerSpec(code) for code in map(str.lower, languages)}
    if not specs:
        raise InputError("the corpus has no language; give at least one")
    return specs


def _place(tokens: Tokens, rows: np.ndarray, num_rows: int) -> Tokens:
    """`tokens` with text i moved to row `rows[i]`, and the other rows empty."""
    lengths = np.zeros(num_rows + 1, np.int64)
    lengths[rows + 1] = tokens.lengths
    in_order = (np.diff(rows) > 0).all()
    ids = tokens.ids if in_order else np.concatenate([tokens[text] for text in np.argsort(rows)])
    return Tokens(ids, np.cumsum(lengths))
