"""One language's training text, taken from the postings of a Lucene index."""

import numpy as np

from clir_topics.corpus.vocabulary import Vocabulary
from clir_topics.errors import InputError
from clir_topics.lucene import Analyzer, AnalyzerSpec, LuceneIndex, TermEncoder
from clir_topics.resources import require_memory
from clir_topics.storage.guard import StrPath
from clir_topics.tokens import Tokens

_BYTES_PER_POSTING = 40
_SAMPLE_DOCUMENTS = 5000
_COMMON_TERMS = 500


def read_index(path: StrPath, spec: AnalyzerSpec) -> tuple[list[str], AnalyzerSpec, Vocabulary, Tokens]:
    """Ids, analyzer, vocabulary and each document's terms, sorted. `spec` is said to have made the index."""
    index = LuceneIndex(path, mapped=False)
    spec = index.analysis(spec)
    require_memory(_BYTES_PER_POSTING * index.num_postings, "reading this index", "train on part of the text")
    docids, terms, counts = index.counts()
    ends = np.concatenate([[0], np.cumsum(counts.sum(axis=1, dtype=np.int64))])
    tokens = Tokens(np.repeat(counts.indices.astype(np.int32), counts.data), ends)
    totals = counts.sum(axis=0, dtype=np.int64)
    common = np.argsort(-totals, kind="stable")[:_COMMON_TERMS]

    # Stored text shows the words behind the stems, and whether this is the analyzer that made them.
    analyzer, rows = Analyzer(spec), index.documents()[1]
    encoder = TermEncoder(analyzer)
    sample = np.flatnonzero(rows >= 0)[np.argsort(rows[rows >= 0])][:: -(-len(docids) // _SAMPLE_DOCUMENTS)]
    texts = index.texts(sample.tolist())
    encoder.encode([text or "" for text in texts])
    spellings = dict(zip(encoder.terms, encoder.spellings(), strict=True))
    if None not in texts:
        agrees = sum(terms[term] in spellings for term in common) > 0.95 * len(common)
    else:
        agrees = _leaves_alone(analyzer, [terms[term] for term in common], totals[common])
    if not agrees:
        raise InputError(
            f"the index's terms were not made by the {spec.analyzer} analyzer; check the language, "
            "or describe theirs with --analyzer, --stemmer, --keep-stopwords or --pretokenized",
            path,
        )
    return docids, spec, Vocabulary.of(tokens, terms, [spellings.get(term, term) for term in terms]), tokens


def _leaves_alone(analyzer: Analyzer, terms: list[str], counts: np.ndarray) -> bool:
    """A stemmer changes few of its own stems, and many of another's. The English ones change the fewest."""
    again = [[token.term for token in tokens] for tokens in analyzer.tokens_of(terms)]
    changed = np.average([term not in found for term, found in zip(terms, again, strict=True)], weights=counts)
    return bool(changed < (0.2 if analyzer.spec.analyzer == "en" else 0.5))
