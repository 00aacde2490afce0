import tracemalloc

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse
from scipy.spatial import distance
from scipy.stats import entropy

from clir_topics.applications import similar
from clir_topics.applications.comparison import compare
from clir_topics.cli.similar import command
from clir_topics.errors import InputError
from clir_topics.index import TopicIndex
from clir_topics.models.topics import Mixtures

FORMULAS = {
    "kl": lambda p, q: entropy(p, q, base=2),
    "symmetric-kl": lambda p, q: (entropy(p, q, base=2) + entropy(q, p, base=2)) / 2,
    "js": lambda p, q: (entropy(p, p + q, base=2) + entropy(q, p + q, base=2)) / 2,
    "hellinger": lambda p, q: distance.euclidean(np.sqrt(p), np.sqrt(q)) / np.sqrt(2),
    "cosine": lambda p, q: 1 - distance.cosine(p, q),
    "dot": np.dot,
    "euclidean": distance.euclidean,
}


@pytest.fixture(scope="module")
def index(tmp_path_factory, subject_model, new_texts):
    folder = tmp_path_factory.mktemp("similar")
    rows = [f"d{number:02}\t{text}\n" for number, text in enumerate([*new_texts["nl"], "de het"])]
    (folder / "nl.tsv").write_text("".join(rows))
    return TopicIndex.build(folder / "index", subject_model, "nl", input=folder / "nl.tsv")


@pytest.mark.parametrize("measure", FORMULAS)
def test_each_measure_is_its_formula_averaged_over_members(index, subject_model, new_texts, measure):
    text = subject_model.infer_texts(new_texts["en"][1:2], "en")
    documents = subject_model.infer_texts(new_texts["nl"], "nl")
    values = [[FORMULAS[measure](p.dense()[0], q) for q in qs.dense()] for p, qs in zip(text, documents, strict=True)]
    expected = {f"d{number:02}": value for number, value in enumerate(np.mean(values, axis=0))}
    hits = similar(index, new_texts["en"][1], "en", measure=measure, k=100)
    assert dict(hits) == pytest.approx(expected, abs=1e-4)
    assert {hit.docid for hit in hits[:4]} == {"d01", "d04", "d07", "d10"}


def test_the_command_lists_rank_id_and_score(index):
    result = CliRunner().invoke(
        command, ["--index", index.path, "--language", "EN", "--text", "dogs, cats", "--hits", 2]
    )
    hits = similar(index, "dogs, cats", "en", k=2)
    assert result.stdout.splitlines() == [f"{n}\t{docid}\t{score:.6f}" for n, (docid, score) in enumerate(hits, 1)]


@pytest.mark.parametrize("text", ["", "the", "rivier boot"])
def test_a_text_with_no_known_word_is_refused(index, text):
    with pytest.raises(InputError, match="language"):
        similar(index, text, "en")


def test_many_documents_are_compared_without_a_dense_array():
    documents, topics = 20_000, 1000
    weights = sparse.csr_array((np.ones(documents), np.arange(documents) % topics, np.arange(documents + 1)))
    many = Mixtures(weights, np.zeros(documents), np.full(topics, 1 / topics))
    tracemalloc.start()
    scores = compare([Mixtures(weights[[7]], np.zeros(1), many.prior)], [many], "dot", threads=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(scores[0], np.arange(documents) % topics == 7)
    assert peak < documents * topics * 8 / 4
