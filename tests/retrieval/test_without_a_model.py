"""An index and a dictionary, and nothing else."""

import multiprocessing
import operator

import numpy as np
import pytest

from clir_topics import InputError, TopicSearcher
from clir_topics.formats import read_dictionary, write_dictionary
from clir_topics.retrieval import Query, search_topics

DUTCH = {"n1": "walvis in zee", "n2": "de kat slaapt", "n3": "walvis walvis potvis vis", "n4": "kat en potvis"}


@pytest.fixture
def write(tmp_path):
    def write(name, *entries):
        write_dictionary(tmp_path / name, [(*entry, None)[:3] for entry in entries])
        return tmp_path / name

    return write


@pytest.mark.parametrize("scorer", ["fused", "psq", "lexicon", "bm25-translated"])
def test_a_dictionary_is_enough(bare_index, help_dictionary, help_topics, mean_reciprocal_rank, scorer):
    searcher = TopicSearcher(bare_index, "en", scorer, dictionary=help_dictionary)
    untranslated = mean_reciprocal_rank(TopicSearcher(bare_index, "en", "bm25"), help_topics[1])
    assert mean_reciprocal_rank(searcher, help_topics[1]) > untranslated + 0.15
    hits = searcher.search("printing page numbers", 20)
    assert searcher.rerank("printing page numbers", hits[::-1]) == hits
    for hit, explained in zip(
        hits, searcher.explanations("printing page numbers", [h.docid for h in hits]), strict=True
    ):
        assert explained.score == pytest.approx(hit.score, abs=1e-3)


@pytest.mark.parametrize("choice", [{"scorer": "muptm"}, {"scorer": "relevance"}, {"lambda_": 0.5}])
def test_a_scorer_that_needs_topics_says_so(bare_index, choice):
    with pytest.raises(InputError, match="--model"):
        TopicSearcher(bare_index, "en", **choice)


def test_the_direction_is_found_from_the_index(bare_index, help_dictionary, write, caplog):
    turned = write("nl-en.tsv", *((target, source) for source, target, _ in read_dictionary(help_dictionary)))
    expected = TopicSearcher(bare_index, "en", dictionary=help_dictionary).search("printing footnotes")
    assert "other way round" not in caplog.text
    assert TopicSearcher(bare_index, "en", dictionary=turned).search("printing footnotes") == expected
    assert "other way round" in caplog.text


def test_a_dictionary_into_another_language_is_refused(bare_index, help_dictionary, help_topics, write):
    other = write("en-xx.tsv", *((source, f"zz{target}q") for source, target, _ in read_dictionary(help_dictionary)))
    with pytest.raises(InputError, match="between en and nl"):
        search_topics(TopicSearcher(bare_index, "en", dictionary=other), help_topics[0])


def test_two_dictionaries_add_their_words_and_share_the_common_ones(index_of, write):
    files = write("a.tsv", ("whale", "walvis"), ("cat", "kat")), write("b.tsv", ("whale", "potvis"), ("sea", "zee"))
    searcher = TopicSearcher(index_of(None, "nl", DUTCH), "en", "psq", dictionary=files)
    found = {
        word: {one: weight for one, weight, _ in own} for word, own in searcher.translations("cat sea whale").items()
    }
    assert found == {"cat": {"kat": 1}, "sea": {"zee": 1}, "whale": {"walvis": 0.5, "potvis": 0.5}}


def test_each_index_gets_the_dictionary_of_its_language(index_of, write):
    indexes = [
        index_of(None, "nl", DUTCH),
        index_of(None, "ru", {"r1": "кошка спит", "r2": "кит в море"}),
        index_of(None, "en", {"e1": "a cat sleeps", "e2": "a dog barks"}),
    ]
    files = write("ru.tsv", ("кошка", "cat"), ("кит", "whale")), write("nl.tsv", ("cat", "kat"), ("whale", "walvis"))
    searcher = TopicSearcher(indexes, "en", dictionary=files)
    hits = searcher.search("cats", 4)
    assert {hit.docid for hit in hits} == {"n2", "n4", "r1", "e1"}
    assert [sum(part.score for part in searcher.explain("cats", hit.docid)) for hit in hits] == pytest.approx(
        [hit.score for hit in hits], abs=1e-3
    )


def test_bm25_over_translations_equals_its_formula(index_of, write):
    index = index_of(None, "nl", DUTCH)
    table = write("d.tsv", ("whale", "walvis", 0.9), ("fish", "walvis", 0.1), ("whale", "potvis", 1), ("cat", "kat", 1))
    counts, column = index.postings.toarray().astype(float), index.terms.index
    lengths, expected = counts.sum(axis=0), 0
    for repeats, likelihoods in [(2, {"walvis": 0.9, "potvis": 1}), (1, {"kat": 1})]:
        own = counts[list(map(column, likelihoods))]
        weights = np.array(list(likelihoods.values())) * own.sum(axis=1)
        tf, df = weights @ own / weights.sum(), weights @ (own > 0).sum(axis=1) / weights.sum()
        expected += (
            repeats * np.log(1 + (4.5 - df) / (df + 0.5)) * tf / (tf + 1.2 * (0.3 + 0.7 * lengths / lengths.mean()))
        )
    hits = TopicSearcher(index, "en", "bm25-translated", dictionary=table, k1=1.2, b=0.7).search("whale cat whale")
    assert dict(hits) == pytest.approx(dict(zip(index.docids, expected, strict=True)), abs=1e-4)


def test_rm3_finds_documents_without_the_query_word_in_any_script(index_of):
    texts = {"a": "кит океан", "b": "кит океан волна", "c": "океан глубина"}
    index = index_of(None, "ru", texts | {f"x{number}": f"кошка дом{number}" for number in range(40)})
    assert {hit.docid for hit in TopicSearcher(index, "ru", "bm25").search("кит")} == {"a", "b"}
    searcher = TopicSearcher(index, "ru", "bm25-rm3")
    hits = searcher.search("кит")
    assert hits[2].docid == "c" and searcher.explanations("кит", ["c"])[0].score == pytest.approx(
        hits[2].score, abs=1e-3
    )


@pytest.mark.parametrize("scorer", ["fused", "psq", "bm25-translated", "bm25", "bm25-rm3", "qld"])
@pytest.mark.parametrize("query", ["zzqx", "?!", ""])
def test_rerank_keeps_the_order_for_a_query_that_nothing_knows(bare_index, scorer, query):
    given = bare_index.docids[40:0:-3] + bare_index.docids[50:60]
    hits = TopicSearcher(bare_index, "en", scorer).rerank(query, given)
    assert [hit.docid for hit in hits] == given and (np.diff([hit.score for hit in hits]) < 0).all()


def test_a_translation_of_the_query_is_enough(bare_index):
    hits = TopicSearcher(bare_index, "en").search(Query("zzqx", "voetnoten"), 3)
    assert len(hits) == 3 and all("voetno" in bare_index.text(hit.docid).lower() for hit in hits)


def test_a_spawned_child_searches_as_its_parent(bare_index, help_dictionary):
    searcher = TopicSearcher(bare_index, "en", dictionary=help_dictionary, mu=77)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(operator.methodcaller("search", "footnotes"), [searcher]) == searcher.search("footnotes")
