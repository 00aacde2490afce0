import dataclasses
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

from clir_topics.errors import InputError
from clir_topics.evaluation import compare
from clir_topics.evaluation.report import precision_recall_figure, write_plot, write_report

AWKWARD = "_</script><img src=x> $\\frac$"


@pytest.fixture
def evaluation(evaluation_of):
    return evaluation_of({"bm25": [0.1, 0.5, 0.4, 0.2], AWKWARD: [0.9, 0.5, 0.3, 0.6]})


@pytest.fixture
def report(evaluation, tmp_path):
    write_report(compare(evaluation), tmp_path / "report.html", {"C041": "<b>pesticides</b>", "C043": "El Niño"})
    return tmp_path / "report.html"


def test_the_plot_draws_each_runs_curve_under_its_name(evaluation):
    figure = precision_recall_figure(evaluation)
    assert [list(line.get_ydata()) for line in figure.axes[0].lines] == list(evaluation.curves.values())
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["bm25", AWKWARD]


@pytest.mark.parametrize(("name", "signature"), [("plot.pdf", b"%PDF"), ("plot.PNG", b"\x89PNG")])
def test_a_plot_is_saved_as_its_name_says_with_the_same_bytes_each_time(evaluation, tmp_path, name, signature):
    write_plot(evaluation, tmp_path / name)
    first = (tmp_path / name).read_bytes()
    write_plot(evaluation, tmp_path / name)
    assert first.startswith(signature)
    assert (tmp_path / name).read_bytes() == first


def test_a_report_never_replaces_an_input(evaluation, tmp_path):
    evaluation = dataclasses.replace(evaluation, inputs=[tmp_path / "qrels"])
    with pytest.raises(InputError, match="would replace the input"):
        write_report(compare(evaluation), tmp_path / "qrels")


def test_the_page_refers_to_nothing_outside_itself_and_keeps_names_as_text(report):
    page = BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser")
    assert not page.select("[src], img")
    assert [element["href"] for element in page.select("[href]")] == ["data:,"]
    assert AWKWARD in [cell.text for cell in page.select("td")]
    assert AWKWARD in [label.text for label in page.select("figure text")]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_lists_the_wins_and_losses(report, tmp_path):
    flags = (
        "--headless --no-sandbox --disable-gpu --disable-background-networking --disable-component-update "
        "--disable-sync --no-first-run --dump-dom"
    )
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", report.as_uri()]
    page = BeautifulSoup(subprocess.run(command, capture_output=True, timeout=120).stdout, "html.parser")
    assert page.select_one("#summary").text.startswith("Wins 2, ties 1, losses 1. Mean difference +0.2750")
    rows = [[cell.text for cell in row] for row in page.select("#rows tr")]
    assert rows[0] == ["41", "<b>pesticides</b>", "0.9000", "0.1000", "+0.8000"]
    assert rows[-1] == ["43", "El Niño", "0.3000", "0.4000", "−0.1000"]
