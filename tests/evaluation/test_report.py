import csv
import dataclasses
import re
from itertools import permutations

import numpy as np
import pytest
from playwright.sync_api import expect

from clir_topics.errors import InputError
from clir_topics.evaluation import compare, evaluate, format_results, topic_details
from clir_topics.evaluation.report import precision_recall_figure, write_plot, write_report
from clir_topics.evaluation.topic_details import Insight, cells_by_interest

AWKWARD = "_</script><img src=x> $\\frac$ & #1"
TOPICS = [str(41 + number) for number in range(30)]


def placing(ranks):
    """A run that has the relevant document at these ranks, or not at all for 0."""
    return {
        topic: {("good" if rank == place else f"d{place}"): -float(place) for place in range(1, 21)}
        for topic, rank in zip(TOPICS, ranks, strict=True)
    }


@pytest.fixture(scope="module")
def evaluation():
    runs = {"weak": placing([15] * 29 + [1]), AWKWARD: placing([1] * 28 + [2, 0]), "near": placing([1] * 27 + [2] * 3)}
    return evaluate({topic: {"good": 2, "d1": 0} for topic in TOPICS}, runs, "map,precision@10,judged@1")


INSIGHT = Insight(
    queries={"weak": dict.fromkeys(TOPICS, "<i>WISSEN</i>"), AWKWARD: {f"C0{topic}": "clean" for topic in TOPICS}},
    text=lambda docid: f"<img src=x> The text of {docid}",
    explain={
        AWKWARD: lambda topic, docids: {
            "terms": [("clean", [("schoon", 0.75, "dictionary")]), (topic, [])],
            "matches": {
                docid: [("clean", [] if docid == "good" else [("schone", 0.5), ("af", 0.0)])] for docid in docids
            },
        }
    },
)


@pytest.fixture(scope="module")
def report(evaluation, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report(compare(evaluation), path, {"C041": "<b>pesticides</b>", "C070": "El Niño"}, INSIGHT)
    return path.as_uri()


def choose(page, **menus):
    for menu, name in menus.items():
        page.select_option(f"#{menu}", name)


def test_the_plot_draws_each_runs_curve_and_names_the_highest_first(evaluation):
    figure = precision_recall_figure(evaluation)
    lines, legend = figure.axes[0].lines, figure.legends[0]
    assert [list(line.get_ydata()) for line in lines] == list(evaluation.curves.values())
    assert [text.get_text() for text in legend.get_texts()] == [AWKWARD, "near", "weak"]
    assert [line.get_color() for line in legend.get_lines()] == [lines[at].get_color() for at in (1, 2, 0)]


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


def test_wins_and_losses_are_listed_and_the_verdict_is_in_words(page, report):
    page.goto(report)
    choose(page, run=AWKWARD, other="weak")
    expect(page.locator("#summary")).to_contain_text("Wins 29, ties 0, losses 1.")
    expect(page.locator("#summary")).to_contain_text(f"{AWKWARD} is significantly better than weak on MAP")
    rows = page.locator("#rows tr")
    expect(rows.first.locator("td")).to_have_text(["41", "<b>pesticides</b>", "1.0000", "0.0667", "+0.9333"])
    expect(rows.last.locator("td")).to_have_text(["70", "El Niño", "0.0000", "1.0000", "−1.0000"])
    choose(page, run="weak", other=AWKWARD)
    expect(page.locator("#summary")).to_contain_text(f"{AWKWARD} is significantly better than weak")
    choose(page, run="near")
    expect(page.locator("#summary")).to_contain_text(re.compile(r"Mean difference 0\.0000\..* is not significant"))
    choose(page, metric="Judged@1")
    expect(page.locator("#summary")).to_contain_text("were not tested")
    assert page.evaluate("[signed(-1e-7), signed(1e-7), signed(-1e-4)]") == ["0.0000", "0.0000", "−0.0001"]


def test_back_reload_and_a_shared_link_show_what_the_menus_say(page, report, tmp_path):
    def seen():
        menus = [page.input_value(f"#{menu}") for menu in ("run", "other", "metric", "filter")]
        return menus, page.inner_text("#summary"), page.inner_text("#rows")

    page.goto(report)
    opening = seen()
    choose(page, run="weak", other=AWKWARD, metric="P@10")
    page.locator("#filter").press_sequentially("niño")
    chosen, link = seen(), page.url
    assert chosen[1].startswith("Wins 1, ties 0, losses 29.")
    assert chosen[2].split()[:3] == ["70", "El", "Niño"]

    (tmp_path / "other.html").write_text("<p>Another page</p>")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    assert seen() == chosen
    page.reload()
    assert seen() == chosen
    page.go_back()
    expect(page.locator("#filter")).to_have_value("")
    page.goto(f"{report}#run=nothing&metric=%&topic=constructor")
    expect(page.locator("#summary")).to_have_text(opening[1])
    page.goto(link)
    expect(page.locator("#summary")).to_have_text(chosen[1])


def test_a_topic_opens_with_each_runs_query_hits_ranks_and_matches(page, report):
    page.goto(report)
    choose(page, run=AWKWARD, other="weak")
    page.locator("#rows a").last.press("Enter")
    expect(page.locator("#topic-name")).to_be_focused()
    page.reload()
    expect(page.locator("#topic-name")).to_have_text("Topic 70: El Niño")
    expect(page.locator("#topic-name")).to_be_in_viewport()
    for shown in ("Query: clean", "Query: <i>WISSEN</i>", "schoon 0.75 dictionary", "C070no word of the collection"):
        expect(page.locator("#topic")).to_contain_text(shown)
    expect(page.locator("#topic")).to_contain_text("aligned (learned from translated text)")
    expect(page.locator("#relevant td")).to_have_text(
        [
            "goodrelevant, grade 2<img src=x> The text of good",
            "not among its 20 hitsno match: clean",
            "rank 1",
        ]
    )
    hits = page.locator("#topic ol").first.locator("li")
    expect(hits).to_have_count(10)
    expect(hits.first).to_have_text("d1not relevant<img src=x> The text of d1clean → schone 0.50, af <0.01")
    expect(hits.last).to_contain_text("d10unjudged")
    expect(page.locator("img, i")).to_have_count(0)
    page.click("#close")
    expect(page.locator("#topic")).to_be_hidden()
    expect(page.locator("#rows a").last).to_be_focused()


def test_a_single_run_is_listed_by_its_scores_and_a_topic_without_hits_or_relevant_documents_opens(page, tmp_path):
    evaluation = evaluate({"1": {"a": 1}, "2": {"a": 0}}, {"only": {"1": {"a": 1.0}}}, "judged@1")
    write_report(compare(evaluation), tmp_path / "r.html")
    page.goto(f"{(tmp_path / 'r.html').as_uri()}#topic=2")
    expect(page.locator("#summary")).to_have_text("Mean 0.5000. Topics that score 0: 1.")
    for shown in ("Add --index", "no relevant document", "It found nothing."):
        expect(page.locator("#topic")).to_contain_text(shown)


def test_where_a_limit_binds_the_topics_that_differ_most_are_described(page, evaluation, tmp_path, monkeypatch):
    monkeypatch.setattr(topic_details, "MOST_EXPLANATIONS", 4)
    write_report(compare(evaluation, baseline="weak"), tmp_path / "r.html", insight=INSIGHT)
    for topic, explained in (("70", 1), ("55", 0)):
        page.goto(f"{(tmp_path / 'r.html').as_uri()}#topic={topic}")
        expect(page.locator("#topic-name")).to_contain_text(topic)
        expect(page.locator("#topic dl")).to_have_count(explained)
        expect(page.locator("#topic .notice")).to_have_count(1 - explained)


def test_with_seven_runs_both_sides_of_every_listed_topic_of_any_pair_are_explained():
    scores = 1 / np.random.default_rng(0).geometric(0.5, (7, 661))
    explained = set(cells_by_interest(scores, (6, 1))[: topic_details.MOST_EXPLANATIONS])
    for ours, theirs in permutations(range(7), 2):
        listed = sorted(range(661), key=lambda topic: scores[theirs, topic] - scores[ours, topic])
        assert {(run, topic) for run in (ours, theirs) for topic in listed[:8] + listed[-8:]} <= explained


def test_queries_come_from_another_run_if_the_best_has_none_on_record(page, evaluation, tmp_path):
    write_report(compare(evaluation), tmp_path / "r.html", insight=Insight({"weak": dict.fromkeys(TOPICS, "bees")}))
    page.goto((tmp_path / "r.html").as_uri())
    expect(page.locator("#rows td").nth(1)).to_have_text("bees")


def test_the_table_and_the_figure_are_saved_from_the_page(page, report, evaluation):
    def saved(name):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        return download.value.path().read_bytes()

    page.goto(report)
    assert saved("LaTeX").decode() == format_results(compare(evaluation), "latex")
    assert [row["map"] for row in csv.DictReader(saved("CSV").decode().splitlines())] == ["0.0978", "0.9500", "0.9500"]
    assert saved("PDF").startswith(b"%PDF")
    assert b">weak<" in saved("SVG")


def test_on_a_phone_every_score_and_the_legend_fit_the_screen(page, report):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{report}#topic=70")
    expect(page.locator("#topic")).to_be_visible()
    assert [line[1:].strip() for line in page.locator("#legend li").all_inner_texts()] == [AWKWARD, "near", "weak"]
    boxes = page.locator("td:visible, #legend li, #plot text").evaluate_all(
        "parts => parts.map((part) => part.getBoundingClientRect().toJSON())"
    )
    assert max(box["right"] for box in boxes) <= 390 == page.evaluate("document.documentElement.scrollWidth")
    assert min(box["height"] for box in boxes if box["width"]) >= 11
