import pytest
from playwright.sync_api import expect

from clir_topics import AlignedCorpus, train
from clir_topics.applications.inspection import inspect_model
from clir_topics.errors import InputError


@pytest.fixture(scope="module")
def report(subjects_model, new_corpus, tmp_path_factory):
    """The page of three planted subjects, and the topic of each English word."""
    path = tmp_path_factory.mktemp("report") / "topics.html"
    options = {"texts": ["<i>A loan</i> & money"], "language": "en", "compare_member": 1, "choose_k": [2, 3]}
    topics = inspect_model(subjects_model, new_corpus, report=path, top_words=6, **options).findings["topics"]
    return path, {each["word"]: str(topic["topic"]) for topic in topics for each in topic["words"]["en"]}


@pytest.fixture(scope="module")
def help_report(help_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "help.html"
    inspect_model(help_model, member=1, report=path)
    return path


def visit(page, path, state=""):
    page.goto("about:blank")
    page.goto(path.as_uri() + state)
    page.wait_for_function("() => vocabularies")


def listed(page, words=None):
    if words is not None:
        page.fill("#search", words)
    return page.locator("#list b").all_inner_texts()


def test_the_page_holds_its_figures_and_asks_for_nothing_else(page, report):
    visit(page, report[0])
    expect(page.locator("#training svg, #stability svg, #sizes svg")).to_have_count(3)
    expect(page.locator("#quality")).to_contain_text("30 held out")
    assert page.inner_text("blockquote").startswith("<i>A loan")
    expect(page.locator("i, img")).to_have_count(0)


@pytest.mark.parametrize("output", ["report", "intrusion"])
def test_a_file_of_the_users_is_not_replaced(subjects_model, tmp_path, output):
    (tmp_path / "mine").write_text("notes")
    with pytest.raises(InputError, match="did not write this file"):
        inspect_model(
            subjects_model, **{"report": tmp_path / "r", "intrusion": tmp_path / "i", output: tmp_path / "mine"}
        )
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("mine", "notes")]


def test_whole_words_and_numbers_find_topics_whatever_the_case_and_accents(page, report):
    path, number = report
    visit(page, path)
    assert listed(page, "bank oever") == [number["river"]]
    page.locator("#words button", has_text="bank").first.click()
    assert set(listed(page)) == {number["river"], number["money"]}
    expect(page.locator("#name")).to_have_text(f"Topic {number['river']}")
    assert listed(page, "2") == ["2"]
    assert listed(page, "CAFE") == [number["violin"]]
    assert page.locator("#list mark").all_inner_texts() == ["café", "café"]
    assert listed(page, "iver") == listed(page, "(.*") == []
    page.locator("blockquote a").first.click()
    expect(page.locator("#name")).to_have_text(f"Topic {number['money']}")


def test_an_unknown_word_typed_key_by_key_leaves_no_topic(page, report):
    visit(page, report[0])
    page.locator("#search").press_sequentially("riverside")
    expect(page.locator("#found")).to_contain_text("“riverside” is unknown")
    expect(page.locator("#detail")).to_be_hidden()
    assert listed(page) == []
    page.click("#found button")
    assert listed(page) == [report[1]["river"]]


def test_the_address_reopens_the_topic_that_a_search_opened(page, report):
    path, number = report
    visit(page, path)
    page.click(f"#row-{number['river']}")
    page.locator("#search").press_sequentially("violin")
    visit(page, path, page.evaluate("location.hash"))
    expect(page.locator("#name")).to_have_text(f"Topic {number['violin']}")
    expect(page.locator("#search")).to_have_value("violin")

    page.fill("#search", "money")
    page.go_back()
    expect(page.locator("#name")).to_have_text(f"Topic {number['violin']}")


def test_a_document_opens_in_each_language_and_its_markup_stays_text(page, report):
    visit(page, report[0], f"#{report[1]['violin']}")
    expect(page.locator("#documents button")).to_have_count(10)
    page.locator("#documents button").last.press("Enter")
    expect(page.locator("#documents button").last).to_be_focused()
    page.reload()
    expect(page.locator(".versions h4")).to_have_text(["en", "nl"])
    english, dutch = page.locator(".versions [dir]").all_inner_texts()
    assert "violin" in english and "viool" in dutch and dutch.startswith("</script><img")
    assert len(dutch.split()) > 40
    expect(page.locator("img")).to_have_count(0)


def test_any_word_of_the_vocabulary_finds_its_topics_in_its_ordinary_forms(page, help_report, help_model):
    visit(page, help_report)
    for language, term, forms in (
        ("en", "print", "print printing Printed prints"),
        ("en", "font", "fonts"),
        ("en", "set", "settings"),
        ("nl", "papier", "papier papieren"),
        ("nl", "marges", "marges"),
    ):
        row = help_model.topic_rows[language][help_model.vocabularies[language].ids([term])]
        heaviest = help_model.members[1].word_topic[help_model.side(language)][row].toarray().argmax()
        for form in forms.split():
            assert str(heaviest) in listed(page, form), form
    listed(page, "één")
    expect(page.locator("#found")).to_contain_text("Read as één (nl).")
    assert set(page.locator("mark").all_inner_texts()) == {"één"}
    vocabulary = help_model.vocabularies["nl"]
    rare = next(
        word
        for word, count in zip(vocabulary.spellings, vocabulary.counts, strict=True)
        if count == 1 and len(word) > 15
    )
    assert listed(page, rare) == []
    expect(page.locator("#found")).to_contain_text("too rare or too common")


def test_on_a_phone_the_word_that_was_found_shows_even_at_the_end_of_a_row(page, help_report):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, help_report)
    page.locator("#word-0-9").click()
    ends = page.locator("#list mark").evaluate_all(
        "marks => marks.map((mark) => [mark, mark.parentNode].map((part) => part.getBoundingClientRect().right))"
    )
    assert ends and all(word <= line for word, line in ends)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_junk_is_marked_and_never_ranks_as_the_most_coherent(page, tmp_path):
    digits, words = (
        ["1", "2", "3", "4", "5", "6", "A1", "x", "total", "sum"],
        ["river", "boat", "fish", "shore", "stream", "dike", "rain", "flood", "lake", "sea"],
    )
    texts = [words[n % 7 :][:4] * 5 if n % 2 else digits * 2 for n in range(60)]
    (tmp_path / "en.tsv").write_text("".join(f"d{n}\t{' '.join(text)}\n" for n, text in enumerate(texts)))
    corpus = {"en": tmp_path / "en.tsv"}
    model = train(AlignedCorpus.read(corpus), 2, alpha=0.1, iterations=50, max_document_share=1)
    inspection = inspect_model(model, corpus, report=tmp_path / "r.html")
    sound, junk = sorted(inspection.findings["topics"], key=lambda topic: topic["npmi"]["en"])
    assert (sound["junk"], junk["junk"]) == (None, "mostly numbers and symbols")
    assert "mostly numbers" in str(inspection)

    visit(page, tmp_path / "r.html", "#order=npmi-en")
    assert listed(page) == [str(sound["topic"]), str(junk["topic"])]
    page.click("#list .junk")
    expect(page.locator("#junk")).to_have_text("Likely junk: mostly numbers and symbols.")


def test_lsas_dimensions_are_searched_too(page, train_subjects, new_corpus, tmp_path):
    inspect_model(train_subjects("lsa-page", method="lsa"), new_corpus, report=tmp_path / "r.html")
    visit(page, tmp_path / "r.html")
    assert listed(page, "violins")
    expect(page.locator("#words mark")).to_have_text(["violin"])


def test_the_keyboard_reaches_a_topics_words_in_four_tabs_and_keeps_its_place(page, help_report):
    visit(page, help_report)
    for key in ["Tab"] * 3 + ["ArrowDown"] * 3 + ["ArrowUp"]:
        page.keyboard.press(key)
    name = f"Topic {listed(page)[2]}"
    expect(page.locator("#list")).to_be_focused()
    for key, focused in (("Tab", "#word-0-0"), ("Escape", "#list"), ("Enter", "#word-0-0"), ("Enter", "#word-0-0")):
        page.keyboard.press(key)
        expect(page.locator(focused)).to_be_focused()
        expect(page.locator("#name")).to_have_text(name)
    expect(page.locator("#search")).not_to_have_value("")


def test_a_long_list_grows_as_it_is_scrolled_and_sorting_shows_its_top_and_keeps_the_topic(
    page, train_subjects, tmp_path
):
    inspect_model(train_subjects("large", num_topics=1000, iterations=1), report=tmp_path / "large.html")
    visit(page, tmp_path / "large.html")
    at_first = len(listed(page))
    page.locator("#list > div").last.scroll_into_view_if_needed()
    expect(page.locator("#list > div")).to_have_count(2 * at_first)
    visit(page, tmp_path / "large.html", "#999")
    expect(page.locator("#row-999")).to_be_in_viewport()
    page.select_option("#order", "number")
    expect(page.locator("#row-0")).to_be_in_viewport()
    expect(page.locator("#name")).to_have_text("Topic 999")
