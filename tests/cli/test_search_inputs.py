"""Dictionaries, translated topics and sidecars, on an index with no model."""

import json
import re
import shutil

import pytest

from clir_topics import TopicIndex
from clir_topics.experiments.demo import QRELS, TOPICS
from clir_topics.formats import read_qrels, read_run, read_topics, trec_order


@pytest.fixture
def files(help_dictionary, help_topics, tmp_path, monkeypatch):
    """A working folder with a dictionary, and twelve topics in English, in Dutch, and in both as HC4 has them."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(help_dictionary, "words.tsv")
    english, dutch = dict(list(help_topics[1].items())[:12]), read_topics(TOPICS["nl"], language="nl")
    lines = {"en.tsv": [], "nl.tsv": [], "both.jsonl": []}
    for qid, text in english.items():
        versions = [("eng", "original", text), ("nld", "human translation", dutch[qid]), ("nld", "sockeye2", "tabel")]
        topics = [{"lang": a, "source": b, "topic_title": c, "topic_description": "menu"} for a, b, c in versions]
        lines["both.jsonl"].append(json.dumps({"topic_id": qid, "topics": topics}))
        lines["en.tsv"].append(f"{qid}\t{text}")
        lines["nl.tsv"].append(f"{qid}\t{dutch[qid]}")
    for name, own in lines.items():
        (tmp_path / name).write_text("\n".join(own), encoding="utf-8")
    return tmp_path


@pytest.fixture
def run(clir, bare_index, files):
    """A command with the index and the dictionary, and further options from one string."""
    common = "--index", bare_index.path, "--topic-language", "en", "--dictionary", "words.tsv"
    return lambda command, options: clir(command, *common, *options.split())


def test_translations_come_from_a_file_or_from_inside_the_topics(run):
    plain, translated = (run("search", f"--topics en.tsv {more}").stdout for more in ("", "--translated-topics nl.tsv"))
    inside = "--topics both.jsonl --fields title"
    assert run("search", inside).stdout == plain != translated
    assert run("search", f"{inside} --translation-source human").stdout == translated
    machine = run("search", f"{inside} --translated-topics both.jsonl").stdout
    assert run("search", f"{inside} --translation-source sockeye").stdout == machine not in (plain, translated, "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--topics both.jsonl --translation-source deepl", "sockeye2"),
        ("--topics en.tsv --translation-source human", "--translation-source"),
        ("--topics en.tsv --translated-topics nl.tsv --translation-source human", "--translation-source"),
        ("--topics en.tsv --translated-topics nl.tsv --scorer psq", "psq ignores translated"),
        ("--topics en.tsv --k1 1.2", "fused ignores k1"),
        ("--topics en.tsv --scorer bm25-translated --mu 5", "ignores mu"),
        ("--topics en.tsv --scorer bm25-translated --no-feedback", "ignores feedback"),
        ("--topics en.tsv --scorer bm25", "bm25 ignores --dictionary"),
        ("--topics en.tsv --qrels en.tsv", "--qrels goes with --topic"),
        ("--topics en.tsv --topic nowhere", "'nowhere' is not in en.tsv"),
        ("--query table --docid nowhere", "'nowhere' is not in the index"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused_by_name(run, options, message):
    result = run("search", options)
    assert result.exit_code and not result.stdout and message in result.stderr


def test_any_document_is_explained_with_its_rank_and_parts_that_add_up(run, files):
    options = "--topics en.tsv --translated-topics nl.tsv"
    run("search", f"{options} --output a.run")
    qid, scores = next(iter(read_run("a.run").items()))
    ranking, relevant = trec_order(scores), list(read_qrels(QRELS)[qid])
    for choice, docids in [
        (f"--qrels {QRELS}", relevant),
        (f"--docid {ranking[5]} {ranking[300]}", ranking[5:301:295]),
    ]:
        shown = run("search", f"{options} --topic {qid} --explain {choice}").stdout
        heads = re.split(r"(?m)^ *(\d+)\. (\S+)  \((\S+)\)$", shown)[1:]
        assert sorted(heads[1::4]) == sorted(docids) and "(feedback)" in shown
        for rank, docid, score, parts in zip(*(heads[start::4] for start in range(4)), strict=True):
            added = sum(map(float, re.findall(r"(?m)^ +([+-]\d+\.\d{3})  ", parts)))
            assert int(rank) == ranking.index(docid) + 1
            assert [float(score), added] == pytest.approx([scores[docid]] * 2, abs=0.01)


def test_a_sidecar_alone_repeats_a_search_and_a_reranking(clir, run, files, monkeypatch):
    options = "--topics both.jsonl --fields title --translation-source human --mu 40 --no-feedback --run-tag mine"
    run("search", f"{options} --hits 30 --output out/a.run")
    run("rerank", "--topics en.tsv --scorer psq --run out/a.run --hits 7 --output out/b.run")
    monkeypatch.chdir(files / "out")
    for command, name, hits in [("search", "a.run", 30), ("rerank", "b.run", 7)]:
        again = clir(command, "--settings", f"{name}.json").stdout
        assert again == (files / "out" / name).read_text() and again.count("\n") == 12 * hits


def test_search_does_not_pass_off_a_search_as_a_recorded_reranking(clir, run):
    run("search", "--topics en.tsv --hits 5 --output a.run")
    run("rerank", "--topics en.tsv --scorer psq --run a.run --output b.run")
    result = clir("search", "--settings", "b.run.json")
    assert result.exit_code == 1 and "rerank" in result.stderr


@pytest.mark.parametrize("name", ["words.tsv", "en.tsv", "nl.tsv"])
def test_a_sidecar_names_an_input_that_is_changed_or_missing(clir, run, files, name):
    run("search", "--topics en.tsv --translated-topics nl.tsv --hits 5 --output a.run")
    with open(name, "a") as file:
        file.write("\nmore\tmeer\n")
    assert f"{name} has changed" in clir("search", "--settings", "a.run.json").stderr
    (files / name).unlink()
    assert f"{name}, which is missing" in clir("search", "--settings", "a.run.json").stderr


def test_tuned_settings_serve_a_search_with_the_dictionary(run):
    tuned = run(
        "tune", f"--topics en.tsv --translated-topics nl.tsv --qrels {QRELS} --folds 2 --hits 10 --output s.json"
    )
    assert float(tuned.stdout.split()[2]) > 0.5
    assert run("search", "--topics en.tsv --settings s.json --hits 1").stdout.count("\n") == 12


@pytest.mark.parametrize("with_model", [True, False])
def test_topics_of_names_alone_are_searched(clir, help_model, files, with_model):
    firsts, lasts = (
        ["Ayrton", "Benazir", "Fidel", "Kofi", "Radovan"],
        ["Arafat", "Bhutto", "Chirac", "Yeltsin", "Senna"],
    )
    people = [f"{first} {last}" for first in firsts for last in lasts]
    (files / "d.tsv").write_text("".join(f"{n}\tDeze pagina is van {name}\n" for n, name in enumerate(people)))
    (files / "t.tsv").write_text("".join(f"{n}\t{name}\n" for n, name in enumerate(people)))
    TopicIndex.build("names", help_model if with_model else None, "nl", "d.tsv")
    lines = clir("search", "--index", "names", "--topic-language", "en", "--topics", "t.tsv", "--hits", 1).stdout
    assert [line.split()[:3:2] for line in lines.splitlines()] == [[str(n)] * 2 for n in range(25)]
