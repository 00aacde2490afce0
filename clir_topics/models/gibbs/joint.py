"""JointLDA (Jagarlamudi and Daumé, 2010): each topic is a distribution over dictionary entries.

A token has a topic z and an entry c that holds its word. The languages take turns. In its turn, a language's entries
are summed out, since a word's entries together are again Dirichlet:

    P(z = k) ∝ (n[d, k] + α[k]) · Σ_{c holds w} (v[c, k] + β·prior[c]) / (v[k] + β·Σ prior)

That is LDA's own update, for a word that borrows the other language's tokens of its entries. When the turn ends, the
language's entries are drawn given its topics, and are held fixed while the other language is sampled.
"""

from collections.abc import Mapping

import numpy as np
from numba import njit
from scipy import sparse
from scipy.special import gammaln

from clir_topics.models.entries import DictionaryEstimator, Entries
from clir_topics.models.gibbs.bilda import BiLDA
from clir_topics.models.gibbs.blocks import Blocks
from clir_topics.models.gibbs.chain import Chain, Runner
from clir_topics.models.gibbs.evidence import Evidence
from clir_topics.models.gibbs.rows import Rows
from clir_topics.models.state import pack, unpack
from clir_topics.models.topics import Topics

# In the stored topics the dictionary's weights count as so many tokens. At β, as in sampling, one stray token of the
# other language would decide a word's translation.
DICTIONARY_TOKENS = 100


class JointChain(Chain):
    """`language` is the one whose turn it is, and `held` the other one's tokens, as entries by topics."""

    method = "jointlda"

    def __init__(self, blocks: Blocks, alpha: np.ndarray, beta: np.ndarray, seed: int, entries: Entries) -> None:
        super().__init__(blocks, alpha, beta, seed)
        self.entries, self.language = entries, 0
        self.held = sparse.csr_array((len(entries), len(alpha)), dtype=np.int32)
        self._begin_turn(self.held)

    def advance(self, iteration: int, stride: int, run: Runner) -> None:
        """One pass over each language. The language that ends a sweep begins the next, which saves a change.

        A `stride` above 1 marks the start, when both passes are over the first language.
        """
        for half in (0, 1):
            if half and stride == 1:
                self._change_turn(iteration)
            own = range(self.language, self.language + 1)
            run(self.schedule(2 * iteration + half, 1, own, np.full(2, self.entries.priors.sum())))

    def entry_topic(self, seed: int = 0) -> sparse.csr_array:
        """A draw of all tokens' entries, counted by topic. It does not move the chain."""
        return self.held + self._draw(self._own(), seed)

    def topics(self) -> Topics:
        """Each language's tokens are shared out among their entries, and not drawn."""
        own, waiting = self._own(), 1 - self.language
        expected = self._expected(self.language, own, self.held)
        expected += self._expected(waiting, self.entries.of_words[waiting] @ self.held, self._draw(own, 0))
        return self.entries.topics(self.method, expected, self.alpha, self.beta[0])

    def state(self) -> dict[str, np.ndarray]:
        return super().state() | pack("held", self.held) | {"language": np.array(self.language)}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        super().restore(state)
        self.held, self.language = unpack("held", state), int(state["language"])

    def _change_turn(self, iteration: int) -> None:
        waiting, self.held = self.held, self._draw(self._own(), iteration)
        self.language = 1 - self.language
        self._begin_turn(self.held + waiting)

    def _begin_turn(self, entry_topic: sparse.csr_array) -> None:
        """Give each of the language's words a row with all the tokens of its entries."""
        words, sizes = self.entries.of_words[self.language], self.entries.sizes
        before = self.language * sizes[0]
        self.totals = np.tile(entry_topic.sum(axis=0, dtype=np.int64), (2, 1))
        self.rows = []
        for group in self.blocks.groups:
            frequencies = self.blocks.frequencies[group]
            places = np.flatnonzero((frequencies > 0) & ((group >= sizes[0]) == self.language))
            own = words[group[places] - before]
            self.rows.append(
                Rows.of(len(group), places, frequencies[places], own @ entry_topic, own @ self.entries.priors)
            )

    def _own(self) -> sparse.csr_array:
        """The tokens of the language whose turn it is, as words by topics."""
        rows = self.word_topic()[self.language]
        has_row = sparse.diags_array(np.diff(rows.indptr) > 0, dtype=np.int32)
        return rows - has_row @ self.entries.of_words[self.language] @ self.held

    def _draw(self, own: sparse.csr_array, iteration: int) -> sparse.csr_array:
        """Entries for the tokens `own`, given the other language's."""
        words, random = self.entries.of_words[self.language], np.random.default_rng([self.seed, iteration, 1])
        drawn = np.empty((3, own.data.sum()), np.int32)
        scratch = np.zeros((self.held.shape[1], np.diff(words.indptr).max()), np.float32)
        priors = self.beta[0] * self.entries.priors
        size = _draw_entries(_arrays(own), _arrays(words), _arrays(self.held), priors, random, scratch, drawn)
        return sparse.csr_array((drawn[2, :size], (drawn[0, :size], drawn[1, :size])), self.held.shape)

    def _expected(self, language: int, own: sparse.csr_array, other: sparse.csr_array) -> sparse.csr_array:
        """own[w, k] shared among w's entries in proportion to other[c, k] + DICTIONARY_TOKENS·prior[c]."""
        words, priors = self.entries.of_words[language], DICTIONARY_TOKENS * self.entries.priors
        cells = own.tocoo()
        borrowed = (words @ other).sorted_indices()[cells.row, cells.col] if cells.nnz else 0
        shares = words.T @ sparse.csr_array(
            (cells.data / (borrowed + (words @ priors)[cells.row]), cells.coords), own.shape
        )
        return sparse.csr_array(shares.multiply(other) + sparse.diags_array(priors) @ shares)


class JointLDA(DictionaryEstimator, BiLDA):
    """Topics across two languages from a dictionary. A document may have text in one language or in both.

    The settings are `BiLDA`'s, with `beta` the prior of an entry; `learn_priors` learns α alone. `trace_` holds
    log P(entries, assignments) per token.
    """

    def _chain(self, blocks: Blocks, alpha: np.ndarray, beta: np.ndarray) -> Chain:
        return JointChain(blocks, alpha, beta, self.random_state, Entries.listed(self.dictionary_))

    def _stride(self, chain: Chain, sweep: int) -> int:
        """One language forms topics first. Were both to start at once, each would number its topics its own way."""
        return 2 if sweep <= min(5, self._burn_in // 5) else 1

    def _objective(self, chain: JointChain, learn: bool) -> float:  # type: ignore[override]
        evidence = Evidence(chain, self.n_jobs)
        if learn:
            chain.alpha = evidence.better_alpha(chain.alpha)
        cells, priors = chain.entry_topic().tocoo(), chain.beta[0] * chain.entries.priors
        total = np.sum(gammaln(priors[cells.row] + cells.data) - gammaln(priors[cells.row]))
        total -= np.sum(gammaln(priors.sum() + cells.sum(axis=0)) - gammaln(priors.sum()))
        return float((total + evidence.of_assignments(chain.alpha)) / cells.sum())


def _arrays(matrix: sparse.csr_array) -> tuple[np.ndarray, ...]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.int32)


@njit(cache=True, nogil=True)
def _draw_entries(
    own: tuple[np.ndarray, ...],
    words: tuple[np.ndarray, ...],
    held: tuple[np.ndarray, ...],
    priors: np.ndarray,
    random: np.random.Generator,
    others: np.ndarray,
    drawn: np.ndarray,
) -> int:
    """Pólya's urn for each word and topic. Fills columns of `drawn` with (entry, topic, tokens), and counts them."""
    (starts, topics, counts), (entry_starts, all_entries, _), (held_starts, held_topics, held_counts) = own, words, held
    weights, taken, size = np.empty(others.shape[1]), np.empty(others.shape[1], np.int32), 0
    for word in range(len(starts) - 1):
        if starts[word] == starts[word + 1]:
            continue
        entries = all_entries[entry_starts[word] : entry_starts[word + 1]]
        for j, entry in enumerate(entries):
            for i in range(held_starts[entry], held_starts[entry + 1]):
                others[held_topics[i], j] = held_counts[i]
        for cell in range(starts[word], starts[word + 1]):
            topic, total = topics[cell], 0.0
            for j, entry in enumerate(entries):
                weights[j], taken[j] = others[topic, j] + priors[entry], 0
                total += weights[j]
            for token in range(counts[cell]):
                j, left = 0, random.random() * (total + token) - weights[0] - taken[0]
                while left >= 0 and j < len(entries) - 1:
                    j += 1
                    left -= weights[j] + taken[j]
                taken[j] += 1
            for j, entry in enumerate(entries):
                if taken[j]:
                    drawn[0, size], drawn[1, size], drawn[2, size] = entry, topic, taken[j]
                    size += 1
        for j, entry in enumerate(entries):
            for i in range(held_starts[entry], held_starts[entry + 1]):
                others[held_topics[i], j] = 0
    return size
