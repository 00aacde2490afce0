import json

import pytest

from clir_topics.formats import read_documents, read_training

TITLE = "Salt &amp; &quot;pepper&quot;"
URL = "https://en.wikipedia.org/wiki?curid=1"


def page(number, title, text):
    return json.dumps({"id": str(number), "url": f"?curid={number}", "title": title, "text": text}) + "\n"


@pytest.mark.parametrize(
    "content",
    [
        f'<doc id="1" url="{URL}" title="{TITLE}">\n{TITLE}\n\nSpices, 3 &lt; 4.\nUse.\n\n</doc>\n',
        f'<doc id="1" revid="9" url="{URL}" title="{TITLE}">\n{TITLE}\n\n<a href="x">Spices</a>, 3 < 4.\nUse.\n</doc>',
        page(1, TITLE, "Spices, 3 &lt; 4.\nUse."),
        page(1, TITLE, '&lt;a href="black%20pepper"&gt;Spices&lt;/a&gt;, 3 &lt; 4.\n<h2>Use.</h2>'),
        page(1, TITLE, f"{TITLE}\n\nSpices, 3 < 4.\nSection::::Use.\n"),
    ],
    ids=["3", "2 with links", "3 as JSON", "3 with HTML", "2 as JSON"],
)
def test_every_form_of_wikiextractor_gives_the_same_plain_text(save, content):
    assert [document.text for document in read_documents(save(content))] == ['Salt & "pepper"\nSpices, 3 < 4.\nUse.']


def titles(save, pairs, unlinked=""):
    english, dutch = (
        save("".join(page(number, *pair[side]) for number, pair in enumerate(pairs)) + unlinked, f"{side}.jsonl")
        for side in (0, 1)
    )
    rows = ",".join(f"({number},'en','{pair[0][0].replace('&amp;', '&')}')" for number, pair in enumerate(pairs))
    links = save(f"-- Database: nlwiki\nINSERT INTO `langlinks` VALUES {rows};\n")
    sides = read_training([("en", english), ("nl", dutch)], links=links).values()
    return [[document.text.partition("\n")[0] for document in side] for side in sides]


def test_only_pairs_of_articles_are_trained_on(save):
    prose = "Words of an article. " * 30
    pairs = [
        [("Salt &amp; pepper", prose), ("Zout &amp; peper", prose)],
        [("Redirect", ""), ("Doorverwijzing", prose)],
        [("Village", prose), ("Dorp", "Dorp is een dorp.")],
        [("List of bees", prose), ("Bijensoorten", prose)],
        [("Mercury (disambiguation)", prose), ("Mercurius", prose)],
        [("Venus", prose), ("Venus", f"Venus kan verwijzen naar:\n{prose}")],
    ]
    assert titles(save, pairs, page(99, "Unlinked", prose)) == [["Salt & pepper"], ["Zout & peper"]]


def test_short_pages_stay_where_there_are_no_others(save):
    pairs = [[("Bee", "An insect."), ("Bij", "Een insect.")], [("Bees", "REDIRECT Bee"), ("Bijen", "Insecten.")]]
    assert titles(save, pairs) == [["Bee"], ["Bij"]]
