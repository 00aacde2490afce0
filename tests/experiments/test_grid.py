import csv
import json
from collections import Counter

from clir_topics.experiments.grid import run_experiment
from clir_topics.formats import read_run
from clir_topics.index import TopicIndex
from clir_topics.retrieval import Settings
from clir_topics.retrieval.profile import Profile


def verbs(outcome):
    return Counter(step.split()[0] for step in outcome.steps)


def test_the_shipped_clef_file_plans_its_whole_grid_with_one_index_for_each_collection(clef_experiment):
    models, collections, tasks = 3 * 3, 3, 3 * 2
    assert verbs(run_experiment(clef_experiment, dry_run=True)) == {
        "train": models,
        "index": collections * (1 + models),
        "search": tasks * (1 + 4 * models),
        "eval": tasks,
        "summarise": 1,
    }


def test_the_clef_experiment_runs_on_look_alikes_and_redoes_only_what_changed(clir, clef_experiment, edit):
    edit("[400, 1000, 2200]", '[4, 8]\ntopic_sets = ["2003"]')
    edit('["europarl", "wikipedia", "both"]', '["both"]')
    edit("[search]", "[train]\nalpha = 0.1\n[search]")

    first = run_experiment(clef_experiment)

    rows = list(csv.DictReader((first.folder / "results.csv").read_text().splitlines()))
    assert len(rows) == len(first.results) == 2 * (1 + 4 * 2)
    assert {(row["direction"], row["topics"]) for row in rows} == {("en->nl", "4"), ("nl->en", "3")}
    assert {row["map"] for row in rows if row["scorer"] == "bm25"} == {"0.0000"}
    assert {row["map"] for row in rows if row["scorer"] == "fused"} == {"1.0000"}
    assert min(float(row["map"]) for row in rows if row["scorer"] == "muptm") > 0.75
    assert list(read_run(first.folder / "runs/2003.en-nl/both.k8.fused.run")) == ["141", "142", "143", "144"]
    assert (first.folder / "map.pdf").read_bytes().startswith(b"%PDF")

    again = clir("experiment", clef_experiment)
    assert "Steps done: 0." in again.stderr
    assert again.stdout.split()[:5] == ["#", "Run", "MAP", "P@10", "Recall@1000"]
    assert "Topic set Direction Topics Corpus Row K=4 K=8" in " ".join(again.stdout.split())

    qrels = clef_experiment.parent / "clef/2003/qrels.nl"
    qrels.write_text(qrels.read_text() + "141 0 NH-1 1\n")
    assert run_experiment(clef_experiment).steps == ["eval runs/2003.en-nl/report.html", "summarise results.csv"]

    edit("[4, 8]", "[6, 8]")
    assert verbs(run_experiment(clef_experiment, dry_run=True)) == {
        "train": 1,
        "index": 2,
        "search": 8,
        "eval": 2,
        "summarise": 1,
    }


def test_an_existing_index_is_searched_with_a_dictionary_and_left_unchanged(clir, clef_experiment):
    folder = clef_experiment.parent
    sides = [f"{language}={folder}/europarl/txt/{language}" for language in ("en", "nl")]
    clir("train", "--corpus", *sides, "--output", folder / "model")
    TopicIndex.build(folder / "mine", folder / "model", "nl", [folder / "clef/nrc94-95", folder / "clef/ad94-95"])
    before = {path: path.read_bytes() for path in (folder / "mine").rglob("*") if path.is_file()}
    (folder / "en-nl.tsv").write_text("river\tstroom\nmoney\tgeld\ndoctor\tarts\nfarmer\tboer\n")
    (folder / "small.toml").write_text(
        """
        grid = { directions = "en->nl", scorers = "lexicon" }
        dictionaries = { "en->nl" = "en-nl.tsv" }
        search = { fields = "title" }
        corpora.debates = { en = "europarl/txt/en", nl = "europarl/txt/nl" }
        topic_sets.2001.en = { topics = "clef/2001/topics.en.txt" }
        topic_sets.2001.nl = { index = "mine", qrels = "clef/2001/qrels.nl" }
        """
    )

    (result,) = run_experiment(folder / "small.toml").results

    assert (result.corpus, result.scorer, result.means["map"]) == ("debates", "lexicon", 1)
    assert {path: path.read_bytes() for path in (folder / "mine").rglob("*") if path.is_file()} == before
    (folder / "en-nl.tsv").write_text("river\tstroom\n")
    assert verbs(run_experiment(folder / "small.toml", dry_run=True)) == {"search": 1, "eval": 1, "summarise": 1}


def test_an_experiment_searches_with_the_settings_that_search_would_choose(clef_experiment):
    folder = clef_experiment.parent
    (folder / "small.toml").write_text(
        """
        grid.directions = "en->nl"
        search.fused = { lambda = 0.9, feedback = true }
        corpora.debates = { en = "europarl/txt/en", nl = "europarl/txt/nl" }
        topic_sets.2001.en = { topics = "clef/2001/topics.en.txt" }
        topic_sets.2001.nl = { documents = ["clef/nrc94-95", "clef/ad94-95"], qrels = "clef/2001/qrels.nl" }
        """
    )
    run_experiment(folder / "small.toml")
    (sidecar,) = folder.glob("small-results/runs/*/*.run.json")
    assert json.loads(sidecar.read_text())["settings"] == Settings.choose(None, Profile(20), lambda_=0.9).as_dict()
