"""Each judged query's best documents, as arrays from which `fused`'s first ranking follows for any numbers.

A *link* joins a query word to an index term, and a *clue* is what one source says of a link. A *row* is one word of one
query, and has a cell for each document of that query's pool.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from clir_topics import TopicSearcher
from clir_topics.index.forward import OPENING, STRIDE
from clir_topics.models.simd import LANES
from clir_topics.retrieval.profile import Profile
from clir_topics.retrieval.query import QueryTerm, Reading
from clir_topics.retrieval.scorers.likelihood import DocumentModels
from clir_topics.retrieval.sources.trust import TRUST, Signs, Trust
from clir_topics.retrieval.weighing import is_function_word, log_bursts
from clir_topics.tokens import Tokens

POOL = 64


@dataclass
class Pools:
    profile: Profile
    # By source: its clues' signs, and their links. In one language there are none, and every link is sure.
    clues: dict[str, tuple[np.ndarray, np.ndarray]]
    # By link: its word, P(t|C), and the term's burstiness.
    words: np.ndarray
    shares: np.ndarray
    bursts: np.ndarray
    # Cells by links: the term's count in the document, among its first words, and in its best passage.
    counts: list[sparse.csc_array]
    # By row: its query and word, how often that is said, whether it is a function word, and P(q|d) by topics, which
    # has a last column for the whole collection.
    row_queries: np.ndarray
    row_words: np.ndarray
    repeats: np.ndarray
    is_function: np.ndarray
    topics: np.ndarray
    # Queries by POOL.
    documents: np.ndarray
    lengths: np.ndarray
    is_relevant: np.ndarray


class _Word(NamedTuple):
    """Its links are numbered from `first`. `values` are their P(q|t) under the present numbers."""

    number: int
    first: int
    terms: np.ndarray
    values: np.ndarray


def pools_of(
    searcher: TopicSearcher, queries: Sequence[str], relevant: Sequence[np.ndarray], spare: float = 12
) -> Pools:
    """Links that match in no pool count only towards P(q|C), so each word keeps a sample of about `spare` of them."""
    searcher = searcher.with_settings(replace(searcher.settings, feedback=0, tolerance=0))
    pair, index = searcher.pairs[0], searcher.indexes[0]
    models = DocumentModels(pair, searcher.scorer.search)
    words: dict[QueryTerm, _Word] = {}
    rows, matches, pools, links = [], [], [], 0
    for read, wanted in zip(searcher.read(queries), relevant, strict=True):
        prepared, (reading,) = searcher.scorer.prepare(read), read
        if not (prepared.is_known and len(wanted) and len(said := Counter(reading.terms)) <= LANES):
            continue
        pool = _pool(prepared.best(1000)[0], wanted)
        for term in said:
            if term not in words:
                ids, values = searcher.settings.preset.sources.total(models.column(term).sources)
                words[term] = _Word(len(words), links, ids, values)
                links += len(ids)
        found = _matches(models, reading, words, index.forward.tokens(pool))
        for term, (documents, *rest) in found.items():
            matches.append(np.array([len(rows) * POOL + documents, *rest]))
            is_function = is_function_word(term, pair.language.code)
            rows.append((len(pools), words[term].number, said[term], is_function, _topics(models, term, pool)))
        pools.append((pool, index.lengths[pool].astype(float), np.isin(pool, wanted)))

    cells, matched, *kinds = np.hstack(matches)
    terms, values = (np.concatenate(part) for part in list(zip(*words.values(), strict=True))[2:])
    owners = np.arange(len(words)).repeat([len(word.terms) for word in words.values()])
    mass = np.sqrt(values) * index.probabilities(terms)
    chances = np.minimum(spare * mass / np.bincount(owners, mass)[owners], 1)
    chances[matched.astype(int)] = 1
    kept = np.random.default_rng(0).random(links) < chances
    places, shape = (cells.astype(int), kept.cumsum()[matched.astype(int)] - 1), (len(rows) * POOL, kept.sum())
    counts = [sparse.csc_array((kind, places), shape) for kind in (np.ones(len(cells)), *kinds)]
    for own in counts:
        own.eliminate_zeros()
    return Pools(
        Profile.of(searcher.collection, searcher.topic_language),
        {} if pair.is_monolingual else _clues(searcher, words, kept),
        owners[kept],
        index.probabilities(terms[kept]) / chances[kept],
        log_bursts(index, terms[kept]),
        counts,
        *map(np.array, zip(*rows, strict=True)),
        *map(np.array, zip(*pools, strict=True)),
    )


def _pool(ranking: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The first hits that are not relevant, then relevant ones from all ranks."""
    found = ranking[is_wanted] if (is_wanted := np.isin(ranking, wanted)).any() else wanted
    found = found[:: -(-len(found) // (POOL // 3))]
    return np.concatenate([ranking[~is_wanted][: POOL - len(found)], found])


def _matches(
    models: DocumentModels, reading: Reading, words: dict[QueryTerm, _Word], tokens: Tokens
) -> dict[QueryTerm, tuple[np.ndarray, ...]]:
    """For each token that a query word is linked to: its document, the link, and its weight in the last two `counts`.

    A document's best passage is that under the present numbers.
    """
    weights = models.weighing.weights(reading, models.pair.language.code, lambda term: models.column(term).burstiness)
    documents = np.arange(POOL).repeat(tokens.lengths)
    places = np.arange(len(documents)) - tokens.offsets[documents]
    worth, found = np.zeros((POOL, places.max() // STRIDE + 1)), {}
    for term, weight in weights.items():
        word = words[term]
        at = np.flatnonzero(np.isin(tokens.ids, word.terms))
        found[term] = at, links = at, word.terms.searchsorted(tokens.ids[at])
        stretches = np.zeros_like(worth)
        np.add.at(stretches, (documents[at], places[at] // STRIDE), models.word_weight * word.values[links])
        stretches[:, 1:] += stretches[:, :-1].copy()
        worth += weight * np.log1p(stretches / (models.mixture.passage_mu * models.column(term).usual))
    in_passage = np.isin(worth.argmax(axis=1)[documents] - places // STRIDE, (0, 1))
    opening = np.append(OPENING, 0).take(places, mode="clip")
    return {
        term: (documents[at], words[term].first + links, opening[at], in_passage[at])
        for term, (at, links) in found.items()
    }


def _topics(models: DocumentModels, term: QueryTerm, pool: np.ndarray) -> np.ndarray:
    if (vector := models.column(term).topics) is None:
        return np.zeros(POOL + 1)
    layer = models.topics.layer
    products = layer.products(pool, vector[:, None].repeat(LANES, axis=1), 1)[0]
    return np.append(products, vector @ layer.usual) / models.topic_weight


def _clues(
    searcher: TopicSearcher, words: dict[QueryTerm, _Word], kept: np.ndarray
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    trust, numbers = searcher.pairs[0].part(Trust), kept.cumsum() - 1
    kinds = tuple(kind for kind in searcher.settings.preset.sources.levels[0] if kind.name in TRUST)
    found = {name: [(np.empty((0, len(Signs()))), np.empty(0, int))] for name in TRUST}
    for term, word in words.items():
        clues = trust.clues(term, kinds)
        for name, signs in trust.signs(term, clues).items():
            links = word.first + word.terms.searchsorted(clues[name].ids)
            found[name].append((signs[kept[links]], numbers[links[kept[links]]]))
    return {name: tuple(map(np.concatenate, zip(*own, strict=True))) for name, own in found.items()}
