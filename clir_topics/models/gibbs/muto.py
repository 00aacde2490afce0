"""MuTo (Boyd-Graber and Blei, 2009): JointLDA whose entries are a matching, learned in turn with the topics."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from scipy.special import gammaln

from clir_topics.models.entries import Entries, balanced
from clir_topics.models.gibbs.blocks import Blocks
from clir_topics.models.gibbs.chain import Chain
from clir_topics.models.gibbs.joint import JointChain, JointLDA
from clir_topics.models.state import pack, unpack

_MATCH_EVERY = 20
# A matched pair is one word from then on, which is too much to rest on a faint likeness.
_LEAST_WEIGHT = 0.1


class MatchingChain(JointChain):
    """`matching` has a 1 for each of the `candidates` that is an entry. No word is in two."""

    method = "muto"

    def __init__(
        self, blocks: Blocks, alpha: np.ndarray, beta: np.ndarray, seed: int, candidates: sparse.csr_array
    ) -> None:
        self.candidates = candidates
        # Before there are topics, all that the text can say is that both words are in use.
        first, second = np.split(blocks.frequencies, [candidates.shape[0]])
        pairs = candidates.tocoo()
        self.matching = self._match(np.minimum(first[pairs.row], second[pairs.col]))
        super().__init__(blocks, alpha, beta, seed, Entries.listed(self.matching))

    def state(self) -> dict[str, np.ndarray]:
        return super().state() | pack("matching", self.matching)

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        super().restore(state)
        self.matching = unpack("matching", state)
        self.entries = Entries.listed(self.matching)

    def _change_turn(self, iteration: int) -> None:
        if iteration % _MATCH_EVERY != _MATCH_EVERY // 2:
            return super()._change_turn(iteration)
        sides = {self.language: self._own(), 1 - self.language: self.entries.of_words[1 - self.language] @ self.held}
        self.matching = self._match(merging_gains(self.candidates, sides[0], sides[1], self.beta[0]))
        self.entries = Entries.listed(self.matching)
        tokens = [sparse.csr_array(words.T @ sides[side]) for side, words in enumerate(self.entries.of_words)]
        self.held, self.language = tokens[self.language], 1 - self.language
        self._begin_turn(tokens[0] + tokens[1])

    def _match(self, gains: np.ndarray) -> sparse.csr_array:
        weights = self.candidates.copy()
        weights.data *= 1 + np.log1p(gains)
        return best_matching(weights)


class MuTo(JointLDA):
    """The `dictionary` lists the pairs that may be matched. `topics_.pairs` is the matching that was learned."""

    def _chain(self, blocks: Blocks, alpha: np.ndarray, beta: np.ndarray) -> Chain:
        likely = self.dictionary_ >= min(_LEAST_WEIGHT, self.dictionary_.max())
        return MatchingChain(blocks, alpha, beta, self.random_state, balanced(self.dictionary_.multiply(likely)))


def merging_gains(
    candidates: sparse.csr_array, first: sparse.csr_array, second: sparse.csr_array, beta: float
) -> np.ndarray:
    """For each candidate, how much log P(words, assignments) rises if its words' counts by topic are one entry's."""
    pairs = candidates.tocoo()
    one, other = first[pairs.row], second[pairs.col]
    one, other = one.multiply(other > 0).sorted_indices(), other.multiply(one > 0).sorted_indices()
    gains = (
        gammaln(one.data + other.data + beta) + gammaln(beta) - gammaln(one.data + beta) - gammaln(other.data + beta)
    )
    return sparse.csr_array((gains, one.indices, one.indptr), one.shape).sum(axis=1)


def best_matching(weights: sparse.csr_array) -> sparse.csr_array:
    """The pairs, no two of which share a word, with the largest sum of the positive `weights`."""
    rows, columns = weights.shape
    # Whole numbers, since the solver can circle for long among nearly equal ones. Each row may also stay alone.
    costs = weights.copy()
    costs.data = 1 + np.ceil(costs.data * (1000 / costs.data.max()))
    graph = sparse.hstack([costs, sparse.eye_array(rows)], format="csr")
    graph = sparse.csr_array((graph.data, graph.indices.astype(np.int32), graph.indptr.astype(np.int32)), graph.shape)
    first, second = min_weight_full_bipartite_matching(graph, maximize=True)
    paired = second < columns
    return sparse.csr_array((np.ones(paired.sum()), (first[paired], second[paired])), weights.shape)
