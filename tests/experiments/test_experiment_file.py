import pytest

from clir_topics.errors import InputError
from clir_topics.experiments.plan import read_experiment


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("num_topics =", "num_topic =", "no setting grid.num_topic; did you mean num_topics?"),
        ("[search]", "[serach]", "no setting serach; did you mean search?"),
        ('qrels = "clef/2003/qrels.nl"', 'qrel = "x"', "no setting topic_sets.2003.nl.qrel"),
        ('qrels = "clef/2003/qrels.nl"', "", "topic_sets.2003.nl.qrels is missing"),
        ('"muptm-unigram"', '"muptm_unigram"', "did you mean muptm-unigram?"),
        ('"wikipedia", "both"]', '"wikipdia"]', "grid.corpora: there is no 'wikipdia'"),
        ("[400, 1000,", '["400", 1000,', "grid.num_topics is '400'; give a whole number"),
        ("[400, 1000,", "[400, 400,", "400 is listed twice"),
        ("[400, 1000,", "[0, 1000,", "grid.num_topics: "),
        ('"en->nl"', '"en-nl"', "'en-nl' is no direction"),
        ('"en->nl"', '"en->dutch"', "grid.directions: there is no analyzer for 'dutch'"),
        ("require_relevant = true", 'require_relevant = "no"', "give true or false"),
        ("require_relevant = true", 'test = "wilcoxon"', "test is 'wilcoxon'"),
        ('baseline = "bm25"', 'baseline = "fused"', "there is no single run 'fused'"),
        ('baseline = "bm25"', 'baseline = "bm52"', "eval.baseline: there is no run 'bm52'"),
        ('"precision@10"', '"precision"', "eval: the metric 'precision' needs a cutoff"),
        ("[search]", '[train]\nmethod = "gibs"\n[search]', "there is no method 'gibs'"),
        ("[search]", "[search]\nhits = 0", "search.hits"),
        ("[eval]", "[search.fused]\nmu = -1\n[eval]", "search.fused: mu is -1"),
        ("[eval]", "[search.fused]\nlamda = 1\n[eval]", "did you mean lambda?"),
        ("clef/glasgow-herald95", "clef/herald", "topic_sets.2003.en.documents: there is nothing at"),
        ("clef/2003/qrels.nl", "clef/2002/qrels.nl", "no topic id matches the qrels"),
        ("clef/2003/topics.nl.txt", "clef/2003/topics.en.txt", "topic_sets.2003: "),
        ('output = "clef-en-nl-results"', 'output = "clef/latimes94/results"', "inside the input"),
        ('"europarl/txt/en"', '"C:\\Users\\europarl"', "this is not TOML"),
        ("output = ", "output =\xa0", "in 'output =\\xa0"),
        ("[eval]", "[search.fused]\nk1 = 1\n[eval]", "search.fused: the scorer fused ignores k1"),
        ("[search]", '[train]\nmethod = "plsa"\nalpha = 1\n[search]', "alpha does not apply"),
        ("[search]", "[train]\niterations = 2.5\n[search]", "iterations is 2.5"),
        ("[corpora.wikipedia]", "unaligned = true\n[corpora.wikipedia]", "corpora.europarl: nothing ties"),
        ("[search]", "[train]\niteration = 2\n[search]", "did you mean iterations?"),
        ("[search]", "seeds = [1, 2]\n[train]\nseed = 3\n[search]", "train.seed does not apply"),
        ("[search]", 'fields = ["title"]\n[search]', "search.fields does not apply"),
        ("[search]", '[analyzers.de]\nstemmer = "none"\n[search]', "analyzers.de"),
        *(
            ("[eval]", f"[rows]\nx = {{ {keys} }}\n[eval]", message)
            for keys, message in [
                ('scorrer = "psq"', "no setting rows.x.scorrer; did you mean scorer?"),
                ("k1 = 1", "rows.x: the scorer fused ignores k1"),
                ('scorer = "bm25", dictionary = "clef/2001/qrels.nl"', "rows.x.dictionary: bm25 uses no dictionary"),
                ('scorer = "bm25", translation_source = "machine"', "rows.x.translation_source: bm25 uses no"),
                ('scorer = "bm25", model = "both"', "rows.x.model: bm25 uses no model"),
                ('scorer = "muptm", model = false', "rows.x: muptm needs a model"),
                ('model = "wikipdia"', "did you mean wikipedia?"),
                ("dictionary = true", "[dictionaries] has none for en->nl"),
                ('translated_topics = "clef/2001/topics.{language}.txt"', "no topic id matches"),
                ('fields = "narr"', "no narr field"),
                ('run = "a.run", scorer = "bm25"', "no setting rows.x.scorer"),
                ('run = "absent.run"', "rows.x.run: there is nothing at"),
                ('fuse = ["bm25", "later"]', "rows.x.fuse: there is no 'later'"),
                ('fuse = ["bm25", "fused"], norm = "sum"', "norm does not apply"),
                ('scorer = "qld", label = "bm25"', "two are labelled 'bm25'"),
            ]
        ),
        ("[corpora.both]", '[corpora."../both"]', "a name may hold only"),
    ],
)
def test_a_mistake_is_refused_in_one_line_before_any_work(clir, clef_experiment, edit, old, new, message):
    edit(old, new)
    result = clir("experiment", clef_experiment)
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]
    assert not list(clef_experiment.parent.rglob("models"))


def test_one_run_cannot_stand_for_two_directions(clef_experiment, edit):
    (clef_experiment.parent / "a.run").write_text("".join(f"{topic} Q0 d 1 1 x\n" for topic in (41, 91, 141)))
    edit("[eval]", '[rows.theirs]\nrun = "a.run"\n[eval]')
    with pytest.raises(InputError, match="one file for two directions"):
        read_experiment(clef_experiment)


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
