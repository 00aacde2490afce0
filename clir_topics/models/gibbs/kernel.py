"""One block of a collapsed Gibbs sweep.

For a token of word w and language l in document d, with counts that leave the token out,

    P(z = k) ∝ (v[w, k] + β) · weights[k],    weights[k] = (n[d, k] + α[k]) / (v_l[k] + V_l·β)

Only two weights change from token to token. The term in v[w, k] is summed over the few topics that the word
has, and the term in β needs only the sum of the weights, unless the draw falls in it.

Topic K stands for "none", in a token not yet sampled and in a row's free slots. Its weight is 0.
Indices are cast to uint64 to spare numba's test for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numba import float32, float64, int64, njit, uint64

from clir_topics.models.gibbs.blocks import Shard
from clir_topics.models.gibbs.draws import draw, draw_in_column, uniform_pair
from clir_topics.models.gibbs.rows import Rows
from clir_topics.models.simd import LANES, find, gather, load, matches, padded, prefetch, reach, splat, store, total


class Block(NamedTuple):
    """What to sample in a shard: one group's tokens of some languages, in every `stride`-th document."""

    group: int
    languages: range
    stride: int
    seed: int
    alpha: np.ndarray
    beta: np.ndarray
    vocabulary_sizes: np.ndarray


def sample_block(block: Block, shard: Shard, assignments: np.ndarray, rows: Rows, totals: np.ndarray) -> np.ndarray:
    """Resample `assignments` and `rows` in place. `totals`, v_l[k], is only read: its change is returned."""
    languages, num_topics = totals.shape
    width = padded(num_topics + 1)
    masses = (block.beta * block.vocabulary_sizes).astype(np.float32)
    alpha, scales = np.zeros(width, np.float32), np.zeros((languages, width), np.float32)
    alpha[:num_topics], scales[:, :num_topics] = block.alpha, 1 / (totals + masses[:, None])
    priors = alpha, block.beta.astype(np.float32), masses
    scratch = np.zeros(width, np.int32), *(np.zeros(width, np.float32) for _ in range(3))
    after = totals.copy()
    chosen = block.group, block.languages.start, block.languages.stop, block.stride
    _sample(chosen, np.uint64(block.seed), shard, assignments, rows, after, scales, priors, scratch)
    return after - totals


@njit(cache=True, nogil=True, error_model="numpy")
def _sample(
    chosen: tuple[int, int, int, int],
    random: np.uint64,
    shard: Shard,
    assignments: np.ndarray,
    rows: Rows,
    totals: np.ndarray,
    scales: np.ndarray,
    priors: tuple[np.ndarray, ...],
    scratch: tuple[np.ndarray, ...],
) -> None:
    """`scales` is kept at 1 / (v_l[k] + V_l·β), and `masses` is V_l·β."""
    group, first_language, last_language, stride = chosen
    bounds, words, alpha_scales = shard
    starts, sizes, topics, counts, word_priors = rows
    full_alpha, beta, masses = priors
    document_counts, alpha, weights, sums = scratch
    languages, num_topics = totals.shape
    width, first = len(weights), group * languages

    def count(language: int, topic: int, change: int) -> float:
        """Add or remove a token, and return what that does to the sum of the weights."""
        side, k = uint64(language), uint64(topic)
        document_counts[k] += change
        totals[side, k] += change
        scale, before = float32(1) / (float32(totals[side, k]) + masses[side]), weights[k]
        scales[side, k], weights[k] = scale, (float32(document_counts[k]) + alpha[k]) * scale
        return float64(weights[k]) - before

    def slot_for(word: int, topic: int) -> int:
        """The topic's slot in the word's row, which is opened if there is none."""
        end = starts[word] + sizes[word]
        for i in range(starts[word], end, LANES):
            if find(topics, i, topic) < LANES:
                return i + find(topics, i, topic)
        topics[end] = topic
        sizes[word] += 1
        return end

    def vacate(word: int, slot: np.uint64) -> None:
        """Take a token from a slot. If that empties it, the row's last slot takes its place."""
        counts[slot] -= 1
        if counts[slot] == 0:
            sizes[word] -= 1
            last = uint64(starts[word] + sizes[word])
            topics[slot], counts[slot] = topics[last], counts[last]
            topics[last], counts[last] = num_topics, 0

    alpha_scale = float32(0)
    for d in range(0, len(bounds), stride):
        if bounds[d, first + first_language] == bounds[d, first + last_language]:
            continue
        for ahead in (0, 16, 32):
            prefetch(words, bounds[min(d + stride, len(bounds) - 1), first + first_language] + ahead)
        if alpha_scales[d] != alpha_scale:
            alpha_scale = alpha_scales[d]
            for k in range(width):
                alpha[k] = full_alpha[k] * alpha_scale
        # Counting afresh costs less than keeping every document's counts would.
        for k in range(width):
            document_counts[k] = 0
        for token in range(bounds[d, 0], bounds[d, -1]):
            document_counts[assignments[uint64(token)]] += 1

        for language in range(first_language, last_language):
            stop = bounds[d, first + language + 1]
            if bounds[d, first + language] == stop:
                continue
            running = splat(float32(0))
            for k in range(0, width, LANES):
                vector = (load(document_counts, k) + load(alpha, k)) * load(scales, language * width + k)
                store(weights, k, vector)
                running = running + vector
            weight_sum = float64(total(running))

            for token in range(bounds[d, first + language], stop):
                ahead = starts[uint64(words[uint64(min(token + 2, stop - 1))])]
                prefetch(topics, ahead)
                prefetch(counts, ahead)
                word, old = uint64(words[uint64(token)]), int64(assignments[uint64(token)])
                start, size = starts[word], int64(sizes[word])
                if old < num_topics:
                    weight_sum += count(language, old, -1)

                # The token stays in its row for now, since a vector load would have to wait for the write.
                running, old_slot = splat(float32(0)), -1
                for i in range(0, size, LANES):
                    others = load(counts, start + i) - matches(topics, start + i, old)
                    running = running + others * gather(weights, topics, start + i)
                    store(sums, i, running)
                    lane = find(topics, start + i, old)
                    old_slot = start + i + lane if lane < LANES else old_slot

                random, across, down = uniform_pair(random)
                smoothing = beta[uint64(language)] * word_priors[word] * float32(weight_sum)
                column = reach(running, across * (total(running) + smoothing))
                if column < LANES:
                    slot = start + draw_in_column(sums, size, column, down)
                    new = int64(topics[uint64(slot)])
                else:
                    random, across, down = uniform_pair(random)
                    new = draw(weights, num_topics, sums, across, down)
                    slot = slot_for(word, new)

                weight_sum += count(language, new, 1)
                assignments[uint64(token)] = new
                counts[uint64(slot)] += 1
                if old < num_topics:
                    vacate(word, uint64(old_slot))
