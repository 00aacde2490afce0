"""The loops of transliteration. A text is an array of code points, in which every word ends in a line feed.

Two spellings of a word are a sequence of *units*: one sign of the denser script with a few letters of the other, or
one such letter alone. A pair of words is a lattice, whose node (i, j) has read i signs and j letters, and whose edges
are units.
"""

import numpy as np
from numba import njit

LONGEST = 4
END = ord("\n")
# A state that is this much less likely than the best is dropped.
_HOPELESS = 1e-4
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@njit(cache=True, nogil=True)
def lattices(
    signs: np.ndarray, sign_starts: np.ndarray, letters: np.ndarray, letter_starts: np.ndarray, longest: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Edges as (from node, to node), where each pair's begin, each edge's unit, and the units.

    A unit is (first sign, signs, first letter, letters). One spelling may run `longest` letters ahead of the other.
    """
    most = sign_starts[-1] * (2 * longest + 1) * (longest + 2)
    edges, kinds, units = np.empty((most, 2), np.uint16), np.empty(most, np.uint32), np.empty((most, 4), np.int32)
    bits = int(np.log2(most + 1)) + 1
    slots, keys, starts = np.zeros(1 << bits, np.int32), np.empty(most, np.uint64), np.zeros_like(sign_starts)
    size = count = 0
    for pair in range(len(starts) - 1):
        a, b = sign_starts[pair], letter_starts[pair]
        n, m = sign_starts[pair + 1] - a, letter_starts[pair + 1] - b
        for i in range(n):
            low = max(i * m // n - longest, m - (n - i) * longest - 1, 0)
            for j in range(low, min(i * m // n + longest + 1, m)):
                key = np.uint64(signs[a + i]) * _MIXER
                for k in range(longest + 2):
                    taken, written = (1, k) if k <= longest else (0, 1)
                    if 0 < written <= m - j:
                        key = (key * np.uint64(taken) ^ np.uint64(letters[b + j + written - 1])) * _MIXER
                    if j + written > m or (i + taken == n) != (j + written == m):
                        continue
                    slot = np.int64(key >> np.uint64(64 - bits))
                    while slots[slot] and keys[slots[slot] - 1] != key:
                        slot = (slot + 1) & (len(slots) - 1)
                    if not slots[slot]:
                        keys[count], units[count] = key, (a + i, taken, b + j, written)
                        slots[slot] = count = count + 1
                    edges[size], kinds[size] = (i * (m + 1) + j, (i + taken) * (m + 1) + j + written), slots[slot] - 1
                    size += 1
        starts[pair + 1] = size
    return edges[:size], starts, kinds[:size], units[:count]


@njit(cache=True, nogil=True, fastmath=True)
def em_round(
    edges: np.ndarray,
    starts: np.ndarray,
    kinds: np.ndarray,
    prior: np.ndarray,
    counts: np.ndarray,
    own: np.ndarray,
    pairs: np.ndarray,
    chance: np.ndarray,
) -> np.ndarray:
    """The probability of each of `pairs`. Their expected counts are renewed: `own` by edge, and `counts` by unit.

    A pair counts as far as units explain it better than `chance` does. It is judged without its own counts, or every
    pair would explain itself. `prior` holds pseudo-counts.
    """
    total, likelihoods, used = counts.sum() + prior.sum(), np.zeros(len(pairs)), np.empty(np.diff(starts).max())
    before, after = np.empty(1 << 16), np.empty(1 << 16)
    for number, pair in enumerate(pairs):
        first, last, end = starts[pair], starts[pair + 1], 0
        for edge in range(first, last):
            counts[kinds[edge]] -= own[edge]
            total -= own[edge]
            end = max(end, edges[edge, 1])
        before[: end + 1], after[: end + 1] = 0, 0
        before[0] = after[end] = last > first
        for edge in range(first, last):
            used[edge - first] = (max(counts[kinds[edge]], 0) + prior[kinds[edge]]) / total
            before[edges[edge, 1]] += before[edges[edge, 0]] * used[edge - first]
        likelihoods[number], scale = before[end], 1 / (before[end] + chance[number] + 1e-300)
        for edge in range(last - 1, first - 1, -1):
            onward = used[edge - first] * after[edges[edge, 1]]
            after[edges[edge, 0]] += onward
            expected = before[edges[edge, 0]] * onward * scale
            own[edge] = expected if expected > 1e-9 else 0
            counts[kinds[edge]] += own[edge]
            total += own[edge]
    return likelihoods


@njit(cache=True, nogil=True)
def spell(
    choices: np.ndarray,
    written: np.ndarray,
    odds: np.ndarray,
    text: np.ndarray,
    starts: np.ndarray,
    overlapping: np.ndarray,
    width: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A beam search for a word's spellings among the sorted terms of `text`: (spelling, term, the spelling's odds).

    The k letters from place j of the word can be written as the units `choices[j, k, 0]:choices[j, k, 1]`, the
    likeliest first. A state is the range of terms that begin with what is written. After a term of two `overlapping`
    characters, the spelling may go on in a term that begins with the second.
    """
    places, terms = len(choices), len(starts) - 1
    # A state is (first term, last term + 1, characters written, link to the terms passed).
    states, scores = np.zeros((places + 1, width, 4), np.int64), np.zeros((places + 1, width))
    links = [(-1, -1)]
    states[0, 0, 1], scores[0, 0] = terms, 1
    for place in range(places):
        for k in range(min(LONGEST, places - place) + 1):
            to = place + k
            held, weights = states[place].copy(), scores[place].copy()
            worst, least = scores[to].argmin(), scores[to].max() * _HOPELESS
            for state in np.argsort(-weights):
                for unit in range(choices[place, k, 0], choices[place, k, 1]):
                    score = weights[state] * odds[unit]
                    if score <= max(scores[to, worst], least):
                        break
                    low, high, depth, link = held[state]
                    for character in written[unit]:
                        if character == 0 or low == high:
                            break
                        if depth == 2 and character != END and overlapping[low]:
                            links.append((link, low))
                            link, depth = len(links) - 1, 1
                            low, high = _narrowed(text, starts, 0, terms, 0, text[starts[low] + 1])
                        among = high - low
                        low, high = _narrowed(text, starts, low, high, depth, character)
                        score *= (high - low) / max(among, 1)
                        depth += 1
                    if score > least:
                        for other in range(width):
                            rival = states[to, other]
                            if rival[0] == low and rival[2] == depth and _same(links, rival[3], link):
                                worst, score = other, score + scores[to, other]
                                break
                        if score > scores[to, worst]:
                            states[to, worst], scores[to, worst] = (low, high, depth, link), score
                            worst, least = scores[to].argmin(), max(least, score * _HOPELESS)
    found = [(0, 0) for _ in range(0)]
    for state in np.flatnonzero(scores[places]):
        link, term = states[places, state, 3], states[places, state, 0]
        while term >= 0:
            found.append((int(state), term))
            link, term = links[link]
    return np.array([state for state, _ in found]), np.array([term for _, term in found]), scores[places]


@njit(cache=True, nogil=True)
def _same(links: list[tuple[int, int]], one: int, other: int) -> bool:
    while one != other and links[one][1] == links[other][1]:
        one, other = links[one][0], links[other][0]
    return one == other


@njit(cache=True, nogil=True)
def _narrowed(text: np.ndarray, starts: np.ndarray, low: int, high: int, depth: int, character: int) -> tuple[int, int]:
    """Those of the terms low:high, which begin alike, that have `character` next."""
    first = _first_from(text, starts, low, high, depth, character)
    if first == high or text[starts[first] + depth] != character:
        return first, first
    return first, _first_from(text, starts, first, high, depth, character + 1)


@njit(cache=True, nogil=True)
def _first_from(text: np.ndarray, starts: np.ndarray, low: int, high: int, depth: int, character: int) -> int:
    while low < high:
        middle = (low + high) // 2
        if text[starts[middle] + depth] < character:
            low = middle + 1
        else:
            high = middle
    return low
