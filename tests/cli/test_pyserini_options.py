import random
import shutil

import pytest

from clir_topics import TopicSearcher
from clir_topics.formats import Document, read_run, trec_order
from scripts.benchmarks.stock import StockSearcher, stock_index

WORDS = ["rivieren", "boten", "leningen", *(f"woord{n}" for n in range(150))]
TOPICS = {"d1#0": "rivier boten", "q2": "lening woord7"}


@pytest.fixture(scope="module")
def passages(tmp_path_factory):
    draw = random.Random(0)
    texts = [Document(f"d{n // 3}#{n % 3}", " ".join(draw.choices(WORDS, k=draw.randint(3, 20)))) for n in range(240)]
    texts[3] = Document("d1#0", TOPICS["d1#0"])
    return stock_index(texts, tmp_path_factory.mktemp("stock"), "-language", "nl", "-storeDocvectors")


@pytest.fixture
def search(clir, passages, tmp_path, monkeypatch):
    """A Pyserini command line with the topics' language, on an index that has not been taken over."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(passages, "stock")
    topics = (f"<top><num>{qid}</num><title>{text}</title><desc>woord9</desc></top>\n" for qid, text in TOPICS.items())
    (tmp_path / "topics.txt").write_text("".join(topics))
    common = "search --index stock --topics topics.txt --language nl --topic-language nl"
    return lambda flags: clir(*f"{common} {flags}".split())


def ranked(path):
    return {qid: trec_order(scores) for qid, scores in read_run(path).items()}


@pytest.mark.parametrize("flags", ["--bm25", "--qld", "--bm25 --rm3", "--rm3", "--qld --rm3"])
def test_a_ported_command_ranks_as_anserini_does(search, passages, flags):
    assert search(f"{flags} --batch-size 1 --threads 2 --hits 30 --output run").exit_code == 0
    stock = StockSearcher(passages, "nl", "qld" if "qld" in flags else "bm25")
    if "rm3" in flags:
        stock.set_rm3()
    assert ranked("run") == {qid: list(hits) for qid, hits in stock.batch_search(TOPICS, 30).items()}


def test_passages_become_documents_and_the_sidecar_repeats_that(clir, search):
    assert "give --max-passage" in search("--bm25 --output passages").stderr
    search("--bm25 --max-passage --max-passage-hits 12 --output run")
    run = read_run("run")
    for qid, scores in read_run("passages").items():
        best = {}
        for docid, score in sorted(scores.items(), key=lambda hit: hit[1]):
            best[docid.split("#")[0]] = score
        assert run[qid] == pytest.approx(dict(sorted(best.items(), key=lambda hit: -hit[1])[:12]))
    with open("run") as file:
        assert clir("search", "--settings", "run.json").stdout == file.read()
    assert {line.split()[2] for line in search("--max-passage --max-passage-delimiter 1").stdout.splitlines()} >= {"d"}


def test_the_query_can_be_removed_and_ranks_written_alone(search):
    search("--bm25 --output whole")
    first, *rest = ranked("whole")["d1#0"]
    result = search("--bm25 --remove-query --output-format msmarco --output run")
    with open("run") as file:
        lines = [line for line in file if line.startswith("d1#0")]
    assert (first, result.exit_code) == ("d1#0", 0)
    assert lines == [f"d1#0\t{docid}\t{rank}\n" for rank, docid in enumerate(rest, 1)]


@pytest.mark.parametrize(
    ("flags", "hint"),
    [
        ("--impact", "make that run with Pyserini"),
        ("--prcl.r 10", "--rm3 is Pyserini's RM3"),
        ("--stopwords=words.txt", "give this to `clir-topics index`"),
        ("--fields contents=1.0 title=1.0", "names the topics' fields here"),
        ("--bm25 --scorer psq", "give either --scorer"),
        ("--max-passage-hits 5", "--max-passage-hits goes with --max-passage"),
        ("--output-format kilt", "'trec', 'msmarco'"),
        ("--qld --k1 2", "qld ignores k1"),
    ],
)
def test_a_flag_that_does_not_port_gets_a_true_hint(search, flags, hint):
    result = search(flags)
    assert result.exit_code and hint in result.stderr and result.stderr.count("Error") == 1


def test_the_language_must_be_the_indexs(search):
    search("--bm25")
    assert TopicSearcher("stock", "nl").indexes[0].language == "nl"
    assert "this index is in nl, not en" in search("--language en").stderr
