import pytest
from click.testing import CliRunner

from clir_topics.cli import main
from clir_topics.experiments.experiment_file import read_experiment


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("num_topics =", "num_topic =", "grid.num_topic: there is no such key; did you mean num_topics?"),
        ("[search]", "[serach]", "serach: there is no such key; did you mean search?"),
        ('qrels = "clef/2003/qrels.nl"', 'qrel = "x"', "topic_sets.2003.nl.qrel: there is no such key"),
        ('qrels = "clef/2003/qrels.nl"', "", "topic_sets.2003.nl.qrels: this key is missing"),
        ('"muptm-unigram"', '"muptm_unigram"', "did you mean muptm-unigram?"),
        ('"wikipedia", "both"]', '"wikipdia"]', "grid.corpora: there is no 'wikipdia'"),
        ("[400, 1000,", '["400", 1000,', "grid.num_topics: the value is '400'; give a whole number"),
        ("[400, 1000,", "[400, 400,", "400 is listed twice"),
        ("[400, 1000,", "[0, 1000,", "grid.num_topics: "),
        ('"en->nl"', '"en-nl"', "'en-nl' is no direction"),
        ('"en->nl"', '"en->dutch"', "grid.directions: there is no analyzer for 'dutch'"),
        ("require_relevant = true", 'require_relevant = "no"', "give true or false"),
        ("require_relevant = true", 'test = "wilcoxon"', "test is 'wilcoxon'"),
        ("require_relevant = true", 'baseline = "bm52"', "eval.baseline: there is no run 'bm52'"),
        ('"precision@10"', '"precision"', "eval.metrics: the metric 'precision' needs a cutoff"),
        ("[search]", '[train]\nmethod = "gibs"\n[search]', "train: there is no method 'gibs'"),
        ("[search]", "[search]\nhits = 0", "search.hits"),
        ("[eval]", "[search.fused]\nmu = -1\n[eval]", "search.fused: mu is -1"),
        ("[eval]", "[search.fused]\nlamda = 1\n[eval]", "did you mean lambda?"),
        ("clef/glasgow-herald95", "clef/herald", "topic_sets.2003.en.documents: there is nothing at"),
        ("clef/2003/qrels.nl", "clef/2002/qrels.nl", "no topic id matches the qrels"),
        ("clef/2003/topics.nl.txt", "clef/2003/topics.en.txt", "topic_sets.2003: "),
        ('output = "clef-en-nl-results"', 'output = "clef/latimes94/results"', "inside the input"),
        ('"europarl/txt/en"', '"C:\\Users\\europarl"', "this is not TOML"),
        ("output = ", "output =\xa0", "in 'output =\\xa0"),
        ("[corpora.both]", '[corpora."../both"]', "a name may hold only"),
    ],
)
def test_a_mistake_is_refused_in_one_line_before_any_work(clef_experiment, edit, old, new, message):
    edit(old, new)
    result = CliRunner().invoke(main, ["experiment", str(clef_experiment)])
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]
    assert not list(clef_experiment.parent.rglob("models"))


def test_patterns_start_from_the_files_folder_and_years_share_a_collection(clef_experiment, edit):
    edit('["clef/nrc94-95", "clef/ad94-95"]', '"clef/*94-95"')
    tasks = [task for task in read_experiment(clef_experiment).tasks if task.direction == "en->nl"]
    folder = clef_experiment.parent / "clef"
    assert tasks[0].collection.documents == (folder / "ad94-95", folder / "nrc94-95")
    assert tasks[1].collection == tasks[2].collection


def test_a_file_saved_by_notepad_reads_as_the_clean_one(clef_experiment):
    clean = read_experiment(clef_experiment)
    text = clef_experiment.read_text(encoding="utf-8")
    clef_experiment.write_text(text, encoding="utf-16", newline="\r\n")
    assert read_experiment(clef_experiment) == clean
