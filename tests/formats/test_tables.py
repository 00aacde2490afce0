import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clir_topics.errors import InputError
from clir_topics.formats import write_table
from clir_topics.formats.tables import read_table
from clir_topics.formats.text import open_text

seeded = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
cells = st.lists(st.sampled_from(["a", '"', ",", ";", "a\na", '"\n"', "a a"]), min_size=1, max_size=4).map("".join)


def cells_of(path):
    with open_text(path) as file:
        header, rows = read_table(file, lambda names: names[:2] == ["id", "text"])
        return [header] * bool(header) + [cells for _, cells in rows]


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
    rows = [["id", "text", "more"], *(["7", *row[:2]] for row in rows)]
    csv.writer(saved, delimiter=separator).writerows(rows)
    assert cells_of(save(saved.getvalue())) == rows


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("name", ["a.csv", "a.TSV"])
def test_without_a_header_no_value_decides_the_separator(save, separator, name):
    rows = [["1", "a; b; c, d"], ["2", "e, f, g; h"], ["3", "long " * 40_000 + "\n\ncell"]]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(rows)
    assert cells_of(save(saved.getvalue(), name)) == rows


@pytest.mark.parametrize("above", ["sep=;\n", "Report;\n;\n", "# Exported: 1,5\n# By me\n", "```csv\n"])
def test_what_stands_above_a_header_is_not_data(save, above):
    assert cells_of(save(f"{above}id;text\n1;a, b\n;\n```\n")) == [["id", "text"], ["1", "a, b"]]


@pytest.mark.parametrize(
    ("row", "cause"), [("1,a,b", "header has 2 cells, and this row 3"), ("1", "this row 1"), ('1,"a', "not valid CSV")]
)
def test_a_row_that_does_not_fit_its_header_is_refused(save, row, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        cells_of(save(f"id,text\n{row}\n"))


def test_a_stray_quote_swallows_no_row(save):
    assert cells_of(save('1\t"a\n2\tb"\n3\t"c" d\n')) == [["1", '"a'], ["2", 'b"'], ["3", '"c" d']]
