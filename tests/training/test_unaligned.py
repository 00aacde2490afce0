import json

import numpy as np
import pytest
from click.testing import CliRunner

from clir_topics.cli.train import command
from clir_topics.corpus import AlignedCorpus
from clir_topics.errors import InputError
from clir_topics.lucene import AnalyzerSpec
from clir_topics.training import Model, train, train_and_save
from clir_topics.training.lexicons import model_lexicon

METHODS = ["jointlda", "muto", "pclsa"]
PAIRS = "river rivier,boat boot,money geld,loan lening,dog hond,cat kat,pony paard"


@pytest.fixture
def dictionary(tmp_path):
    (tmp_path / "en-nl.tsv").write_text(PAIRS.replace(" ", "\t").replace(",", "\n"))
    return tmp_path / "en-nl.tsv"


@pytest.fixture(scope="module")
def unrelated(texts):
    """Both halves number their documents from 0, so the ids collide."""
    halves = {"en": list(texts["en"].values())[:30], "nl": list(texts["nl"].values())[30:]}
    return {code: {str(number): text for number, text in enumerate(half)} for code, half in halves.items()}


def subjects_agree(model):
    """Going by words that the dictionary lacks."""
    english = model.infer_texts(["stream fish " * 9, "cash debt " * 9, "bird horse " * 9], "en")[0].dense()
    dutch = model.infer_texts(["vogel " * 18, "beek vis " * 9, "munt schuld " * 9], "nl")[0].dense()
    return (english @ dutch.T).argmax(axis=1).tolist() == [1, 2, 0]


@pytest.mark.parametrize("method", METHODS)
def test_unrelated_texts_and_half_a_dictionary_give_shared_topics(unrelated, dictionary, tmp_path, method):
    corpus = AlignedCorpus.from_texts(unrelated)
    trained = train_and_save(
        corpus, tmp_path / "model", unaligned=True, dictionary=dictionary, num_topics=3, method=method
    )
    model = Model.load(tmp_path / "model")
    assert model.digest == trained.digest and model.settings["unaligned_documents"] == 60
    assert subjects_agree(model)


def test_a_word_that_only_the_dictionary_has_gets_topics_and_a_translation(unrelated, dictionary):
    model = train(AlignedCorpus.from_texts(unrelated), 3, unaligned=True, dictionary=dictionary)
    pony, dog = model.infer_texts(["pony " * 20, "dog " * 20], "en")[0].dense().argmax(axis=1)
    assert pony == dog
    lexicon = model_lexicon(model, "en", "nl")
    assert lexicon.words[lexicon.translations("poni").top(1).ids[0]] == "paard"


def test_a_dictionary_the_other_way_round_gives_the_same_topics(unrelated, dictionary):
    dictionary.write_text("\n".join("\t".join(pair.split()[::-1]) for pair in PAIRS.split(",")))
    assert subjects_agree(train(AlignedCorpus.from_texts(unrelated), 3, unaligned=True, dictionary=dictionary))


def test_muto_can_start_from_spelling_and_shows_its_matching():
    texts = {
        "en": ["president parliament vote", "guitar orchestra song"],
        "nl": ["president parlement stem", "gitaar orkest orchestra"],
    }
    corpus = AlignedCorpus.from_texts({code: {str(n): own[n % 2] for n in range(20)} for code, own in texts.items()})
    matching = model_lexicon(train(corpus, 2, unaligned=True, method="muto"), "en", "nl")
    found = matching.translations("presid")
    assert [matching.words[word] for word in found.ids] == ["president"] and found.values == pytest.approx([1])


@pytest.mark.parametrize("method", ["gibbs", *METHODS, "bitam"])
def test_aligned_and_unaligned_text_train_one_model(corpus, method):
    further = AlignedCorpus.from_texts({"nl": {str(n): "rivier beek boot kano" for n in range(9)}})
    model = train(corpus, 3, unaligned=further, method=method)
    canoe, others = (
        model.infer_texts(["kano " * 20], "nl")[0].dense(),
        model.infer_texts(["cash " * 20, "river " * 20], "en")[0].dense(),
    )
    assert (others @ canoe.T).argmax() == 1
    lexicon = model_lexicon(model, "en", "nl", "aligned")
    assert lexicon.words[lexicon.translations("fish").top(1).ids[0]] == "vis"


def test_the_command_takes_an_index_as_one_side(unrelated, dictionary, tmp_path, monkeypatch):
    from clir_topics.index import TopicIndex

    monkeypatch.chdir(tmp_path)
    for code, side in unrelated.items():
        lines = [json.dumps({"id": id, "contents": text}) for id, text in side.items()]
        (tmp_path / f"{code}.jsonl").write_text("\n".join(lines))
    TopicIndex.build("index", train(AlignedCorpus.from_texts({"nl": unrelated["nl"]}), 2), "nl", "nl.jsonl")

    def run(arguments):
        arguments += " --dictionary en-nl.tsv --num-topics 3 --output model --overwrite"
        assert CliRunner().invoke(command, arguments, catch_exceptions=False).exit_code == 0
        return Model.load("model")

    model = run("--corpus en=en.jsonl nl=index --unaligned")
    assert model.settings["method"] == "jointlda" and model.analyzers["nl"] == AnalyzerSpec("nl")
    assert subjects_agree(model)
    assert subjects_agree(run("--corpus en=en.jsonl --unaligned nl=index"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"unaligned": True, "dictionary": None}, "give --dictionary, or --method muto"),
        ({"method": "gibbs"}, "--dictionary does not apply to --method gibbs"),
        ({"unaligned": True, "dictionary": None, "method": "bitam"}, "--unaligned does not apply to --method bitam"),
        ({"concatenate": True}, "--concatenate does not apply to --method jointlda"),
        ({"strength": 2}, "--strength does not apply to --method jointlda"),
    ],
)
def test_options_that_cannot_work_are_refused(corpus, dictionary, settings, cause):
    with pytest.raises(InputError, match=cause):
        train(corpus, **{"dictionary": dictionary} | settings)


def test_languages_that_nothing_ties_together_are_refused(corpus, dictionary):
    german = AlignedCorpus.from_texts({"de": {"1": "Fluss"}})
    with pytest.raises(InputError, match="there is none in de"):
        train(corpus, unaligned=german)
    with pytest.raises(InputError, match="give two, not en, nl, de"):
        train(corpus, unaligned=german, dictionary=dictionary)


def test_the_dictionary_is_never_replaced_and_a_changed_one_is_another_run(corpus, dictionary, tmp_path):
    with pytest.raises(InputError, match="replace the input"):
        train_and_save(corpus, tmp_path, dictionary=dictionary, overwrite=True)
    first = train(corpus, 2, dictionary=dictionary, iterations=1)
    dictionary.write_text(dictionary.read_text() + "\nfish\tvis")
    assert train(corpus, 2, dictionary=dictionary, iterations=1).settings != first.settings
    assert np.all(first.lexicons["en", "nl"].sum(axis=1) <= 1 + 1e-6)
