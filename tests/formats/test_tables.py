import csv
import io

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clir_topics.formats import write_table
from clir_topics.formats.tables import read_rows
from clir_topics.formats.text import open_text

seeded = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
cells = st.lists(st.sampled_from(["a", '"', ",", ";", "a\na", '"\n"', "a a"]), min_size=1, max_size=4).map("".join)


def cells_of(path, separator="\t"):
    with open_text(path) as file:
        return [cells for _, cells in read_rows(file, separator)]


def test_text_cannot_become_a_formula_or_another_cell(tmp_path):
    write_table(tmp_path / "t.tsv", [("=1+1", "@home", "-x", "a\tb\nc", '"open'), ("-1", -0.5, 3, "é", None)])
    with open(tmp_path / "t.tsv", encoding="utf-8") as stream:
        assert list(csv.reader(stream, delimiter="\t")) == [
            ["'=1+1", "'@home", "'-x", "a b c", '"open'],
            ["-1", "-0.5", "3", "é", ""],
        ]


@seeded
@given(st.lists(st.lists(st.text("a1é\"'=-\t\n ", max_size=5), min_size=1, max_size=3), max_size=4))
def test_a_written_table_reads_back(tmp_path, rows):
    write_table(tmp_path / "t.tsv.gz", [["id", *row] for row in rows])
    assert cells_of(tmp_path / "t.tsv.gz") == [["id", *(" ".join(cell.split()) for cell in row)] for row in rows]


@seeded
@given(st.lists(st.lists(cells, min_size=2, max_size=3), max_size=4), st.sampled_from("\t,;"))
def test_tables_read_as_spreadsheets_quote_them(save, rows, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(rows)
    assert cells_of(save(saved.getvalue()), separator) == rows


def test_a_stray_quote_swallows_no_row(save):
    assert cells_of(save('1\t"a\n2\tb"\n3\t"c" d\n')) == [["1", '"a'], ["2", 'b"'], ["3", '"c" d']]
