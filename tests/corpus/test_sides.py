import json
from itertools import islice

import pytest

from clir_topics.corpus import AlignedCorpus
from clir_topics.corpus.alignment import check_pairs
from clir_topics.errors import InputError
from clir_topics.experiments.demo import CORPUS
from clir_topics.formats import read_documents
from clir_topics.lucene import AnalyzerSpec


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Two small corpora, and a copy of one's English."""
    folder = tmp_path_factory.mktemp("sides")
    for name, code, start in [("a", "en", 0), ("a", "nl", 0), ("b", "en", 600), ("b", "nl", 600), ("copy", "en", 0)]:
        pages = islice(read_documents(dict(CORPUS)[code]), start, start + 60)
        (folder / f"{name}.{code}").write_text("\n".join(json.dumps(page._asdict()) for page in pages))
    return lambda *names: [(code, folder / name) for code, name in zip(["en", "nl"] * 2, names, strict=False)]


def test_two_true_corpora_pass_and_number_their_rows(files):
    corpus = AlignedCorpus.read(files("a.en", "a.nl", "b.en", "b.nl"))
    check_pairs(corpus)
    assert corpus.parts.tolist() == [0] * 60 + [1] * 60


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["a.en", "a.en"], "name the same file"),
        (["a.en", "copy.en"], "100% of the nl texts are the same as the en"),
        (["b.en", "b.nl", "a.en", "copy.en"], "in corpus 2, 100%"),
        (["a.nl", "a.en"], "en and nl are swapped in the corpus"),
        (["a.en", "a.nl", "b.nl", "b.en"], "en and nl are swapped in corpus 2"),
    ],
)
def test_a_side_in_the_wrong_language_is_refused(files, names, cause):
    with pytest.raises(InputError, match=cause):
        check_pairs(AlignedCorpus.read(files(*names)))


def test_a_swap_shows_without_stop_words(files):
    analyzers = [AnalyzerSpec(code, analyzer="whitespace") for code in ("en", "nl")]
    with pytest.raises(InputError, match="swapped between corpus 1 and corpus 2"):
        check_pairs(AlignedCorpus.read(files("a.en", "a.nl", "b.nl", "b.en"), analyzers=analyzers))
