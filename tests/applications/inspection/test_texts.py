import json

import pytest
from playwright.sync_api import expect

from clir_topics import TopicIndex
from clir_topics.applications.inspection import inspect_model, texts
from clir_topics.errors import InputError


def test_an_index_gives_its_topics_and_the_top_documents_of_the_whole_collection(
    help_index, clir, tmp_path, monkeypatch
):
    monkeypatch.setattr(texts, "SAMPLE_DOCUMENTS", 100)
    findings = json.loads(clir("inspect", "--index", help_index.path, "--member", 1, "--json").stdout)
    theta = help_index.mixtures[1].weights.toarray()
    for topic in findings["topics"]:
        best = topic["documents"]["nl"][0]
        assert theta[help_index.docids.index(best["id"]), topic["topic"]] == theta[:, topic["topic"]].max()
        assert best["opening"].split()[:3] == help_index.text(best["id"]).split()[:3]
    assert [(row["language"], row["documents"]) for row in findings["perplexity"]] == [("nl", 94)]


def test_the_topics_of_the_collection_are_shown_in_real_words(subjects_model, training_corpus, tmp_path, page):
    bare, both = (
        TopicIndex.build(tmp_path / name, model, "nl", training_corpus["nl"], collection_topics=True)
        for name, model in (("bare", None), ("both", subjects_model))
    )
    findings = inspect_model(index=bare, top_words=1, texts=["viool"], report=tmp_path / "r.html").findings
    assert inspect_model(index=both, top_words=1, texts=["viool"], collection_topics=True).findings == findings
    assert inspect_model(index=both).findings["model"]["languages"] == ["en", "nl"]
    assert [row["held_out"] for row in findings["perplexity"]] == [False]
    largest = max(findings["topics"], key=lambda topic: topic["share"])
    assert largest["words"]["nl"][0]["word"] in bare.text(largest["documents"]["nl"][0]["id"]).split()
    page.goto(f"{(tmp_path / 'r.html').as_uri()}#find=leningen")
    expect(page.locator("#found")).to_contain_text("Read as leningen (nl)")


def test_an_index_without_topics_and_an_output_inside_an_index_are_refused(help_index, new_corpus, tmp_path):
    with pytest.raises(InputError, match="inspect needs topics"):
        inspect_model(index=TopicIndex.build(tmp_path / "bare", None, "nl", new_corpus["nl"]))
    with pytest.raises(InputError, match="lies in the input"):
        inspect_model(index=help_index, report=next(help_index.path.glob("segments*")))
    with pytest.raises(InputError, match="no topics of its own"):
        inspect_model(index=help_index, collection_topics=True)
    with pytest.raises(InputError, match="no --corpus"):
        inspect_model(index=help_index, corpus=new_corpus, collection_topics=True)
    with pytest.raises(InputError, match="either --model, or --index"):
        inspect_model()


def test_unaligned_documents_are_not_paired_though_their_ids_are_equal(subjects_model, new_corpus):
    aligned, apart = (inspect_model(subjects_model, new_corpus, unaligned=flag).findings for flag in (False, True))
    assert apart["npmi"] == pytest.approx({code: aligned["npmi"][code] for code in ("en", "nl")})
    english, dutch = ({each["id"] for each in side} for side in apart["topics"][0]["documents"].values())
    assert english.isdisjoint(dutch) and len(english) == 5


@pytest.mark.parametrize("method", ["jointlda", "muto", "pclsa", "bitam"])
def test_models_that_pair_words_are_inspected_as_any_other(train_subjects, new_corpus, tmp_path, method):
    (tmp_path / "en-nl.tsv").write_text("money\tgeld\nriver\trivier\nmusic\tmuziek\nharp\tharp\n")
    apart = {} if method == "bitam" else {"unaligned": True, "dictionary": tmp_path / "en-nl.tsv"}
    model = train_subjects(method, method=method, iterations=20, chains=2, **apart)
    options = {"texts": ["money"], "language": "en", "compare_member": 1, "intrusion": tmp_path / "i.tsv"}
    inspection = inspect_model(model, new_corpus, unaligned=bool(apart), report=tmp_path / "r.html", **options)
    assert all(1 < row["perplexity"] < 18 and row["held_out"] for row in inspection.findings["perplexity"])
    english = {each["word"] for topic in inspection.findings["topics"] for each in topic["words"]["en"]}
    assert "violin" in english and english.isdisjoint({"viool", "oever", "leningen"})
    assert f"3 topics by {method}" in str(inspection).lower()
