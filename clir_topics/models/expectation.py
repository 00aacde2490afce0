"""The alternating updates that pLSA and variational LDA share.

Both give a token of word w in document d to topic k in proportion to t[d,k]·b[w,k]. For pLSA, t and b are θ
and φ; for variational LDA they are exp E[log θ] and exp E[log φ]. The languages' vocabularies are laid end
to end, so that aligned documents share t while b is normalised within each language.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from clir_topics.models.estimator import Monitor
from clir_topics.models.spectral import starting_mixtures
from clir_topics.resources import map_threads, require_memory, thread_count

# The product of two such weights is still a normal float32; subnormal ones are many times slower.
SMALLEST_WEIGHT = 1e-15
_SMALLEST_STORED_COUNT = 0.01
_BLOCKS_PER_THREAD = 4
_DENSE_COPIES = 8


class Weights(NamedTuple):
    """t or b, and their own term of the objective."""

    values: np.ndarray
    objective: float = 0.0


class ExpectedCounts(NamedTuple):
    """The whole state of a fit: tokens in each topic, by document and by word."""

    documents: np.ndarray
    words: np.ndarray


class MStep(NamedTuple):
    """How a model turns expected counts into weights: the documents', and those of each language's words.

    A regulariser's `pull` turns b into further counts for the next M-step, and its own term of the objective.
    """

    documents: Callable[[np.ndarray], Weights]
    words: Sequence[Callable[[np.ndarray], Weights]]
    pull: Callable[[np.ndarray], Weights] | None = None


class Alternation:
    """A corpus laid out for updating its words and its documents in turn."""

    def __init__(self, counts: Sequence[sparse.csr_array], num_topics: int, threads: int | None) -> None:
        self.by_document = sparse.csr_array(sparse.hstack(counts, format="csr", dtype=np.float32))
        self.by_word = self.by_document.T.tocsr()
        self.languages = [slice(*ends) for ends in pairwise(np.cumsum([0, *(c.shape[1] for c in counts)]))]
        self.tokens = self.by_document.data.sum(dtype=np.float64)
        self.num_topics, self.threads = num_topics, thread_count(threads)
        needed = 4 * _DENSE_COPIES * num_topics * sum(self.by_document.shape)
        require_memory(needed, f"fitting {num_topics} topics by EM", "use fewer topics or --method gibbs")

    def run(
        self, start: Callable[[], ExpectedCounts], m_step: MStep, iterations: int, monitor: Monitor
    ) -> tuple[list[sparse.csr_array], np.ndarray]:
        """Each language's `word_topic`, and the trace. No half of a round can lower the objective."""
        saved = monitor.restore()
        counts = ExpectedCounts(saved["documents"], saved["words"]) if saved else start()
        trace = saved["trace"].tolist() if saved else []
        b = self._word_weights(counts.words, m_step)
        pulled = m_step.pull(b.values) if m_step.pull else None
        for iteration in range(len(trace) + 1, iterations + 1):
            t = m_step.documents(counts.documents)
            words, _ = self._expect(self.by_word, b.values, t.values)
            if pulled:
                words += pulled.values
            b = self._word_weights(words, m_step)
            pulled = m_step.pull(b.values) if m_step.pull else None
            documents, likelihood = self._expect(self.by_document, t.values, b.values)
            counts = ExpectedCounts(documents, words)
            objective = (likelihood + t.objective + b.objective + (pulled.objective if pulled else 0)) / self.tokens
            trace.append([iteration, objective])
            if monitor.step(iteration, objective):
                monitor.save({**counts._asdict(), "trace": np.array(trace)})
        stored = counts.words * (counts.words >= _SMALLEST_STORED_COUNT)
        return [sparse.csr_array(stored[language]) for language in self.languages], np.array(trace)

    def spectral_start(self, seed: int, counts: sparse.csr_array | None = None) -> ExpectedCounts:
        """From the leading directions of the corpus, or of other `counts` of the same documents and words."""
        counts = self.by_document if counts is None else counts
        theta = starting_mixtures(counts, self.num_topics, seed)
        return ExpectedCounts(theta * self.by_document.sum(axis=1)[:, None], counts.T.tocsr() @ theta)

    def _word_weights(self, words: np.ndarray, m_step: MStep) -> Weights:
        sides = map_threads(
            lambda side: m_step.words[side](words[self.languages[side]]), range(len(self.languages)), self.threads
        )
        return Weights(np.concatenate([side.values for side in sides]), sum(side.objective for side in sides))

    def _expect(self, counts: sparse.csr_array, own: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, float]:
        """The E-step for the rows of `counts`. No row reads another's result, so threads change nothing."""
        expected, likelihoods = np.zeros_like(own), np.zeros(len(own))
        shares = np.linspace(0, counts.nnz, _BLOCKS_PER_THREAD * self.threads + 1)
        arrays = (counts.indptr, counts.indices, counts.data, own, other, expected, likelihoods)
        blocks = pairwise(np.searchsorted(counts.indptr, shares))
        map_threads(lambda rows: _expect_rows(*rows, *arrays), blocks, self.threads)
        return expected, likelihoods.sum()


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _expect_rows(
    start: int,
    stop: int,
    offsets: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    own: np.ndarray,
    other: np.ndarray,
    expected: np.ndarray,
    likelihoods: np.ndarray,
) -> None:
    """expected[i,k] = Σ_j n[i,j]·P(k | i,j), where P(k | i,j) ∝ own[i,k]·other[j,k]."""
    num_topics = own.shape[1]
    for row in range(start, stop):
        weights, sums = own[row], expected[row]
        likelihood = 0.0
        for entry in range(offsets[row], offsets[row + 1]):
            partner = other[columns[entry]]
            probability = np.float32(0)
            for topic in range(num_topics):
                probability += weights[topic] * partner[topic]
            ratio = counts[entry] / probability
            for topic in range(num_topics):
                sums[topic] += ratio * partner[topic]
            likelihood += counts[entry] * np.log(probability)
        for topic in range(num_topics):
            sums[topic] *= weights[topic]
        likelihoods[row] = likelihood
