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
from clir_topics.retrieval.fitted import FITTED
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


def test_fused_mixes_its_sources_with_leads_passages_and_a_length_prior(help_index, dense):
    settings = replace(SCORERS["fused"], mu=200, lambda_=0.7, feedback=0, tolerance=0, length_prior=0.3)
    settings = replace(settings, repeats=0.5, passage_mu=240)
    searcher = TopicSearcher(help_index, "en", settings=settings)
    tf, lengths = dense.tf.copy(), dense.lengths.ravel().copy()
    texts = [np.array([dense.columns[term] for term in text], int) for text in dense.texts]
    bonuses = settings.lead * np.exp(-np.arange(48) / 10)
    for document, text in enumerate(texts):
        np.add.at(tf[document], text[:48], bonuses[: len(text)])
        lengths[document] += bonuses[: len(text)].sum()
    models = (tf + 200 * dense.collection) / (lengths[:, None] + 200)

    said = searcher.scorer.evidence(searcher.read([QUERY])[0], 0)
    sums = [sum((np.bincount(*one, len(dense.columns)) for one in own.sources.values()), 0 * tf[0]) for own in said]
    words, translations = [own.word for own in said], np.minimum(sums, 1) ** FITTED["sharpening"]
    rest = [0.3 * dense.muptm(word) + settings.floor + 0 * lengths for word in words]
    wholes = 0.7 * translations @ models.T + rest
    usual = 0.7 * translations @ dense.collection + np.mean(rest, axis=1)

    tokens, holders = dense.tf.sum(axis=0), np.count_nonzero(dense.tf, axis=0)
    bursts = np.log((len(tf) * (1 - np.exp(-tokens / len(tf))) + 2) / (holders + 2))
    bursts = np.exp(translations * tokens @ bursts / (translations @ tokens + 1e-30))
    counts = np.sqrt([dense.words.count(word) for word in words])
    weights = counts * bursts**settings.burstiness
    weights *= counts.sum() / weights.sum()

    def best_passage(text):
        found = [
            translations[:, text[max(start - 10, 0) : start + 10]].sum(axis=1) for start in range(0, len(text), 10)
        ]
        return max(weights @ np.log((0.7 * own + 240 * usual) / 260) for own in found)

    share = settings.passage * (1 - weights @ weights / weights.sum() ** 2)
    scores = (1 - share) * weights @ np.log(wholes) + share * np.array(list(map(best_passage, texts)))
    prior = 0.3 * np.sqrt(counts.sum()) * np.log((lengths + 1) / (dense.lengths.mean() + bonuses.sum() + 1))
    np.testing.assert_allclose(dense.found(searcher), scores + prior, rtol=1e-4)


def test_the_first_hits_borrow_from_their_ten_nearest(help_index, dense):
    before, after = (
        dense.found(TopicSearcher(help_index, "en", neighbours=n, feedback_keeps=0, repeats=0.5)) for n in (0, 2)
    )
    holders, first = np.count_nonzero(dense.tf, axis=0), np.argsort(before, kind="stable")[-200:]
    telling = (holders > 1) & (holders <= len(before) / 10)
    vectors = (np.log(np.maximum(dense.tf, 1)) + (dense.tf > 0)) * np.log((len(before) + 1) / holders) * telling
    vectors = vectors[first] / (np.linalg.norm(vectors[first], axis=1, keepdims=True) + 1e-9)
    cosines = vectors @ vectors.T * (1 - np.eye(200))
    cosines *= cosines >= np.sort(cosines)[:, -10, None] - 1e-7
    cosines *= 2 * (1 - 1 / (3 + 2**0.5))
    before[first] = (before[first] + cosines @ before[first]) / (1 + cosines.sum(axis=1))
    np.testing.assert_allclose(after, before, rtol=1e-3)


def test_a_description_counts_for_little_beside_a_title_and_fully_without_one(help_index):
    searcher = TopicSearcher(help_index, "en")
    wrapper = "Find reports that discuss any aspect of footnotes. Brief references are not relevant."
    titled, wrapped = (searcher.search(query, 5) for query in ("footnotes", {"title": "footnotes", "desc": wrapper}))
    assert len({hit.docid for hit in titled} & {hit.docid for hit in wrapped}) >= 4
    assert searcher.search({"title": "", "desc": wrapper}) == searcher.search(wrapper)
    assert searcher.search({"title": "inserting", "desc": "Put footnotes into text"})[0].docid in dict(titled)


def test_a_function_word_weighs_less_unless_it_is_an_acronym(help_index):
    searcher = TopicSearcher(help_index, "en", feedback=False, burstiness=0, passage=0, function_words=0.2)
    for query, weight in (("how tables", 0.2), ("HOW tables", 1)):
        part = next(part for part in searcher.explain(query, help_index.docids[0]) if part.word == "how")
        assert part.score / np.log(part.probability) == pytest.approx(weight, rel=1e-5)


def test_the_tolerance_hardly_moves_a_score(help_index, dense):
    exact, quick = (dense.found(TopicSearcher(help_index, "en", feedback=0, tolerance=t)) for t in (0, None))
    assert np.corrcoef(exact, quick)[0, 1] > 0.99
