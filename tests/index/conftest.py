import json
from importlib import resources
from itertools import islice

import pytest

from clir_topics.corpus import AlignedCorpus
from clir_topics.formats import read_documents
from clir_topics.index import TopicIndex
from clir_topics.lucene import Analyzer, ranking
from clir_topics.lucene.jvm import java_class, java_path
from clir_topics.normalization import normalize
from clir_topics.training import train
from scripts.benchmarks.stock import stock_index

LOHELP = resources.files("clir_topics") / "experiments" / "lohelp"


def first_documents(part, language, count):
    """Normalised, so that Pyserini's indexer makes the same terms of them as ours."""
    documents = islice(read_documents(LOHELP / part / f"{language}.jsonl.gz"), count)
    return [document._replace(text=normalize(document.text)) for document in documents]


@pytest.fixture(scope="session")
def model():
    texts = {
        code: {d.id: d.text for d in read_documents(LOHELP / "train" / f"{code}.jsonl.gz")} for code in ("en", "nl")
    }
    some = sorted(texts["en"])[::6]
    corpus = AlignedCorpus.from_texts({code: {id: side[id] for id in some} for code, side in texts.items()})
    return train(corpus, [8, 12], iterations=5)


@pytest.fixture(scope="session")
def model_folder(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model") / "en-nl"
    model.save(folder)
    return folder


@pytest.fixture(scope="session")
def dutch():
    """Out of order, so that nothing works only because Lucene's order is the ids'."""
    documents = first_documents("docs", "nl", 120)
    return documents[1::2] + documents[::2]


@pytest.fixture(scope="session")
def english():
    return first_documents("docs", "en", 120)


@pytest.fixture(scope="session")
def as_file(tmp_path_factory):
    def write(documents):
        file = tmp_path_factory.mktemp("collection") / "documents.jsonl"
        file.write_text("".join(json.dumps({"id": d.id, "contents": d.text}) + "\n" for d in documents))
        return file

    return write


@pytest.fixture(scope="session")
def collection(dutch, as_file):
    return as_file(dutch)


@pytest.fixture(scope="session")
def built(model, collection, tmp_path_factory):
    return TopicIndex.build(tmp_path_factory.mktemp("built") / "nl", model, "NL", collection)


@pytest.fixture(scope="session")
def contents():
    """The bytes of an index's arrays, by name."""
    return lambda index: {file.name: file.read_bytes() for file in (index.path / "clir-topics").glob("*.npy")}


@pytest.fixture(scope="session")
def change(tmp_path_factory):
    """Delete documents from a Lucene index, leaving their postings, and add a stock segment."""

    def folder(path):
        return java_class("org.apache.lucene.store.NIOFSDirectory")(java_path(path))

    def apply(index, delete=(), add=(), flags=()):
        settings = java_class("org.apache.lucene.index.IndexWriterConfig")(Analyzer("nl").java)
        settings.setMergePolicy(java_class("org.apache.lucene.index.NoMergePolicy").INSTANCE)
        writer = java_class("org.apache.lucene.index.IndexWriter")(folder(index), settings)
        for docid in delete:
            writer.deleteDocuments(java_class("org.apache.lucene.search.TermQuery")(ranking.id_term(docid)))
        if add:
            writer.addIndexes(folder(stock_index(add, tmp_path_factory.mktemp("added"), *flags)))
        writer.close()

    return apply
