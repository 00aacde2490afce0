import json

import numpy as np
import pytest
from click.testing import CliRunner

from clir_topics.cli.export import command
from clir_topics.errors import InputError
from clir_topics.index import export_vectors
from clir_topics.lucene import LuceneIndex
from clir_topics.lucene.jvm import java_class


def test_vectors_are_the_chosen_members_theta(built, tmp_path):
    arguments = ["--index", str(built.path), "--output", str(tmp_path / "theta.jsonl"), "--member", "1"]
    assert CliRunner().invoke(command, arguments, catch_exceptions=False).exit_code == 0
    records = [json.loads(line) for line in (tmp_path / "theta.jsonl").read_text().splitlines()]
    vectors = np.array([record["vector"] for record in records])
    assert [record["id"] for record in records] == built.docids
    np.testing.assert_allclose(vectors, built.mixtures[1].dense(), rtol=1e-6)
    np.testing.assert_allclose(vectors.sum(axis=1), 1, rtol=1e-5)


def test_anserinis_dense_indexer_reads_the_folder(built, tmp_path):
    export_vectors(built.path, tmp_path / "vectors")
    places = ["-input", str(tmp_path / "vectors"), "-index", str(tmp_path / "flat")]
    reading = ["-collection", "JsonDenseVectorCollection", "-generator", "DenseVectorDocumentGenerator"]
    java_class("io.anserini.index.IndexFlatDenseVectors").main([*places, *reading, "-quiet"])
    assert LuceneIndex(tmp_path / "flat").documents()[0] == built.docids


def test_an_export_replaces_nothing_unasked(built, tmp_path):
    export_vectors(built.path, tmp_path)
    with pytest.raises(InputError, match="--overwrite"):
        export_vectors(built.path, tmp_path)
    with pytest.raises(InputError, match="inside the index"):
        export_vectors(built.path, built.path / "clir-topics" / "manifest.json", overwrite=True)
    with pytest.raises(InputError, match="from 0 to 1"):
        export_vectors(built.path, tmp_path, member=2, overwrite=True)
