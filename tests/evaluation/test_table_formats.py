import csv
import io

import pytest

from clir_topics.evaluation import compare, format_results, p_value_table


@pytest.fixture
def comparison(evaluation_of):
    return compare(evaluation_of({"=bm25|k_1": [0.1, 0.2, 0.3], "[50% & more], <b>": [0.5, 0.61, 0.69]}))


def test_the_terminal_table_marks_the_better_run_and_counts_the_topics(comparison):
    assert format_results(comparison) == (
        "#  Run                MAP\n"
        "-  -----------------  --------\n"
        "a  =bm25|k_1          0.2000\n"
        "b  [50% & more], <b>  0.6000 a\n"
        "Means over 3 topics. Letters name the runs that a score beats at p < 0.05 "
        "(two-sided paired t-test).\n"
    )


def test_columns_line_up_in_any_script_and_a_persian_word_stays_whole(evaluation_of):
    runs = {"abcdef": [0.1], "词典": [0.1], "می\u200cرود": [0.1]}
    rows = format_results(compare(evaluation_of(runs))).splitlines()[2:5]
    assert rows == ["a  abcdef  0.1000", "b  词典    0.1000", "c  می\u200cرود   0.1000"]


def test_names_stay_text_in_markdown(comparison):
    table = format_results(comparison, "markdown")
    assert r"=bm25\|k\_1" in table
    assert r"| \[50% \& more\], \<b> | **0.6000**<sup>a</sup> |" in table


def test_names_stay_text_in_latex(comparison):
    table = format_results(comparison, "latex")
    assert r"=bm25\textbar{}k\_1" in table
    assert r"{[}50\% \& more{]}, \textless{}b\textgreater{} & \textbf{0.6000}\textsuperscript{a} \\" in table


def test_arrows_and_greek_letters_become_what_pdflatex_can_set(evaluation_of):
    table = format_results(compare(evaluation_of({"en → nl, λ=0": [0.1]})), "latex")
    assert r"en $\rightarrow$ nl, $\lambda$=0" in table


def test_a_difference_that_rounds_to_nothing_has_no_minus_sign(evaluation_of):
    table = p_value_table(compare(evaluation_of({"a": [0.5, 0.5], "b": [0.5, 0.49999]})))
    assert table.rows[0][3].text == "+0.0000"


def test_csv_holds_plain_numbers_and_no_formula(comparison):
    assert list(csv.reader(io.StringIO(format_results(comparison, "csv")))) == [
        ["run", "topics", "map", "map beats"],
        ["'=bm25|k_1", "3", "0.2000", ""],
        ["[50% & more], <b>", "3", "0.6000", "'=bm25|k_1"],
    ]


def test_more_runs_than_letters_keep_distinct_marks(evaluation_of):
    runs = {f"run{number}": [0.1, 0.1, 0.1] for number in range(27)} | {"best": [0.9, 0.9, 0.9]}
    last_row = format_results(compare(evaluation_of(runs))).splitlines()[29]
    assert last_row.startswith("ab  best")
    assert last_row.endswith("y,z,aa")
