"""Gibbs moves in the Chinese restaurant franchise (Teh, Jordan, Beal and Blei 2006).

An aligned document is a restaurant and its tokens, of every language, are the customers. They sit at tables,
and each table serves one topic. With n[t] customers at table t, m[k] tables serving topic k, and

    f_k(w) = (v_l[k,w] + β_l) / (v_l[k] + V_l·β_l)    for word w of language l; 1/V_l for a new topic,

a customer joins table t ∝ n[t]·f_k(w), or a new one ∝ α·(Σ_k m[k]·f_k(w) + γ/V_l) / (Σ_k m[k] + γ). A table
takes topic k ∝ m[k]·f_k(its words), or a new one ∝ γ·f_new(its words). Counts leave out whoever is moving.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

_RESCALE_EVERY = 8


class Customers(NamedTuple):
    """The corpus. Word ids run through all the languages, and a document's tokens are sorted by them."""

    offsets: np.ndarray
    words: np.ndarray
    word_languages: np.ndarray
    vocabulary_sizes: np.ndarray


class Seating(NamedTuple):
    """Each token's table, and what follows from it. A document numbers its tables from its first token."""

    tables: np.ndarray
    table_topics: np.ndarray
    table_sizes: np.ndarray
    topic_tables: np.ndarray
    word_topic: np.ndarray
    topic_totals: np.ndarray


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def reseat_customers(
    customers: Customers, seating: Seating, alpha: float, betas: np.ndarray, gamma: float, random: np.random.Generator
) -> None:
    """Sample each token's table."""
    offsets, words, word_languages, vocabulary_sizes = customers
    tables, table_topics, table_sizes, topic_tables, word_topic, topic_totals = seating
    capacity, num_tables = len(topic_tables), topic_tables.sum()
    inverses = (1 / (topic_totals + (betas * vocabulary_sizes).reshape(-1, 1))).astype(np.float32)
    menu, seats = np.empty(capacity, np.float32), np.empty(np.diff(offsets).max() + 1, np.float32)
    for document in range(len(offsets) - 1):
        first, last = offsets[document], offsets[document + 1]
        sizes, served = table_sizes[first:last], table_topics[first:last]
        opened = len(sizes)
        while opened and sizes[opened - 1] == 0:
            opened -= 1
        for token in range(first, last):
            language = word_languages[words[token]]
            counts, totals, inverse = word_topic[words[token]], topic_totals[language], inverses[language]
            size, beta = vocabulary_sizes[language], np.float32(betas[language])

            table = tables[token] - first
            topic = served[table]
            sizes[table] -= 1
            counts[topic] -= 1
            totals[topic] -= 1
            inverse[topic] = 1 / (totals[topic] + beta * size)
            if sizes[table] == 0:
                topic_tables[topic] -= 1
                num_tables -= 1

            on_menu = np.float32(0)
            for topic in range(capacity):
                menu[topic] = np.float32(topic_tables[topic]) * (np.float32(counts[topic]) + beta) * inverse[topic]
                on_menu += menu[topic]
            seated = np.float32(0)
            for table in range(opened):
                topic = np.uint32(served[table])
                seats[table] = np.float32(sizes[table]) * (np.float32(counts[topic]) + beta) * inverse[topic]
                seated += seats[table]
            alone = alpha * (on_menu + gamma / size) / (num_tables + gamma)

            table = _draw(seats[:opened], random.random() * (seated + alone))
            if table == opened:
                table = _first_empty(sizes)
                opened = max(opened, table + 1)
                topic = _draw(menu, random.random() * (on_menu + gamma / size))
                served[table] = topic if topic < capacity else _first_empty(topic_tables)
                topic_tables[served[table]] += 1
                num_tables += 1

            topic = served[table]
            tables[token] = first + table
            sizes[table] += 1
            counts[topic] += 1
            totals[topic] += 1
            inverse[topic] = 1 / (totals[topic] + beta * size)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def reorder_dishes(
    customers: Customers,
    seating: Seating,
    by_table: np.ndarray,
    betas: np.ndarray,
    gamma: float,
    random: np.random.Generator,
) -> None:
    """Sample each table's topic. `by_table` holds the tokens' words, stably sorted by their table."""
    _, _, word_languages, vocabulary_sizes = customers
    _, table_topics, table_sizes, topic_tables, word_topic, topic_totals = seating
    capacity = len(topic_tables)
    weights = np.empty(capacity)
    end = 0
    for table in np.flatnonzero(table_sizes):
        words = by_table[end : end + table_sizes[table]]
        end += len(words)
        _serve(words, table_topics[table], -1, word_languages, seating)

        for topic in range(capacity):
            weights[topic] = topic_tables[topic]
        weights[_first_empty(topic_tables)] += gamma
        same_word = same_language = 0
        for place, word in enumerate(words):
            language = word_languages[word]
            same_word = same_word + 1 if place and word == words[place - 1] else 0
            same_language = same_language + 1 if place and language == word_languages[words[place - 1]] else 0
            counts, totals = word_topic[word], topic_totals[language]
            above = np.float32(betas[language] + same_word)
            below = np.float32(betas[language] * vocabulary_sizes[language] + same_language)
            for topic in range(capacity):
                weights[topic] *= (np.float32(counts[topic]) + above) / (np.float32(totals[topic]) + below)
            if place % _RESCALE_EVERY == _RESCALE_EVERY - 1:
                _normalize(weights)
        _normalize(weights)

        topic = _draw(weights, random.random())
        if topic < capacity:  # else rounding left the draw past the last weight
            table_topics[table] = topic
        _serve(words, table_topics[table], 1, word_languages, seating)


@njit(cache=True, nogil=True)
def _serve(words: np.ndarray, topic: int, change: int, word_languages: np.ndarray, seating: Seating) -> None:
    seating.topic_tables[topic] += change
    for word in words:
        seating.word_topic[word, topic] += change
        seating.topic_totals[word_languages[word], topic] += change


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _normalize(weights: np.ndarray) -> None:
    """Scale to sum 1, and zero what would soon be subnormal and slow."""
    total = 0.0
    for index in range(len(weights)):
        total += weights[index]
    for index in range(len(weights)):
        weights[index] = weights[index] / total if weights[index] > 1e-200 * total else 0.0


@njit(cache=True, nogil=True)
def _draw(weights: np.ndarray, remaining: float) -> int:
    """Where the running sum of `weights` passes `remaining`; their length if it never does."""
    for index in range(len(weights)):
        remaining -= weights[index]
        if remaining < 0:
            return index
    return len(weights)


@njit(cache=True, nogil=True)
def _first_empty(counts: np.ndarray) -> int:
    """The first place that holds 0, or else the last."""
    for index in range(len(counts)):
        if counts[index] == 0:
            return index
    return len(counts) - 1
