import shutil
import subprocess
import sys

import numpy as np
import pytest

from clir_topics.corpus import AlignedCorpus
from clir_topics.errors import InputError
from clir_topics.training import Model, TrainingSettings, train, train_and_save
from clir_topics.training.defaults import CorpusSize

METHODS = ["gibbs", "variational", "hdp", "plsa", "lsa"]


@pytest.mark.parametrize("concatenate", [False, True])
@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_finds_a_texts_subject_in_the_other_language(corpus, tmp_path, method, concatenate):
    train(corpus, 6, method=method, concatenate=concatenate).save(tmp_path / "model")
    model = Model.load(tmp_path / "model")
    english = model.infer_texts(["river boat fish stream " * 9, "loan cash debt money " * 9], "en")[0].dense()
    dutch = model.infer_texts(["munt schuld geld lening " * 9, "vis beek rivier boot " * 9], "NL")[0].dense()
    assert (english @ dutch.T).argmax(axis=1).tolist() == [1, 0]


def test_the_lexicons_translate_in_both_directions(corpus):
    model = train(corpus, 3, iterations=2)
    for (source, word), (target, translation) in [(("en", "boat"), ("nl", "boot")), (("nl", "kat"), ("en", "cat"))]:
        row = model.lexicons[source, target][model.vocabularies[source].ids([word])].toarray()
        assert model.vocabularies[target].spellings[row.argmax()] == translation


@pytest.mark.parametrize("method", METHODS)
def test_the_bytes_depend_on_the_seed_and_not_on_threads_or_paths(corpus, tmp_path, bytes_of, method):
    settings = {"num_topics": 4, "method": method, "iterations": None if method == "lsa" else 10}
    for threads in (1, 2, 16):
        train_and_save(corpus, tmp_path / str(threads), threads=threads, **settings)
    assert bytes_of(tmp_path / "1") == bytes_of(tmp_path / "2") == bytes_of(tmp_path / "16")
    assert train(corpus, seed=1, **settings).digest != Model.load(tmp_path / "1").digest


def test_a_model_is_the_same_in_memory_moved_and_saved_again(corpus, tmp_path, bytes_of):
    model = train(corpus, [2, 3], iterations=20)
    model.save(tmp_path / "first")
    loaded = Model.load(shutil.move(tmp_path / "first", tmp_path / "moved"))
    loaded.write(tmp_path / "copy")
    assert (loaded.digest, loaded.settings, loaded.analyzers) == (model.digest, model.settings, model.analyzers)
    assert bytes_of(tmp_path / "copy") == bytes_of(tmp_path / "moved")
    assert loaded.traces[1][-1, 0] == 20
    assert loaded.traces[1][-1, 1] > loaded.traces[1][0, 1]


def test_loading_imports_no_estimator_and_starts_no_java(corpus, tmp_path):
    train(corpus, 2, iterations=1).save(tmp_path / "model")
    code = """
import sys
from clir_topics.training import Model
Model.load(sys.argv[1])
print(*{"sklearn", "numba", "jnius"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "model"], text=True) == "\n"


def test_members_are_ordered_by_size_chain_and_sample_and_equal_single_runs(corpus):
    model = train(corpus, [5, 3], chains=2, samples=2, sample_spacing=3, iterations=12)
    assert [member.num_topics for member in model.members] == [3] * 4 + [5] * 4
    counts = [member.word_topic[0].toarray() for member in model.members]
    assert np.array_equal(counts[5], train(corpus, 5, iterations=12).members[0].word_topic[0].toarray())
    assert not np.array_equal(counts[5], counts[7])


def test_the_default_sweeps_grow_to_fit_the_samples_asked_for(corpus):
    model = train(corpus, 2, burn_in=600, samples=3, sample_spacing=20)
    assert len(model.members) == 3
    assert model.settings["iterations"] > 640
    assert len(train(corpus, 2, samples=4, sample_spacing=200).members) == 4


def test_a_large_corpus_keeps_its_whole_staged_start_and_room_for_samples():
    size = CorpusSize(20_000, 4_000_000)
    plain, sampled = (TrainingSettings(samples=samples).resolved(size) for samples in (None, 5))
    assert (plain.iterations, plain.burn_in) == (90, 50)
    assert sampled.iterations - sampled.burn_in > 4 * 10


def test_pruning_leaves_words_out_of_the_topics_but_not_the_vocabulary(corpus):
    model = train(corpus, 3, iterations=1, min_documents=2, max_document_share=0.9)
    vocabulary, rows = model.vocabularies["en"], model.topic_rows["en"]
    assert {vocabulary.terms[word] for word in np.flatnonzero(rows < 0)} == {"linux", "zebra"}
    in_topics = model.members[0].word_topic[0].sum(axis=1)
    assert np.array_equal(in_topics[rows[rows >= 0]], vocabulary.counts[rows >= 0])


def test_concatenation_gives_a_word_of_both_languages_one_row(corpus):
    model = train(corpus, 3, iterations=1, concatenate=True, min_documents=1, max_document_share=1)
    english, dutch = (model.topic_rows[code][model.vocabularies[code].ids(["linux"])] for code in ("en", "nl"))
    (word_topic,) = model.members[0].word_topic
    assert english == dutch
    assert word_topic[english].sum() == 120


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "texts", [{"en": {"1": "river"}}, {"en": {"1": "river bank", "2": "loan"}, "nl": {"1": "rivier", "3": "geld"}}]
)
def test_the_defaults_serve_a_tiny_corpus(texts, method):
    model = train(AlignedCorpus.from_texts(texts), method=method)
    assert model.infer_texts(["river"], "en")[0].weights.nnz > 0


def test_a_model_knows_its_training_documents(corpus, texts):
    reordered = " ".join(reversed(texts["en"]["d7"].split()))
    others = AlignedCorpus.from_texts({"en": {"a": "river cash", "b": reordered}})
    assert train(corpus, 2, iterations=1).trained_on(others, "en").tolist() == [False, True]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"num_topics": 0}, "--num-topics"),
        ({"num_topics": 10**9}, "20,000"),
        ({"num_topics": [3, 3]}, "--chains"),
        ({"alpha": float("nan")}, "--alpha"),
        ({"seed": -1}, "--seed"),
        ({"method": "nmf"}, "gibbs"),
        ({"method": "lsa", "samples": 2}, "--samples does not apply"),
        ({"method": "variational", "learn_priors": True}, "--learn-priors does not apply to --method variational"),
        ({"sample_spacing": 5}, "--sample-spacing does not apply"),
        ({"iterations": 2.5}, "^--iterations is 2.5; give a whole number"),
        ({"learn_priors": "no"}, "^--learn-priors is 'no'; give true or false$"),
        ({"iteration": 3}, "did you mean iterations"),
        ({"method": "plsa", "scheduler": "unused"}, "--scheduler"),
        ({"iterations": 5, "samples": 3}, "samples"),
        ({"min_documents": 1000}, "too rare"),
    ],
)
def test_settings_that_cannot_work_are_refused(corpus, settings, cause):
    with pytest.raises(InputError, match=cause):
        train(corpus, **settings)


def test_a_job_too_large_for_memory_is_refused_before_it_starts(corpus):
    with pytest.raises(InputError, match="GB of memory"):
        train(corpus, 1000, samples=2 * 10**9, sample_spacing=1)


def test_the_output_is_checked_before_the_corpus_is_read(corpus, tmp_path):
    train_and_save(corpus, tmp_path / "model", iterations=1)
    with pytest.raises(InputError, match="--overwrite"):
        train_and_save({"en": tmp_path / "absent"}, tmp_path / "model")


def test_the_corpus_is_never_replaced(sources):
    for output in (sources["en"], sources["en"].parent):
        with pytest.raises(InputError, match="replace the input"):
            train_and_save(sources, output, overwrite=True)


def test_a_cut_file_is_refused_by_name_and_can_be_trained_over(corpus, tmp_path):
    model = train_and_save(corpus, tmp_path / "model", iterations=1)
    (tmp_path / "model" / "member0.alpha.npy").write_bytes(b"\x93NUMPY")
    with pytest.raises(InputError, match=r"member0\.alpha\.npy.*cut short"):
        Model.load(tmp_path / "model")
    train_and_save(corpus, tmp_path / "model", iterations=1, overwrite=True)
    assert Model.load(tmp_path / "model").digest == model.digest
