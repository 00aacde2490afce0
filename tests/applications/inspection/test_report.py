import json
import os
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

from clir_topics.applications.inspection import inspect_model

FLAGS = (
    "--headless --disable-gpu --disable-background-networking --disable-component-update --disable-sync "
    "--no-first-run --virtual-time-budget=5000 --dump-dom"
)
# What a reader does, with a record of the page after each step.
VISIT = """<script>(async () => {
const all = (selector) => [...document.querySelectorAll(selector)], one = (selector) => all(selector)[0];
const text = (selector) => all(selector).map((each) => each.textContent);
const steps = {};
const record = async (step) => {
  await new Promise((resume) => setTimeout(resume, 50));
  steps[step] = { listed: text("#list b"), name: text("#name")[0], marks: text("#list mark"),
    words: text("#words button span:first-child"), documents: text("#documents p"),
    images: all("img").length };
};
const type = (words) => { one("#search").value = words; one("#search").dispatchEvent(new Event("input")); };
ACTIONS
document.body.append(Object.assign(document.createElement("output"), { textContent: JSON.stringify(steps) }));
})()</script>"""
SEARCHES = """await record("opened");
one("#search").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
await record("arrow");
type("bank oever"); await record("two words");
all("#words button").find((each) => each.textContent.startsWith("bank")).click();
await record("word clicked");
type("2"); await record("number");
type("(.*"); await record("nothing");
type("CAFE"); await record("folded");
one("blockquote a").click(); await record("text clicked");"""


@pytest.fixture(scope="module")
def report(subjects_model, new_corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "topics.html"
    options = {"texts": ["<i>A loan</i> & money"], "language": "en", "compare_member": 1, "choose_k": [2, 3]}
    return path, inspect_model(subjects_model, new_corpus, report=path, top_words=6, **options).findings


def test_the_page_holds_its_figures_and_asks_for_nothing_else(report):
    page = BeautifulSoup(report[0].read_text("utf-8"), "html.parser")
    assert all(page.select(f"#{section} svg") for section in ("training", "stability", "sizes"))
    assert "30 held out" in page.select_one("#quality").text
    assert page.blockquote.text.startswith("<i>A loan") and not page.select("i, img")
    links = [value for tag in page() for name, value in tag.attrs.items() if name.endswith(("src", "href"))]
    assert all(link.startswith(("#", "data:")) for link in links)


def browse(path, actions, folder):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    visited = folder / "visited.html"
    visited.write_text(path.read_text("utf-8") + VISIT.replace("ACTIONS", actions), "utf-8")
    flags = FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0)
    command = ["chromium", *flags, f"--user-data-dir={folder / 'profile'}", visited.as_uri()]
    page = BeautifulSoup(subprocess.run(command, capture_output=True, timeout=120).stdout, "html.parser")
    return json.loads(page.output.text)


def test_a_long_list_grows_as_it_is_scrolled_and_any_topic_opens_by_its_address(train_subjects, tmp_path):
    inspect_model(train_subjects("large", num_topics=1000, iterations=1), report=tmp_path / "large.html")
    actions = """await record("opened");
    one("#list").scrollTop = 1e6; one("#list").dispatchEvent(new Event("scroll")); await record("scrolled");
    location.hash = "#999"; dispatchEvent(new Event("hashchange")); await record("addressed");"""
    steps = browse(tmp_path / "large.html", actions, tmp_path)
    assert 0 < len(steps["opened"]["listed"]) < len(steps["scrolled"]["listed"]) < 300
    assert steps["addressed"]["name"] == "Topic 999" and steps["addressed"]["listed"].count("999") == 1


def test_a_browser_searches_and_opens_topics_and_shows_markup_as_text(report, tmp_path):
    path, findings = report
    steps = browse(path, SEARCHES, tmp_path)
    number = {each["word"]: str(topic["topic"]) for topic in findings["topics"] for each in topic["words"]["en"]}

    assert sorted(steps["opened"]["listed"]) == ["0", "1", "2"]
    assert steps["arrow"]["name"] == f"Topic {steps['opened']['listed'][1]}"
    assert steps["two words"]["listed"] == [number["river"]]
    assert set(steps["word clicked"]["listed"]) == {number["river"], number["money"]}
    assert (steps["number"]["name"], steps["nothing"]["listed"]) == ("Topic 2", [])
    assert steps["folded"]["marks"] == ["café", "café"]
    assert {"violin", "viool"} < set(steps["folded"]["words"])
    assert len(steps["folded"]["documents"]) == 10
    assert all("<b>test-2-" in text and "</script><img" in text for text in steps["folded"]["documents"])
    assert steps["text clicked"]["name"] == f"Topic {number['money']}"
    assert not any(step["images"] for step in steps.values())
