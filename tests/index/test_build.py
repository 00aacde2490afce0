import re
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from distributed import LocalCluster

from clir_topics.cli.index import command
from clir_topics.errors import InputError
from clir_topics.formats import Document
from clir_topics.index import TopicIndex, build, export_vectors
from clir_topics.lucene import AnalyzerSpec, postings
from clir_topics.storage.atomic import sole_writer
from scripts.benchmarks.stock import stock_index

DUTCH = ("-language", "nl")


def files(folder):
    return {file.name: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.iterdir() if file.is_file()}


@pytest.mark.parametrize("stored", [(), ("-storePositions",), ("-storeRaw",), ("-storeContents",)])
def test_a_stock_index_with_segments_and_deletions_gives_the_same_arrays(
    built, model, dutch, contents, change, tmp_path, caplog, monkeypatch, stored
):
    monkeypatch.setattr(postings, "_BATCH_TOKENS", 4000)
    doomed = [Document(dutch[0].id + "x", "tabel " + "zzz " * 5000 + "zzzz " * 5000), Document("b", "cel")]
    stock_index(dutch[:40] + doomed[:1], tmp_path, *DUTCH, *stored)
    for part in (dutch[40:80], doomed[1:] + dutch[80:]):
        change(tmp_path, add=part, flags=DUTCH + stored)
    change(tmp_path, delete=[document.id for document in doomed])
    before = files(tmp_path)

    index = TopicIndex.build(tmp_path, model, "nl")

    assert index.has_order == bool(stored) == ("lacks one source of evidence" not in caplog.text)
    different = {name for name, content in contents(built).items() if contents(index)[name] != content}
    assert not different if stored else all(name.startswith(("forward", "term_champ", "has_")) for name in different)
    assert (index.postings != built.postings).nnz == 0
    assert files(tmp_path).items() >= before.items()


def test_stored_text_that_was_not_indexed_gives_no_positions(model, dutch, tmp_path):
    (tmp_path / "stop.txt").write_text("de\nhet\neen\n")
    stock_index(dutch, tmp_path / "nl", "-stemmer", "none", "-stopwords", str(tmp_path / "stop.txt"), "-storeRaw")
    said = AnalyzerSpec("nl", stemmer="none")
    assert not TopicIndex.build(tmp_path / "nl", model, "nl", analyzer=said).has_order


def test_a_changed_index_is_refused_and_the_command_given_infers_only_what_is_new(
    built, model, dutch, contents, change, tmp_path, caplog
):
    caplog.set_level("INFO", "clir_topics")
    folder = tmp_path / "my index"
    first = [Document("gone", "tabel"), Document(dutch[0].id, "oude tekst"), *dutch[1:110]]
    TopicIndex.build(stock_index(first, folder, *DUTCH, "-storePositions"), model, "nl")
    change(folder, ["gone", dutch[0].id], [dutch[0], *dutch[110:]], (*DUTCH, "-storePositions"))

    with pytest.raises(InputError, match="changed since `index` read it") as refusal:
        TopicIndex.open(folder)
    mending = shlex.split(re.search("`clir-topics index (.*)`", str(refusal.value))[1])
    assert CliRunner().invoke(command, mending, catch_exceptions=False).exit_code == 0

    assert "Inferred θ for 11 documents, and kept it for 109" in caplog.text
    assert contents(TopicIndex.open(folder)) == contents(built)


def test_a_topic_index_elsewhere_leaves_the_folder_alone_and_serves_no_other(model, dutch, tmp_path):
    first, second = (stock_index(dutch[n : n + 9], tmp_path / str(n), *DUTCH) for n in (0, 9))
    before = files(first)
    assert len(TopicIndex.build(first, model, "nl", topic_index=tmp_path / "theta")) == 9
    assert files(first) == before and not (first / "clir-topics").exists()
    with pytest.raises(InputError, match="written for another index"):
        TopicIndex.open(second, tmp_path / "theta")
    with pytest.raises(InputError, match="--overwrite"):
        TopicIndex.build(second, model, "nl", topic_index=tmp_path / "theta")


def test_an_existing_index_needs_overwrite(model, dutch, as_file, tmp_path):
    places = {"index": tmp_path / "nl", "topic_index": tmp_path / "theta", "model": model, "language": "nl"}
    TopicIndex.build(input=as_file(dutch[:3]), **places)
    for source in (None, as_file(dutch[:4])):
        with pytest.raises(InputError, match="--overwrite"):
            TopicIndex.build(input=source, **places)
    assert len(TopicIndex.build(input=as_file(dutch[:4]), overwrite=True, **places)) == 4


@pytest.mark.parametrize("users", ["index", "notes.txt", "clir-topics/a.npy", "clir-topics/model/a.txt", "documents"])
def test_what_the_user_wrote_is_never_replaced(built, model, collection, change, tmp_path, users):
    folder = tmp_path / "nl"
    if users != "index":
        shutil.copytree(built.path, folder)
    if "." in users:
        (folder / users).write_text("mine")
    else:
        change(folder, add=[Document("mine", "tabel")], flags=(*DUTCH, "-storePositions"))
    before = files(folder)
    with pytest.raises(InputError, match="did not write"):
        TopicIndex.build(folder, model, "nl", collection, overwrite=True)
    assert files(folder) == before


def test_no_input_is_replaced(model_folder, collection, tmp_path):
    with pytest.raises(InputError, match="would replace the input"):
        TopicIndex.build(collection.parent, model_folder, "nl", collection, overwrite=True)
    with pytest.raises(InputError, match="would replace the input"):
        TopicIndex.build(tmp_path / "nl", model_folder, "nl", collection, topic_index=model_folder, overwrite=True)
    with pytest.raises(InputError, match="inside the input"):
        TopicIndex.build(collection.parent / "nl", model_folder, "nl", collection.parent)


@pytest.mark.parametrize(("held", "rebuild"), [("", True), ("clir-topics", True), ("clir-topics", False)])
def test_a_second_writer_is_refused(built, model, collection, tmp_path, held, rebuild):
    folder = shutil.copytree(built.path, tmp_path / "nl")
    with sole_writer(folder / held), ThreadPoolExecutor(1) as other, pytest.raises(InputError, match="another command"):
        other.submit(TopicIndex.build, folder, model, "nl", collection if rebuild else None, overwrite=True).result()


def test_a_job_too_large_for_memory_says_so_first(model, collection, tmp_path, monkeypatch):
    monkeypatch.setattr(build, "_BASE_BYTES", 2**50)
    with pytest.raises(InputError, match=r"indexing needs about .* GB"):
        TopicIndex.build(tmp_path / "nl", model, "nl", collection)


def test_a_cluster_infers_the_same_theta(built, model, collection, contents, tmp_path):
    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, processes=False, **settings) as cluster:
        index = TopicIndex.build(tmp_path / "nl", model, "nl", collection, scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert contents(index) == contents(built)


def test_a_model_can_be_added_later_and_an_update_keeps_it(built, model, collection, contents, change, tmp_path):
    bare = TopicIndex.build(tmp_path / "nl", language="nl", input=collection)
    assert bare.model is None and bare.terms == built.terms
    with pytest.raises(InputError, match=r"needs topics.*index --model"):
        export_vectors(bare.path, tmp_path / "vectors")
    assert contents(TopicIndex.build(bare.path, model, "nl")) == contents(built)
    change(bare.path, delete=built.docids[:1])
    assert TopicIndex.build(bare.path, language="nl").model_digest == model.digest


@pytest.mark.parametrize("stored", [(), ("-storeContents",)])
def test_without_a_model_another_analyzer_is_still_noticed(dutch, tmp_path, stored):
    assert len(TopicIndex.build(stock_index(dutch, tmp_path / "right", *DUTCH, *stored), language="nl")) == len(dutch)
    with pytest.raises(InputError, match="look like those of `--language nl --analyzer en`"):
        TopicIndex.build(stock_index(dutch, tmp_path / "wrong", *stored), language="nl")
