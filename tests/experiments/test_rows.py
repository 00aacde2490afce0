import csv
import json
import statistics

import pytest

from clir_topics import Model, TopicSearcher, evaluate
from clir_topics.evaluation import fuse
from clir_topics.experiments.grid import run_experiment
from clir_topics.formats import read_run
from clir_topics.retrieval import search_topics

TOPIC_SET = """
[topic_sets.2001]
en = { topics = "clef/2001/topics.en.txt" }
nl = { topics = "clef/2001/topics.nl.txt", documents = "clef/*94-95", qrels = "clef/2001/qrels.nl" }
"""


@pytest.fixture
def run(clef_experiment):
    """Runs a file of this text on one topic set, beside two half dictionaries, translations and a foreign run."""
    folder = clef_experiment.parent
    (folder / "a.tsv").write_text("river\tstroom\nflood\toverstroming\nmoney\tgeld\nloan\tlening\n")
    (folder / "b.tsv").write_text("doctor\tarts\nnurse\tzuster\ncow\tkoe\nwheat\ttarwe\n")
    (folder / "mt.nl.tsv").write_text("41\tstroom oever\n42\tgeld loon\n43\tarts koorts\n44\tboer oogst\n")
    (folder / "theirs.2001.run").write_text("C041 Q0 NH-0 1 2 x\nC041 Q0 AD-0 2 1 x\n")

    def run_text(text, **options):
        (folder / "table.toml").write_text(text + TOPIC_SET, encoding="utf-8")
        return run_experiment(folder / "table.toml", **options)

    return run_text


WITHOUT_A_MODEL = """
grid.directions = "en->nl"
dictionaries."en->nl" = ["a.tsv", "b.tsv"]
search.fused = { feedback = false, cognates = 0 }
eval = { metrics = ["ndcg@20", "rbp"], baseline = "theirs", alpha = 0.1 }
[rows]
theirs = { run = "theirs.{topic_set}.run", label = "Their system & more" }
two = { label = "Two dictionaries" }
title = { fields = "title" }
one = { dictionary = "a.tsv" }
translated = { dictionary = false, translated_topics = "mt.{language}.tsv" }
mt = { scorer = "bm25", topic_language = "{language}", topics = "mt.nl.tsv" }
bm25 = { topic_language = "nl", k1 = 1.2 }
merged = { fuse = ["theirs", "one"], rrf_k = 10 }
"""


def test_a_table_without_a_model_has_each_kind_of_row_and_a_new_label_redoes_no_search(run):
    outcome = run(WITHOUT_A_MODEL)

    folder, runs = outcome.folder.parent, outcome.folder / "runs" / "2001.en-nl"
    means = {result.row: result.means["map"] for result in outcome.results}
    assert [means[row] for row in ("theirs", "two", "one", "translated", "mt", "bm25")] == [0.25, 1, 0.5, 1, 1, 1]
    assert "44" not in read_run(runs / "title.run")  # only its description is in a dictionary
    assert not (outcome.folder / "models").exists()
    assert json.loads((runs / "bm25.run.json").read_text())["settings"]["k1"] == 1.2
    fuse([folder / "theirs.2001.run", runs / "one.run"], folder / "merged", rrf_k=10)
    assert read_run(runs / "merged.run") == read_run(folder / "merged")

    latex = " ".join((outcome.folder / "map.tex").read_text(encoding="utf-8").split())
    assert r"Topic set 2001, en $\rightarrow$ nl." in latex
    assert r"\# & Run & nDCG@20 & RBP(0.8) \\ \midrule a & Their system \& more & 0.2500 & 0.0900 \\" in latex

    relabelled = run(WITHOUT_A_MODEL.replace("Two dictionaries", "Both"), dry_run=True)
    assert [step.split()[0] for step in relabelled.steps] == ["eval", "summarise"]


def test_seeds_are_averaged_into_one_line_and_fields_are_an_axis(run):
    outcome = run("""
        grid = { directions = "en->nl", num_topics = 3, seeds = [1, 2, 3], fields = ["title", "title, desc"] }
        corpora.debates = { en = "europarl/txt/en", nl = "europarl/txt/nl" }
        train.iterations = 2
        eval = { metrics = "map", baseline = "bm25 (title)", show_documents = true }
        [rows]
        bm25 = {}
        topics = { scorer = "muptm", label = "Topics" }
        ours = { label = "Ours", fields = "title", mu = 7 }
        bare = { model = false, dictionary = "a.tsv", fields = "title" }
        """)

    (table,) = outcome.tables
    cells = {label: cell for _, label, cell in table.rows}
    assert list(cells) == [
        *("bm25 (title)", "bm25 (title+desc)", "Topics (title)", "Topics (title+desc)", "Ours", "bare"),
    ]
    runs, qrels = outcome.folder / "runs" / "2001.en-nl", outcome.folder.parent / "clef/2001/qrels.nl"
    seeds = evaluate(qrels, sorted(runs.glob("debates.k3.seed?.topics.title.run")), "map").means.values()
    means = [each["map"] for each in seeds]
    assert len(means) == 3 and statistics.stdev(means) > 0
    assert cells["Topics (title)"].text == f"{statistics.mean(means):.4f} ± {statistics.stdev(means):.4f}"
    assert (cells["Ours"].marks, cells["bm25 (title)"].text) == ("a", "0.0000")
    rows = list(csv.DictReader((outcome.folder / "results.csv").read_text(encoding="utf-8").splitlines()))
    assert [row["seed"] for row in rows if row["row"] in ("ours", "bare")] == ["1", "2", "3", ""]

    (indexes,) = outcome.folder.glob("indexes/*")
    searcher = TopicSearcher(indexes / "lucene", "en", topic_index=indexes / "topics.debates.k3.seed2", mu=7)
    search_topics(searcher, qrels.with_name("topics.en.txt"), by_hand := qrels.with_name("by-hand"), fields="title")
    assert read_run(runs / "debates.k3.seed2.ours.run") == read_run(by_hand)


def test_each_corpus_may_be_unaligned_or_have_a_method_of_its_own(run):
    outcome = run("""
        grid = { directions = "en->nl", num_topics = 4, scorers = "muptm" }
        train = { iterations = 30 }
        eval.metrics = "map"
        [corpora]
        debates = { en = "europarl/txt/en", nl = "europarl/txt/nl", method = "plsa" }
        apart = { en = "wikipedia/en", nl = "wikipedia/nl", unaligned = true, dictionary = "?.tsv" }
        both = { combine = ["debates", "apart"], method = "pclsa" }
        """)
    trained = {path.name: Model.load(path).settings for path in outcome.folder.glob("models/[!.]*")}
    assert {name: (own["method"], own["unaligned_documents"]) for name, own in trained.items()} == {
        "debates.k4": ("plsa", 0),
        "apart.k4": ("jointlda", 80),
        "both.k4": ("pclsa", 80),
    }
    assert [row[1] for row in outcome.tables[0].rows] == ["muptm (debates)", "muptm (apart)", "muptm (both)"]


@pytest.mark.parametrize("name", ["map.tex", "runs/2001.en-nl/bm25.run.json", "runs/2001.en-nl/precision-recall.pdf"])
def test_a_file_of_the_users_among_the_outputs_stops_the_experiment_before_any_work(run, tmp_path, name):
    mine = tmp_path / "table-results" / name
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    with pytest.raises(ValueError, match="did not write this file"):
        run(WITHOUT_A_MODEL)
    assert mine.read_text() == "mine"
    assert not (tmp_path / "table-results" / "indexes").exists()
