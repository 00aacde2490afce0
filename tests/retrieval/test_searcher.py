from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clir_topics import AlignedCorpus, InputError, TopicSearcher, train
from clir_topics.experiments.demo import CORPUS
from clir_topics.formats import read_documents, trec_order
from clir_topics.resources import map_threads
from clir_topics.retrieval import SCORERS
from clir_topics.retrieval.ranking import best
from scripts.benchmarks.stock import StockSearcher

QUERY = "inserting a macro in footers"


@pytest.mark.parametrize("scorer", [name for name in SCORERS if name != "bitam"])
def test_reranking_every_document_equals_searching(help_index, scorer):
    searcher = TopicSearcher(help_index, "en", scorer)
    hits = searcher.search(QUERY, 10_000)
    reranked = searcher.rerank(QUERY, [SimpleNamespace(docid=docid, score=0) for docid in help_index.docids])
    assert len(reranked) == len(help_index)
    if scorer.startswith("qld"):  # Lucene gives some matches 0, as it gives the documents without a query word
        hits = [hit for hit in hits if hit.score > 0]
    assert reranked[: len(hits)] == hits
    assert searcher.rerank(QUERY, []) == []


@pytest.mark.parametrize("scorer", ["bm25", "qld"])
def test_lucene_scorers_rank_as_anserini_does(help_index, scorer):
    stock = StockSearcher(help_index.path, "nl", scorer).search("macro's in tabellen invoegen", 50)
    hits = TopicSearcher(help_index, "nl", scorer).search("macro's in tabellen invoegen", 50)
    assert [hit.docid for hit in hits] == [docid for docid, _ in stock]


def test_fused_beats_every_other_scorer(help_index, help_topics, mean_reciprocal_rank):
    scores = {
        name: mean_reciprocal_rank(TopicSearcher(help_index, "en", name), help_topics[1])
        for name in SCORERS
        if name != "bitam"
    }
    assert max(scores, key=scores.get) == "fused"
    assert scores["fused"] > scores["bm25"] + 0.3


def test_feedback_moves_documents_but_not_the_first(help_index, help_topics):
    queries, keeps = help_topics[1], SCORERS["fused"].feedback_keeps
    before, after = (
        [[hit.docid for hit in hits] for hits in searcher.batch_search(list(queries.values()), list(queries)).values()]
        for searcher in (TopicSearcher(help_index, "en", feedback=on) for on in (False, True))
    )
    assert before != after
    assert [docids[:keeps] for docids in before] == [docids[:keeps] for docids in after]


def test_threads_may_share_a_searcher(help_index, help_topics):
    queries = help_topics[1]
    expected = TopicSearcher(help_index, "en").batch_search(list(queries.values()), list(queries))
    assert map_threads(TopicSearcher(help_index, "en").search, queries.values(), 4) == list(expected.values())


@pytest.mark.parametrize("query", ["", "the of", "qqqzzz", '*:* AND ( "'])
def test_a_query_that_nothing_knows_has_no_hits(help_index, query):
    assert TopicSearcher(help_index, "en").search(query) == []


def test_equal_scores_come_in_trec_evals_order(help_model, index_of):
    index = index_of(help_model, "nl", dict.fromkeys(["b", "a", "d", "c"], "tabel invoegen") | {"e": ""})
    hits = TopicSearcher(index, "en", feedback=False).search("table", 3)
    assert [hit.docid for hit in hits] == trec_order(dict(hits)) == ["d", "c", "b"]


def test_names_cognates_and_compounds_find_what_training_never_saw(help_model, index_of):
    texts = {"name": "Zwaluwenburg tekst", "cognate": "pesticiden tekst", "compound": "keukentabel tekst", "z": "tekst"}
    searcher = TopicSearcher(index_of(help_model, "nl", texts), "en")
    found = [searcher.search(word)[0].docid for word in ("Zwaluwenburg", "pesticidal", "table")]
    assert found == ["name", "cognate", "compound"]


def test_a_quoted_function_word_is_not_a_shared_word(help_model, index_of):
    index = index_of(help_model, "nl", {"quote": "you you you", "plain": "tekst"})
    assert TopicSearcher(index, "en", "unigram").search("you") == []


def test_one_ranking_covers_indexes_in_two_languages(help_model, index_of):
    english = index_of(help_model, "en", {"en-print": "print the page on a printer", "en-font": "choose a bold font"})
    dutch = index_of(
        help_model, "nl", {"nl-print": "pagina afdrukken op een printer", "nl-font": "kies een vet lettertype"}
    )
    searcher = TopicSearcher([english, dutch], "en")
    assert {hit.docid for hit in searcher.search("printing pages", 2)} == {"en-print", "nl-print"}
    assert {hit.docid for hit in searcher.search("bold fonts", 2)} == {"en-font", "nl-font"}
    assert searcher.text("nl-font") == "kies een vet lettertype"


def test_indexes_that_do_not_belong_together_are_refused(help_model, help_index, index_of):
    twin = index_of(help_model, "en", {help_index.docids[5]: "text"})
    with pytest.raises(InputError, match=f"{help_index.docids[5]}.* too"):
        TopicSearcher([help_index, twin], "en")
    other = train(AlignedCorpus.from_texts({"en": {"1": "text"}, "nl": {"1": "tekst"}}), 2, iterations=2)
    with pytest.raises(InputError, match="another model"):
        TopicSearcher([help_index, index_of(other, "nl", {"x": "tekst"})], "en")


def test_chinese_works_in_both_directions(index_of):
    words = {
        "river": "河流",
        "bank": "银行",
        "university": "大学",
        "computer": "计算机",
        "doctor": "医生",
        "rice": "大米",
    }
    random = np.random.default_rng(0)
    pairs = {str(number): random.choice(list(words), 3, replace=False) for number in range(80)}
    texts = {
        "en": {id: " ".join(chosen) for id, chosen in pairs.items()},
        "zh": {id: "".join(words[word] for word in chosen) for id, chosen in pairs.items()},
    }
    model = train(AlignedCorpus.from_texts(texts), 6, iterations=30)
    chinese = TopicSearcher(index_of(model, "zh", {word: f"我们的{text}很好" for word, text in words.items()}), "en")
    english = TopicSearcher(index_of(model, "en", {word: f"our good {word}" for word in words}), "zh")
    assert [chinese.search(word)[0].docid for word in words] == list(words)
    assert [english.search(f"关于{text}")[0].docid for text in words.values()] == list(words)


def test_lsa_ranks_by_cosine(index_of):
    texts = {language: {d.id: d.text for d in list(read_documents(path))[:200]} for language, path in CORPUS.items()}
    model = train(AlignedCorpus.from_texts(texts), 20, method="lsa")
    index = index_of(model, "nl", texts["nl"])
    point = model.infer_texts(["macro dialog dialog"], "en")[0].dense()[0]
    scores = dict(TopicSearcher(index, "en", "muptm").search("macro dialog dialog", 200))
    np.testing.assert_allclose([scores[d] for d in index.docids], index.mixtures[0].dense() @ point, atol=1e-5)
    assert TopicSearcher(index, "en").search("macro dialog")
    with pytest.raises(InputError, match="LSA has no probabilities"):
        TopicSearcher(index, "en", "muptm-unigram")


def test_the_defaults_suit_the_collections_lengths(help_model, help_index, index_of):
    short, usual = (
        TopicSearcher(index, "en").settings for index in (index_of(help_model, "nl", {"a": "tekst"}), help_index)
    )
    assert short.lambda_ < 0.5 < usual.lambda_ and short.mu < usual.mu and short.length_prior == 0 < usual.length_prior


def test_an_explanation_names_real_words_and_its_shares_make_up_the_probability(help_index):
    searcher = TopicSearcher(help_index, "en", feedback=False, length_prior=0, burstiness=0, passage=0)
    hit = searcher.search("printing footnotes")[0]
    terms = searcher.explain("printing footnotes", hit.docid)
    assert sum(np.log(term.probability) for term in terms) == pytest.approx(hit.score, rel=1e-5)
    assert all(sum(term.shares.values()) == pytest.approx(1) for term in terms)
    terms.sort(key=lambda term: term.word, reverse=True)
    assert terms[1].translations[0][0].lower() in ("voetnoot", "voetnoten")
    assert terms[1].topics and {"aligned", "topics"} <= terms[1].shares.keys()


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 3000), st.integers(1, 12), st.integers(1, 500))
def test_the_best_are_those_that_a_full_sort_gives(size, count, distinct):
    scores = np.random.default_rng(size).integers(distinct, size=size).astype(np.float32)
    assert best(scores, count).tolist() == np.argsort(scores, kind="stable")[::-1][:count].tolist()
