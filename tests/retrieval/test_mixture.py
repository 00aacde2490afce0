"""Each scorer against its formula in dense numpy, from text analyzed afresh."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from clir_topics import TopicSearcher
from clir_topics.experiments.demo import DOCUMENTS
from clir_topics.formats import read_documents
from clir_topics.lucene import Analyzer
from clir_topics.retrieval import SCORERS
from clir_topics.training.lexicons import model_lexicon

FLOOR = 1e-9
# A word of both languages, said twice; words that need translating; and one that nothing knows.
QUERY = "macro printing macro footnotes qqqzzz"


class Dense:
    def __init__(self, index):
        self.model, self.docids = index.model, index.docids
        texts = {document.id: document.text for document in read_documents(DOCUMENTS)}
        self.texts = [
            [token.term for token in tokens] for tokens in Analyzer("nl").tokens_of([texts[d] for d in self.docids])
        ]
        self.columns = {term: i for i, term in enumerate(sorted({term for text in self.texts for term in text}))}
        self.tf = np.zeros((len(texts), len(self.columns)))
        for row, text in zip(self.tf, self.texts, strict=True):
            for term, count in Counter(text).items():
                row[self.columns[term]] = count
        self.lengths, self.collection = (self.tf.sum(axis=1, keepdims=True), self.tf.sum(axis=0) / self.tf.sum())
        self.thetas = [mixtures.dense() for mixtures in index.mixtures]
        self.words = QUERY.split()

    def smoothed(self, mu):
        return (self.tf + mu * self.collection) / (self.lengths + mu)

    def id(self, word):
        return self.model.vocabularies["en"].ids([Analyzer("en").tokens(word)[0].term])[0]

    def vector(self, weights):
        vector = np.zeros(len(self.columns))
        for term, weight in weights.items():
            if term in self.columns:
                vector[self.columns[term]] += weight
        return vector

    def shared(self, word):
        return self.vector({Analyzer("nl").tokens(word)[0].term: 1})

    def induced(self, word):
        ids, values = model_lexicon(self.model, "en", "nl", "ti+cue").translations(Analyzer("en").tokens(word)[0].term)
        return self.vector({self.model.vocabularies["nl"].terms[i]: p for i, p in zip(ids, values, strict=True)})

    def aligned(self, word):
        column = self.model.lexicons["nl", "en"][:, [self.id(word)]].toarray().ravel() * (self.id(word) >= 0)
        return self.vector(dict(zip(self.model.vocabularies["nl"].terms, column, strict=True)))

    def translate(self, weights, mu):
        return self.smoothed(mu) @ weights if weights.any() else FLOOR

    def unigram(self, word, mu=1000):
        return self.translate(self.shared(word), mu)

    def lexicon(self, word):
        return self.translate(self.shared(word) if self.shared(word).any() else self.induced(word), 1000)

    def muptm(self, word):
        if self.id(word) < 0:
            return FLOOR
        row = self.model.topic_rows["en"][self.id(word)]
        pairs = zip(self.model.members, self.thetas, strict=True)
        return np.mean([theta @ topics.phi(0)[row] for topics, theta in pairs], axis=0)

    def in_english(self, word):
        counts = self.model.vocabularies["en"].counts
        return (counts[self.id(word)] * (self.id(word) >= 0) + 0.5) / counts.sum()

    def psq(self, word):
        return 0.9 * self.translate(self.aligned(word), 0) + 0.1 * self.in_english(word)

    def scores(self, probability):
        return sum(np.log(probability(word)) for word in self.words)

    def found(self, searcher):
        scores = dict(searcher.search(QUERY, 10_000))
        return np.array([scores[docid] for docid in self.docids])


@pytest.fixture(scope="module")
def dense(help_index):
    return Dense(help_index)


@pytest.mark.parametrize(
    ("scorer", "changes", "formula"),
    [
        ("unigram", {}, Dense.unigram),
        ("unigram", {"mu": 20}, lambda dense, q: dense.unigram(q, 20)),
        ("muptm", {}, Dense.muptm),
        ("muptm-unigram", {"lambda_": 0.3}, lambda dense, q: 0.3 * dense.unigram(q) + 0.7 * dense.muptm(q)),
        ("lexicon", {}, Dense.lexicon),
        ("muptm-lexicon", {"lambda_": 0.6}, lambda dense, q: 0.6 * dense.lexicon(q) + 0.4 * dense.muptm(q)),
        ("psq", {}, Dense.psq),
    ],
)
def test_a_scorer_equals_its_formula(help_index, dense, scorer, changes, formula):
    found = dense.found(TopicSearcher(help_index, "en", scorer, **changes))
    np.testing.assert_allclose(found, dense.scores(lambda word: formula(dense, word)), rtol=1e-5)


def test_relevance_adds_the_divergence_over_words_and_topics(help_index, dense):
    first = dense.scores(lambda word: 0.5 * dense.unigram(word) + 0.5 * dense.muptm(word))
    top = np.argsort(-first)[:10]
    posterior = np.exp((first[top] - first[top[0]]) * 2 / np.sqrt(5))

    def gain(models, usual, count):
        relevant = posterior / posterior.sum() @ models[top]
        weights = relevant * np.log(np.maximum(relevant / usual, 1))
        kept = np.argsort(-weights, kind="stable")[:count]
        return np.log1p(models[:, kept] / (4 * usual[kept])) @ weights[kept] / weights[kept].sum()

    theta, settings = help_index.mixtures[-1].weights.toarray(), SCORERS["relevance"]
    gains = gain(dense.tf / dense.lengths, dense.collection, settings.feedback_words)
    gains += settings.feedback_topics * gain(theta, theta.mean(axis=0) + 1e-30, 25)
    found = dense.found(TopicSearcher(help_index, "en", "relevance", lambda_=0.5))
    np.testing.assert_allclose(found, first + 5 * settings.feedback * gains, rtol=1e-4, atol=1e-4)


def test_fused_mixes_its_sources_term_by_term_with_leads_and_a_length_prior(help_index, dense):
    settings = replace(SCORERS["fused"], mu=200, lambda_=0.7, feedback=0, tolerance=0)
    searcher = TopicSearcher(help_index, "en", settings=settings)
    tf, lengths = dense.tf.copy(), dense.lengths.ravel().copy()
    for document, text in enumerate(dense.texts):
        for place, term in enumerate(text[:48]):
            bonus = settings.lead * np.exp(-place / 10)
            tf[document, dense.columns[term]] += bonus
            lengths[document] += bonus
    models = (tf + 200 * dense.collection) / (lengths[:, None] + 200)
    said = {word: sources for word, sources, _ in searcher.scorer.evidence(searcher.read([QUERY])[0], 0)}

    def probability(word):
        weights = sum((np.bincount(*terms, len(dense.columns)) for terms in said[word].values()), 0 * dense.collection)
        mixed = 0.7 * (models @ weights if weights.any() else FLOOR) + 0.3 * dense.muptm(word)
        return (1 - settings.background) * mixed + settings.background * dense.in_english(word) + settings.floor

    prior = (
        settings.length_prior
        * np.sqrt(5)
        * np.log((lengths + 1) / (dense.lengths.mean() + settings.lead * np.exp(-np.arange(48) / 10).sum() + 1))
    )
    english, ids = dense.model.vocabularies["en"], np.array([dense.id(word) for word in dense.words])
    bursts = (
        (english.counts[ids] * (ids >= 0) + 3) / (english.document_counts[ids] * (ids >= 0) + 2.5)
    ) ** settings.burstiness
    scores = sum(
        burst / bursts.mean() * np.log(probability(word)) for burst, word in zip(bursts, dense.words, strict=True)
    )
    np.testing.assert_allclose(dense.found(searcher), scores + prior, rtol=1e-5)


def test_the_tolerance_hardly_moves_a_score(help_index, dense):
    exact, quick = (dense.found(TopicSearcher(help_index, "en", feedback=0, tolerance=t)) for t in (0, None))
    assert np.corrcoef(exact, quick)[0, 1] > 0.99
