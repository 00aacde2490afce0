"""The inner loops of word alignment.

Target token j is drawn from the background, or is the translation of a source token i in the same document:

    P(f_j) = P(f) · (ε + (1 - ε) · Σ_i closeness[j - centre_i] · lift(f | e_i) / Σ_i closeness[j - centre_i])

`lift(f | e)` is P(f | e) / P(f): a sparse row for each source word, plus `rest[e]` for every f. `centre_i` is
where i's translation is expected, and `closeness` spans `radius` tokens to each side. With flat closeness this
is IBM Model 1. Loops go word by word, so that a word's row is spread into a dense array once and then only read.

A row of `bands` holds a source token's centre and the bounds of its document, as positions in `target`, and the
token's own position. The rows are ordered by word, and word e has `word_starts[e]:word_starts[e + 1]`.
A centre is the token's place on the document's `diagonal`, plus a learned `drift`.
"""

import numpy as np
from numba import njit

from clir_topics.models.simd import prefetch


@njit(cache=True, nogil=True)
def lay_out(
    source: np.ndarray, source_offsets: np.ndarray, target_offsets: np.ndarray, drift: np.ndarray, num_words: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`diagonal`, `word_starts` and `bands`."""
    word_starts = np.zeros(num_words + 2, np.int64)
    for word in source:
        word_starts[word + 2] += 1
    for word in range(num_words):
        word_starts[word + 2] += word_starts[word + 1]
    diagonal, bands = np.empty(len(source), np.int32), np.empty((len(source), 4), np.int32)
    for document in range(len(source_offsets) - 1):
        first, last = source_offsets[document], source_offsets[document + 1]
        start, end = target_offsets[document], target_offsets[document + 1]
        for token in range(first, last):
            diagonal[token] = start + int((token - first + 0.5) * (end - start) / (last - first))
            row = word_starts[source[token] + 1]
            word_starts[source[token] + 1] += 1
            bands[row, 0], bands[row, 1], bands[row, 2], bands[row, 3] = (
                diagonal[token] + drift[token],
                start,
                end,
                token,
            )
    return diagonal, word_starts[:-1], bands


@njit(cache=True, nogil=True, inline="always")
def _band(centre: int, start: int, end: int, radius: int) -> tuple[int, int, int]:
    """The target positions within reach of a source token, and the first one's place in `closeness`."""
    first, last = max(centre - radius, start), min(centre + radius + 1, end)
    return first, last, first - centre + radius


@njit(cache=True, nogil=True, inline="always")
def _band_of(bands: np.ndarray, row: int, radius: int) -> tuple[int, int, int]:
    return _band(bands[row, 0], bands[row, 1], bands[row, 2], radius)


@njit(cache=True, nogil=True, inline="always")
def _fetch_ahead(bands: np.ndarray, occurrence: int, radius: int, target: np.ndarray, values: np.ndarray) -> None:
    """A word's occurrences lie all over the corpus, and waiting for memory would take most of the time."""
    first, last, _ = _band_of(bands, min(occurrence + 3, len(bands) - 1), radius)
    for position in range(first, last + 15, 16):
        prefetch(target, position)
        prefetch(values, position)


@njit(cache=True, nogil=True, fastmath=True)
def spread_closeness(
    source_offsets: np.ndarray, target_offsets: np.ndarray, centres: np.ndarray, closeness: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """1 / Σ_i closeness for each target token, and how much of that each offset is exposed to."""
    radius = len(closeness) // 2
    inverse, exposure = np.full(target_offsets[-1], 1e-20, np.float32), np.zeros(len(closeness))
    for document in range(len(source_offsets) - 1):
        start, end = target_offsets[document], target_offsets[document + 1]
        tokens = range(source_offsets[document], source_offsets[document + 1])
        for token in tokens:
            first, last, shift = _band(centres[token], start, end, radius)
            totals, near = inverse[first:last], closeness[shift:]
            for j in range(len(totals)):
                totals[j] += near[j]
        for j in range(start, end):
            inverse[j] = 1 / inverse[j]
        for token in tokens:
            first, last, shift = _band(centres[token], start, end, radius)
            shares, exposed = inverse[first:last], exposure[shift:]
            for j in range(len(shares)):
                exposed[j] += shares[j]
    return inverse, exposure


@njit(cache=True, nogil=True, fastmath=True)
def sum_lifts(
    first_target: int,
    last_target: int,
    word_starts: np.ndarray,
    bands: np.ndarray,
    target: np.ndarray,
    closeness: np.ndarray,
    table: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    num_target_words: int,
    sums: np.ndarray,
) -> None:
    """Add closeness · lift to `sums` for a range of the target that holds whole documents."""
    indptr, indices, lifts, rest = table
    radius = len(closeness) // 2
    row = np.zeros(num_target_words, np.float32)
    for word in range(len(rest)):
        if word_starts[word] == word_starts[word + 1]:
            continue
        for entry in range(indptr[word], indptr[word + 1]):
            row[indices[entry]] = lifts[entry]
        floor = rest[word]
        for occurrence in range(word_starts[word], word_starts[word + 1]):
            if first_target <= bands[occurrence, 1] < last_target:
                _fetch_ahead(bands, occurrence, radius, target, sums)
                first, last, shift = _band_of(bands, occurrence, radius)
                words, totals, near = target[first:last], sums[first:last], closeness[shift:]
                for j in range(len(words)):
                    totals[j] += near[j] * (row[words[j]] + floor)
        for entry in range(indptr[word], indptr[word + 1]):
            row[indices[entry]] = 0


@njit(cache=True, nogil=True, fastmath=True)
def count_links(
    first_word: int,
    last_word: int,
    word_starts: np.ndarray,
    bands: np.ndarray,
    target: np.ndarray,
    closeness: np.ndarray,
    table: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    background: np.ndarray,
    scale: np.ndarray,
    width: int,
    earlier: tuple[np.ndarray, np.ndarray, np.ndarray],
    totals: np.ndarray,
    best_target: np.ndarray,
    best_posterior: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Expected links of a range of source words, where `scale[j]` turns closeness · lift into a posterior.

    They are added to the links of `earlier` sections, and to each word's `totals`. Returns each word's number of
    kept links, their target words and counts, and the count at each offset. A word keeps the `width` links that
    most exceed chance. Each source token's likeliest link is written to `best_target` and `best_posterior`.
    """
    indptr, indices, lifts, rest = table
    radius = len(closeness) // 2
    row = np.zeros(len(background), np.float32)
    counts = np.zeros(len(background))
    seen = np.empty(len(background) + 1, np.uint32)
    sizes = np.zeros(last_word - first_word, np.int64)
    earlier_starts, earlier_words, earlier_counts = earlier
    kept_words = np.empty(len(sizes) * width, np.int32)
    kept_counts = np.empty(len(sizes) * width, np.float32)
    offsets = np.zeros(len(closeness))
    kept = 0
    for word in range(first_word, last_word):
        for entry in range(indptr[word], indptr[word + 1]):
            row[indices[entry]] = lifts[entry]
        floor, num_seen, total = rest[word], 0, totals[word]
        for entry in range(earlier_starts[word], earlier_starts[word + 1]):
            seen[num_seen], counts[earlier_words[entry]] = earlier_words[entry], earlier_counts[entry]
            num_seen, total = num_seen + 1, total - earlier_counts[entry]
        for occurrence in range(word_starts[word], word_starts[word + 1]):
            _fetch_ahead(bands, occurrence, radius, target, scale)
            first, last, shift = _band_of(bands, occurrence, radius)
            words, scales, near, at = (target[first:last], scale[first:last], closeness[shift:], offsets[shift:])
            best, best_at = np.float32(0), 0
            for j in range(len(words)):
                other = words[j]
                posterior = near[j] * (row[other] + floor) * scales[j]
                seen[num_seen] = other
                num_seen += counts[other] == 0
                counts[other] += posterior + 1e-30
                at[j] += posterior
                if posterior > best:
                    best, best_at = posterior, j
            best_target[bands[occurrence, 3]], best_posterior[bands[occurrence, 3]] = first + best_at, best
        for entry in range(indptr[word], indptr[word + 1]):
            row[indices[entry]] = 0

        for other in seen[:num_seen]:
            total += counts[other]
        surprise = np.empty(num_seen)
        for j in range(num_seen):
            surprise[j] = counts[seen[j]] * np.log(counts[seen[j]] / (total * background[seen[j]]))
        least = _threshold(surprise, width, 1e-4 * total)
        for j in range(num_seen):
            if surprise[j] > least:
                kept_words[kept], kept_counts[kept] = seen[j], counts[seen[j]]
                kept += 1
                sizes[word - first_word] += 1
            counts[seen[j]] = 0
        totals[word] = total
    return sizes, kept_words[:kept].copy(), kept_counts[:kept].copy(), offsets


@njit(cache=True, nogil=True, fastmath=True)
def _threshold(values: np.ndarray, most: int, least: float) -> float:
    """A bound from `least` up that at most `most` of the values exceed."""
    while True:
        above = 0
        for value in values:
            above += value > least
        if above <= most:
            return least
        least *= 1.2


@njit(cache=True, nogil=True, fastmath=True)
def follow_neighbours(
    source_offsets: np.ndarray,
    target_offsets: np.ndarray,
    diagonal: np.ndarray,
    best_target: np.ndarray,
    best_posterior: np.ndarray,
    reach: int,
    drift: np.ndarray,
) -> None:
    """Move each centre off the diagonal by the weighted median drift of the links of the tokens around it."""
    linked = (best_target - diagonal).astype(np.float32)
    for document in range(len(source_offsets) - 1):
        start, end = source_offsets[document], source_offsets[document + 1]
        for token in range(start, end):
            first, last = max(start, token - reach), min(end, token + reach + 1)
            own, best_posterior[token] = best_posterior[token], 0  # a link must not vouch for itself
            drifts, weights = linked[first:last], best_posterior[first:last]
            median, least = np.float32(0), np.float32(1e30)
            for candidate in drifts:
                cost = np.float32(0)
                for j in range(len(drifts)):
                    cost += weights[j] * abs(drifts[j] - candidate)
                if cost < least:
                    median, least = candidate, cost
            best_posterior[token] = own
            centre = max(min(diagonal[token] + int(median), target_offsets[document + 1] - 1), target_offsets[document])
            drift[token] = centre - diagonal[token]
