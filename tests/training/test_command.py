import pytest
from click.testing import CliRunner

from clir_topics.cli.train import command
from clir_topics.errors import InputError
from clir_topics.lucene import AnalyzerSpec
from clir_topics.training import Model, train


@pytest.fixture
def run(sources, monkeypatch):
    monkeypatch.chdir(sources["en"].parent)

    def run(arguments):
        result = CliRunner().invoke(command, f"{arguments} --output model --iterations 5", catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return Model.load("model")

    return run


def test_the_command_gives_the_model_that_python_does(run, corpus):
    model = run("--corpus en=en.jsonl NL=nl.jsonl --num-topics 4 2 --alpha 0.5 --seed 3 --chains 2")
    assert model.digest == train(corpus, [2, 4], iterations=5, alpha=0.5, seed=3, chains=2).digest


def test_the_plain_analyzer_goes_to_the_language_that_has_none(run):
    model = run("--corpus en=en.jsonl sw=nl.jsonl --analyzer plain")
    assert list(model.analyzers.values()) == [AnalyzerSpec("en"), AnalyzerSpec("sw", "plain")]


def test_analyzer_options_can_be_kept_to_one_language(run):
    model = run("--corpus en=en.jsonl nl=nl.jsonl --pretokenized --analyzer-for nl")
    assert list(model.analyzers.values()) == [AnalyzerSpec("en"), AnalyzerSpec("nl", "whitespace")]


def test_line_parallel_files_in_another_encoding_are_aligned_by_line(run, sources):
    (sources["en"].parent / "a.en").write_text("river\nmoney\n")
    (sources["en"].parent / "a.el").write_text("ποτάμι\nχρήματα\n", encoding="iso-8859-7")
    model = run("--corpus en=a.en el=a.el --line-parallel --encoding iso-8859-7")
    best = model.lexicons["en", "el"].toarray().argmax(axis=1)
    assert [model.vocabularies["el"].spellings[word] for word in best] == ["ποτάμι", "χρήματα"]


def test_shifted_lines_are_refused_unless_the_user_insists(run, sources, texts):
    (sources["en"].parent / "a.en").write_text("\n".join(list(texts["en"].values())[1:]))
    (sources["en"].parent / "a.nl").write_text("\n".join(list(texts["nl"].values())[:-1]))
    with pytest.raises(InputError, match=r"alignment is wrong.*1 later"):
        run("--corpus en=a.en nl=a.nl --line-parallel")
    assert run("--corpus en=a.en nl=a.nl --line-parallel --no-alignment-check").settings["documents"] == 59
