"""A small real model and index, from the demo's data."""

from itertools import islice

import pytest
from click.testing import CliRunner

from tests.browser import chromium, page  # noqa: F401


@pytest.fixture(scope="session")
def help_model():
    from clir_topics import AlignedCorpus, train
    from clir_topics.experiments.demo import CORPUS

    return train(AlignedCorpus.read(CORPUS), [10, 40], iterations=20)


@pytest.fixture(scope="session")
def help_index(help_model, tmp_path_factory):
    from clir_topics import TopicIndex
    from clir_topics.experiments.demo import DOCUMENTS

    return TopicIndex.build(tmp_path_factory.mktemp("help") / "nl", help_model, "nl", DOCUMENTS)


@pytest.fixture(scope="session")
def help_topics(tmp_path_factory):
    """A TSV file of sixty English topics, and its contents."""
    from clir_topics.experiments.demo import TOPICS
    from clir_topics.formats import read_topics

    queries = dict(islice(read_topics(TOPICS["en"], language="en").items(), 0, 600, 10))
    path = tmp_path_factory.mktemp("topics") / "topics.tsv"
    path.write_text("".join(f"{qid}\t{text}\n" for qid, text in queries.items()), encoding="utf-8")
    return path, queries


@pytest.fixture
def clir():
    """Runs the command line in this process."""
    import logging

    from clir_topics.cli import main

    logger = logging.getLogger("clir_topics")
    before = logger.handlers, logger.level, logger.propagate
    yield lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    logger.handlers, logger.level, logger.propagate = before


@pytest.fixture(scope="session")
def bare_index(tmp_path_factory):
    """The same documents as `help_index`, with no model."""
    from clir_topics import TopicIndex
    from clir_topics.experiments.demo import DOCUMENTS

    return TopicIndex.build(tmp_path_factory.mktemp("bare") / "nl", None, "nl", DOCUMENTS)


@pytest.fixture(scope="session")
def help_dictionary(help_model, tmp_path_factory):
    """An unweighted English-Dutch dictionary, from the model's surer translations."""
    from clir_topics.applications import Translator

    entries = [entry for entry in Translator(help_model, "en", "nl").entries(3) if entry[2] > 0.15]
    path = tmp_path_factory.mktemp("dictionary") / "en-nl.tsv"
    path.write_text("".join(f"{one}\t{other}\n" for one, other, _ in entries if (one + other).isalpha()), "utf-8")
    return path
