import pytest

from clir_topics.errors import InputError
from clir_topics.formats import read_qrels


@pytest.mark.parametrize(
    "content",
    [
        "41 0 a#1 2\n41 0 b -1\n",
        "\ufeff# comment\r\n41\tQ0\ta#1\t2.0\r\n\r\n 41  4.5  b  -1",
        "query-id\tcorpus-id\tscore\n41\ta#1\t2\n41\tb\t-1\n",
        "query_id,doc_id,relevance,iteration\n41,a#1,2,0\n41,b,-1,0\n",
        "41 a#1 2\n41 b -1\n",
        "41 0\ta#1\t2\n41\t0 b\t-1\n",
        "qid docno label\n41 a#1 2\n41 b -1\n",
        '{"src_id": "41", "src_query": "Bees", "tgt_results": [["a#1", 2], ["b", -1]]}\n',
    ],
)
def test_qrels_are_read_as_campaigns_and_tools_write_them(save, content):
    assert read_qrels(save(content)) == {"41": {"a#1": 2, "b": -1}}


@pytest.mark.parametrize("content", ["query-id\tcorpus-id\tscore\n1\t%s\t1\n", "1\t%s\t1\n", "1\t0\t%s\t1\n"])
@pytest.mark.parametrize("docid", ["nota 2020", "a,b;c,d"])
def test_a_docid_may_hold_any_other_separator(save, content, docid):
    assert read_qrels(save(content % docid)) == {"1": {docid: 1}}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n", "no judgments"),
        ("1 0 a 1\n1 0 a 0\n", "line 2: query '1' has the docid 'a' twice"),
        ("1 0 a 1\n1 0 7\n", "line 2: expected"),
        ("1 Q0 a 1 2.5 run\n", "line 1: expected"),
        ("qid,docno,label\n1,a,1\nTotal,,1\n", "line 3: this row lacks its query or its docid"),
        ("1 nota 2020 1\n", "line 1: .*no space in an id"),
        ('{"src_id": "1", "tgt_results": [7]}', "CLIRMatrix"),
        ("1 0 a 0.5\n", "'0.5' is not a whole number"),
    ],
)
def test_bad_qrels_are_refused_with_the_cause(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read_qrels(save(content))
