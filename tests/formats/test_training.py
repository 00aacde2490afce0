import bz2
import gzip
import json

import pytest

from clir_topics.errors import InputError
from clir_topics.formats import read_training


def tuples(sources, **options):
    """The texts that share an id, each set joined by `=`."""
    texts = {}
    for documents in read_training(sources, **options).values():
        for document in documents:
            texts.setdefault(document.id, []).append(" ".join(document.text.removesuffix("\n.").split()))
    return sorted("=".join(group) for group in texts.values())


@pytest.fixture
def corpus(save):
    return lambda name, **contents: [(code, save(text, f"{name}.{code}")) for code, text in contents.items()]


@pytest.fixture
def europarl(save, tmp_path):
    english = (
        '<CHAPTER ID=1>\nBudget\n<SPEAKER ID=1 NAME="A">\nYes.\n<P>\nNo.\n<SPEAKER ID=2>\nOnly here\n'
        '<CHAPTER ID=2>\n<SPEAKER ID=3 LANGUAGE="NL" NAME="C">\nFish\n'
    )
    dutch = (
        '<CHAPTER ID="001">\nBegroting\n<SPEAKER ID="001" NAME="A">\nJa. Nee.\n'
        '<CHAPTER ID="002">\n<SPEAKER ID="003" NAME="C">\nVis\n'
    )
    save(english, "txt/en/ep-00-01-17.txt")
    save(dutch, "txt/nl/ep-00-01-17.txt")
    save("<CHAPTER ID=1>\nNext day\n", "txt/en/ep-00-01-18.txt")
    save("Zonder sprekers\n", "txt/nl/ep-00-01-19.txt")
    return [(code, tmp_path / "txt" / code) for code in ("en", "nl")]


SPEECHES = ["Budget=Begroting", "Fish=Vis", "Next day", "Only here", "Yes. No.=Ja. Nee.", "Zonder sprekers"]


@pytest.fixture
def wikipedia(save, tmp_path):
    """WikiExtractor's two forms. Ids collide across the languages, and one title is another page's id."""
    english = {"1": "Bee", "2": "King's Day", "3": "1", "4": "Unlinked"}
    pages = (
        f'<doc id="{n}" url="https://en.wikipedia.org/wiki?curid={n}" title="{title}">\n{title}\n\n.\n</doc>\n'
        for n, title in english.items()
    )
    save(bz2.compress("".join(pages).encode()), "wiki/en/AA/wiki_00.bz2")
    dutch = {"1": "Koningsdag", "4": "Eén", "7": "Bij"}
    lines = (
        json.dumps({"id": n, "revid": "9", "url": f"?curid={n}", "title": title, "text": "."}) + "\n"
        for n, title in dutch.items()
    )
    save("".join(lines), "wiki/nl/AA/wiki_00")
    return [(code, tmp_path / "wiki" / code) for code in ("en", "nl")]


PAGES = ["1=Eén", "Bee=Bij", "King's Day=Koningsdag"]
LANGLINKS = (
    b"-- Host: db    Database: nlwiki\nINSERT INTO `langlinks` VALUES "
    b"(7,'de','Biene'),(7,'en','Bee'),(1,'en','King\\'s Day'),(4,'en','1'),(5,'en','Cut \xc3');\n"
)


def test_ids_align_whatever_the_order_or_format(corpus):
    sources = corpus("a", en="1\tone\n2\ttwo\n3\talone\n", nl='{"id": 2, "text": "twee"}\n{"id": 1, "text": "een"}')
    assert tuples(sources) == ["alone", "one=een", "two=twee"]
    assert next(read_training(sources)["nl"]).id == "2"


def test_lines_align_by_position_past_blank_ones_and_tabs(corpus):
    sources = corpus("a", en="one\tuno\n\nthree\u2028too\n\n\n", nl="een\r\ntwee\r\ndrie")
    assert tuples(sources, line_parallel=True) == ["one uno=een", "three too=drie", "twee"]


def test_mosess_escapes_are_undone(corpus):
    sources = corpus("a", en="it &apos;s &quot; R &amp; D &#124; &bra;\n", nl="&amp;lt;\n")
    assert tuples(sources, line_parallel=True) == ["it 's \" R & D | [=&lt;"]


def test_position_counts_only_when_asked_for(corpus):
    with pytest.raises(InputError, match="--line-parallel"):
        tuples(corpus("a", en="one\n", nl="een\n"))


def test_unequal_lengths_are_refused(corpus):
    with pytest.raises(InputError, match=r"a\.en has 3 in en, .*a\.nl has 2"):
        tuples(corpus("a", en="1\n2\n3\n", nl="1\n3\n"), line_parallel=True)


@pytest.mark.parametrize(("english", "cause"), [('{"id": 1, "text": "a"}', "leave it out"), ("a\n", "its counterpart")])
def test_files_with_ids_are_never_aligned_by_line(corpus, english, cause):
    with pytest.raises(InputError, match=cause):
        read_training(corpus("a", en=english, nl='{"id": 1, "text": "b"}'), line_parallel=True)


def test_europarls_release_aligns_by_speech(europarl):
    assert tuples(europarl) == SPEECHES


@pytest.mark.parametrize(
    "links",
    [
        "1\t7\n2\t1\n3\t4\n9\t9\n",
        "7 1\n1 2\n4 3\n",
        "bee\tBij\nKing's_Day\tKoningsdag\n1\tEe\u0301n\nUnlinked\tBij\n",
        "Links\t\nnlwiki\tenwiki\n7\t1\n1\t2\n4\t3\n",
        "item,nl,en\nQ1,7,Bee\nQ2,1,King's Day\nQ3,4,1\n",
        gzip.compress(LANGLINKS),
    ],
    ids=["ids", "swapped ids", "titles", "caption", "header", "langlinks"],
)
def test_links_align_wikipedias(wikipedia, save, links):
    assert tuples(wikipedia, links=save(links)) == PAGES


def test_wikipedias_without_links_are_refused(wikipedia):
    with pytest.raises(InputError, match="--links"):
        tuples(wikipedia)


def test_links_that_join_nothing_are_refused(wikipedia, save):
    with pytest.raises(InputError, match="no link joins"):
        tuples(wikipedia, links=save("Wasp\tWesp\n"))


def test_links_chain_through_a_shared_language(corpus, save):
    sources = corpus("a", en="e\tbee\n", nl="n\tbij\n", de="d\tBiene\n")
    assert tuples(sources, links=[save("n\te\n", "nl-en"), save("d\te\n", "de-en")]) == ["bee=bij=Biene"]


def test_corpora_of_every_kind_combine_with_scoped_ids(corpus, europarl, wikipedia, save):
    lines = corpus("lines", en="one\n", nl="een\n")
    numbered = corpus("table", en="1\tfirst\n2\tsecond\n", nl="1\teerste\n7\tzevende\n")
    numbered = [(code, path.rename(f"{path}.tsv")) for code, path in numbered]
    found = tuples(lines + numbered + europarl + wikipedia, line_parallel=True, links=save("1\t7\n2\t1\n3\t4\n"))
    assert found == sorted(["one=een", "first=eerste", "second", "zevende", *SPEECHES, *PAGES])


def test_a_repeated_language_starts_another_corpus(corpus):
    first, second = corpus("a", en="1\ta\n", nl="1\tb\n"), corpus("b", en="1\tc\n", nl="1\td\n", de="1\te\n")
    assert tuples([first[0], second[0], first[1], second[1]]) == ["a=b", "c=d"]
    assert tuples([*first, second[0], second[2]]) == ["a=b", "c=e"]
