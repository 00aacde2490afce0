import json
import sys
from pathlib import Path

import pytest

from clir_topics.errors import InputError
from clir_topics.formats import Document, read_documents, read_qrels, read_topics


@pytest.fixture
def ir_datasets(monkeypatch, tmp_path):
    monkeypatch.setenv("IR_DATASETS_HOME", str(tmp_path / "home"))
    module = pytest.importorskip("ir_datasets")
    monkeypatch.setattr(module, "registry", module.util.Registry())
    return module


@pytest.mark.parametrize("source", ["irds:bees/test", "bees/test", Path("irds:bees/test")])
def test_an_id_serves_as_documents_topics_and_qrels(ir_datasets, save, source):
    files = save("a\tbijen\n", "docs"), save("1\tbees\n", "queries"), save("1 0 a 2\n", "qrels")
    ir_datasets.registry.register("bees/test", ir_datasets.create_dataset(*files))
    assert list(read_documents(source)) == [Document("a", "bijen")]
    assert read_topics(source, language="en") == {"1": "bees"}
    assert read_qrels(source) == {"1": {"a": 2}}


def test_neuclirs_translations_are_chosen_by_language_and_source(ir_datasets, save):
    versions = [("eng", "original", "Bees"), ("rus", "human translation", "Пчёлы"), ("rus", "google", "Пчела")]
    keys = ("lang", "source", "topic_title", "topic_description", "topic_narrative")
    topics = [dict(zip(keys, (*version, "?", "!"), strict=True)) for version in versions]
    file = ir_datasets.util.LocalDownload(save(json.dumps({"topic_id": "7", "topics": topics})))
    queries = ir_datasets.formats.ExctractedCCQueries(
        file, "ru", filter_lwq=False, cls=ir_datasets.formats.ExctractedCCNoReportQuery
    )
    ir_datasets.registry.register("bees", ir_datasets.Dataset(queries))
    assert read_topics("bees", language="en") == {"7": "Bees ?"}
    assert read_topics("bees", language="ru", topic_source="human", fields="title,narr") == {"7": "Пчёлы !"}
    with pytest.raises(InputError, match="has no qrels"):
        read_qrels("bees")


def test_fields_named_by_language_are_versions(ir_datasets):
    from ir_datasets.datasets.trec_mandarin import TrecMandarinQuery
    from ir_datasets.datasets.trec_spanish import TrecSpanish4Query

    class Queries(ir_datasets.formats.BaseQueries):
        def queries_iter(self):
            yield TrecMandarinQuery("1", "Bees", "蜜蜂", "Who?", "谁", "All.", "都")
            yield TrecSpanish4Query("2", "Abejas", "Wasps", "y miel", "and honey")

        def queries_lang(self):
            return None

    ir_datasets.registry.register("bees", ir_datasets.Dataset(Queries()))
    assert read_topics("bees", language="en") == {"1": "Bees Who?", "2": "Wasps and honey"}
    assert read_topics("bees", language="zh", fields="narr") == {"1": "都"}
    assert read_topics("bees", language="es") == {"2": "Abejas y miel"}


def test_a_declared_language_must_agree(ir_datasets, save):
    documents = ir_datasets.formats.TsvDocs(ir_datasets.util.LocalDownload(save("a\tbijen\n")), lang="nl")
    ir_datasets.registry.register("bees", ir_datasets.Dataset(documents))
    with pytest.raises(InputError, match="in 'nl', not 'de'"):
        list(read_documents("bees", language="de"))


def test_an_unknown_name_is_a_missing_file_unless_it_has_the_prefix(ir_datasets):
    with pytest.raises(InputError, match="No such file"):
        read_qrels("absent")
    with pytest.raises(InputError, match="no such id"):
        read_qrels("irds:absent")


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ir_datasets", None)
    with pytest.raises(InputError, match="pip install ir_datasets"):
        read_qrels("irds:bees")
