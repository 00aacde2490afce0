"""One block of a collapsed Gibbs sweep."""

import numpy as np
from numba import njit

from clir_topics.models.gibbs.blocks import Shard
from clir_topics.models.gibbs.rows import Rows


@njit(cache=True, nogil=True, error_model="numpy")
def sample_block(
    shard: Shard,
    assignments: np.ndarray,
    group: int,
    rows: Rows,
    totals: np.ndarray,
    alpha: np.ndarray,
    beta: np.ndarray,
    sizes: np.ndarray,
    seed: int,
) -> np.ndarray:
    bounds, words = shard
    starts, live, topics, counts = rows
    languages, num_topics = totals.shape
    now = totals.copy()
    document = np.zeros(num_topics + 1, np.int32)
    weights = np.zeros(num_topics)
    sums = np.zeros(num_topics)
    np.random.seed(seed)
    for d in range(len(bounds)):
        for token in range(bounds[d, 0], bounds[d, -1]):
            document[assignments[token]] += 1
        for language in range(languages):
            mass = sizes[language] * beta[language]
            smooth = 0.0
            for k in range(num_topics):
                weights[k] = (document[k] + alpha[k]) / (now[language, k] + mass)
                smooth += weights[k]
            segment = group * languages + language
            for token in range(bounds[d, segment], bounds[d, segment + 1]):
                word, k = words[token], np.int64(assignments[token])
                start = starts[word]
                if k < num_topics:
                    i = start
                    while topics[i] != k:
                        i += 1
                    counts[i] -= 1
                    if counts[i] == 0:
                        live[word] -= 1
                        end = start + live[word]
                        topics[i], counts[i] = topics[end], counts[end]
                        counts[end] = 0
                    document[k] -= 1
                    now[language, k] -= 1
                    smooth -= weights[k]
                    weights[k] = (document[k] + alpha[k]) / (now[language, k] + mass)
                    smooth += weights[k]
                total = 0.0
                for j in range(live[word]):
                    total += counts[start + j] * weights[topics[start + j]]
                    sums[j] = total
                u = np.random.random() * (total + smooth * beta[language])
                j = 0
                if u < total:
                    while sums[j] <= u:
                        j += 1
                    k = np.int64(topics[start + j])
                else:
                    u = (u - total) / beta[language]
                    k = 0
                    while k < num_topics - 1 and u >= weights[k]:
                        u -= weights[k]
                        k += 1
                    while j < live[word] and topics[start + j] != k:
                        j += 1
                    if j == live[word]:
                        live[word] += 1
                        topics[start + j] = k
                counts[start + j] += 1
                document[k] += 1
                now[language, k] += 1
                smooth -= weights[k]
                weights[k] = (document[k] + alpha[k]) / (now[language, k] + mass)
                smooth += weights[k]
                assignments[token] = k
        for k in range(num_topics + 1):
            document[k] = 0
    return now - totals
