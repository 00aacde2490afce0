import numpy as np
import pytest
from click.testing import CliRunner
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from scipy.stats import entropy

from clir_topics.applications import b_cubed, cluster, cluster_files
from clir_topics.applications.clustering import MEASURES
from clir_topics.cli.cluster import command
from clir_topics.errors import InputError
from clir_topics.training import train


@pytest.mark.parametrize("clusters", [3, None])
@pytest.mark.parametrize("measure", ["neighbours", "hellinger"])
def test_subjects_are_found_across_languages(subject_model, new_texts, measure, clusters):
    assert cluster(subject_model, new_texts, clusters, measure=measure) == [1, 2, 3] * 8


@pytest.mark.parametrize("measure", MEASURES)
def test_every_measure_pairs_one_text_a_subject_in_each_language(subject_model, new_texts, measure):
    texts = {language: side[:3] for language, side in new_texts.items()}
    assert cluster(subject_model, texts, 3, measure=measure) == [1, 2, 3] * 2


def test_a_language_whose_few_texts_share_a_subject_joins_that_subject(subject_model, new_texts):
    assert cluster(subject_model, new_texts | {"nl": new_texts["nl"][1:5:3]}, 3)[-2:] == [2, 2]


def test_symmetric_kl_with_complete_linkage_equals_scipys(subject_model, new_texts):
    sides = [subject_model.infer_texts(texts, language) for language, texts in new_texts.items()]
    thetas = [np.vstack([side.dense() for side in member]) for member in zip(*sides, strict=True)]
    apart = sum(pdist(theta, lambda p, q: entropy(p, q) + entropy(q, p)) for theta in thetas)
    expected = hierarchy.fcluster(hierarchy.complete(apart), 5, "maxclust")
    assert b_cubed(cluster(subject_model, new_texts, 5, measure="symmetric-kl"), expected).f1 == 1


@pytest.mark.parametrize("clusters", [1, 2, 4, 5])
def test_equal_and_empty_texts_still_give_the_number_asked_for(subject_model, clusters):
    assert max(cluster(subject_model, {"en": ["boat"] * 4, "nl": [""]}, clusters)) == clusters


def test_a_dictionary_joins_texts_by_words_that_the_model_never_saw(subject_model, tmp_path):
    (tmp_path / "en-nl.tsv").write_text("apple\tvrucht\ntrain\tspoor\n")
    texts = {"en": ["boat apple", "boat train"], "nl": ["boot spoor", "boot vrucht"]}
    assert cluster(subject_model, texts, 2, dictionary=tmp_path / "en-nl.tsv") == [1, 2, 2, 1]
    with pytest.raises(InputError, match="--dictionary does not apply to --measure js"):
        cluster(subject_model, texts, measure="js", dictionary=tmp_path / "en-nl.tsv")


def test_lsa_clusters_too_but_not_by_a_divergence(subject_corpus, new_texts):
    model = train(subject_corpus, 3, method="lsa")
    assert cluster(model, new_texts) == cluster(model, new_texts, measure="cosine") == [1, 2, 3] * 8
    with pytest.raises(InputError, match="signed"):
        cluster(model, new_texts, measure="js")


@pytest.mark.parametrize(
    ("texts", "clusters", "cause"),
    [
        ({"en": ["boat"]}, None, "two documents"),
        ({"en": ["boat", "cash"]}, 3, "from 1 to 2"),
        ({"fr": ["bateau", "argent"]}, 2, "knows en, nl but not fr"),
        ({"nl": ["river fish", "money loan"]}, 2, "language and encoding"),
        ({"en": ["boat"] * 10**6}, 2, "GB of memory"),
    ],
)
def test_input_that_cannot_be_clustered_is_refused(subject_model, texts, clusters, cause):
    with pytest.raises(InputError, match=cause):
        cluster(subject_model, texts, clusters)


def test_the_command_writes_clusters_and_prints_b_cubed(subject_files):
    result = CliRunner().invoke(command, "--model model --input en=en.jsonl nl=nl.jsonl --output out.tsv")
    assert result.stdout == "B-cubed precision 1.0000, recall 1.0000, F1 1.0000\n"
    assert (subject_files / "out.tsv").read_text().splitlines()[11:13] == ["en11\t3", "nl0\t1"]


def test_ids_that_two_languages_share_are_told_apart(subject_files):
    (subject_files / "nl.tsv").write_text("en0\tgeld lening schuld\n")
    clusters = cluster_files("model", {"en": "en.jsonl", "nl": "nl.tsv"}, clusters=3).clusters
    assert (clusters["en:en0"], clusters["nl:en0"]) == (1, 2)


@pytest.mark.parametrize("output", ["en.jsonl", "model/manifest.json"])
def test_the_output_replaces_no_input(subject_files, output):
    with pytest.raises(InputError, match="the input"):
        cluster_files("model", {"en": "en.jsonl"}, output)
