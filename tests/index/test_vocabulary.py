import shlex

import pytest
from click.testing import CliRunner

from clir_topics.cli.index import command
from clir_topics.errors import InputError
from clir_topics.formats import Document
from clir_topics.index import TopicIndex
from clir_topics.lucene import Analyzer, AnalyzerSpec
from scripts.benchmarks.stock import stock_index


def meaning(index, term):
    return index.model.vocabularies[index.language].terms[index.model_terms[index.terms.index(term)]]


@pytest.mark.parametrize(
    ("stock_flags", "our_flags", "term"),
    [
        (["-stemmer", "none"], "--language nl --analyzer en --stemmer none", "tabellen"),
        ([], "--language nl --analyzer en", "tabellen"),
        (["-keepStopwords"], "--language nl --analyzer en --keep-stopwords", "tabellen"),
        (["-pretokenized"], "--language nl --pretokenized", "tabellen"),
    ],
)
def test_another_analyzer_is_noticed_and_the_options_named_serve(
    model_folder, dutch, tmp_path, stock_flags, our_flags, term
):
    stock_index(dutch, tmp_path, *stock_flags)
    with pytest.raises(InputError, match=f"look like those of `{our_flags}`"):
        TopicIndex.build(tmp_path, model_folder, "nl")
    arguments = ["--model", str(model_folder), "--index", str(tmp_path), *shlex.split(our_flags)]
    assert CliRunner().invoke(command, arguments, catch_exceptions=False).exit_code == 0
    index = TopicIndex.open(tmp_path)
    assert meaning(index, term) == Analyzer("nl").tokens("tabellen")[0].term
    assert TopicIndex.build(tmp_path, model_folder, "nl", overwrite=True).analyzer == index.analyzer


@pytest.mark.parametrize(
    ("stock_flags", "said", "named"),
    [
        (["-keepStopwords"], None, "--language en --keep-stopwords"),
        (["-stemmer", "krovetz"], None, "--language en --stemmer krovetz"),
        ([], AnalyzerSpec("en", stemmer="none"), "--language en"),
    ],
)
def test_variants_of_the_english_analyzer_are_told_apart(model, english, tmp_path, stock_flags, said, named):
    with pytest.raises(InputError, match=f"those of `{named}`"):
        TopicIndex.build(stock_index(english, tmp_path, *stock_flags), model, "en", analyzer=said)


def test_an_unstemmed_index_gives_the_stemmed_ones_theta(built, model, collection, tmp_path):
    index = TopicIndex.build(tmp_path / "nl", model, "nl", collection, analyzer=AnalyzerSpec("nl", "plain"))
    assert (index.mixtures[0].weights != built.mixtures[0].weights).nnz == 0
    with pytest.raises(InputError, match="built with the analyzer `--language nl --analyzer plain`"):
        TopicIndex.build(tmp_path / "nl", model, "nl", analyzer=AnalyzerSpec("nl"), overwrite=True)


def test_pretokenized_stems_are_not_stemmed_again(built, model, dutch, tmp_path):
    analyzed = Analyzer("nl").tokens_of([document.text for document in dutch])
    stemmed = [Document(d.id, " ".join(t.term for t in tokens)) for d, tokens in zip(dutch, analyzed, strict=True)]
    stock_index(stemmed, tmp_path, "-pretokenized")
    index = TopicIndex.build(tmp_path, model, "nl", analyzer=AnalyzerSpec("nl", "whitespace"))
    assert index.model_terms.tolist() == built.model_terms.tolist()


def test_a_collection_unknown_to_the_model_names_language_and_encoding(model, as_file, tmp_path):
    greek = as_file([Document("a", "Οι λέξεις αυτές είναι άγνωστες 1 2 3")])
    with pytest.raises(InputError, match="check --language and --encoding"):
        TopicIndex.build(tmp_path / "nl", model, "nl", greek)
    assert len(TopicIndex.build(tmp_path / "nl", model, "nl", greek, check_vocabulary=False)) == 1


def test_a_collection_in_the_models_other_language_is_refused(model, english, collection, as_file, tmp_path):
    with pytest.raises(InputError, match="looks like en, not nl"):
        TopicIndex.build(tmp_path / "nl", model, "nl", as_file(english))
    with pytest.raises(InputError, match="looks like nl, not en"):
        TopicIndex.build(tmp_path / "en", model, "en", collection)


def test_a_stop_list_is_read_however_it_was_saved(model_folder, collection, tmp_path):
    (tmp_path / "stop.txt").write_bytes("de\r\néén\r\n".encode("latin-1"))
    places = ["--model", model_folder, "--index", tmp_path / "nl", "--input", collection]
    flags = ["--language", "nl", "--analyzer", "plain", "--stopwords", tmp_path / "stop.txt"]
    assert CliRunner().invoke(command, list(map(str, places + flags)), catch_exceptions=False).exit_code == 0
    index = TopicIndex.open(tmp_path / "nl")
    assert index.analyzer.stopwords == ("de", "één")
    assert "het" in index.terms and "de" not in index.terms
