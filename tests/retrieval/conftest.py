import json

import numpy as np
import pytest

from clir_topics import TopicIndex


@pytest.fixture
def index_of(tmp_path):
    """Builds an index of `{docid: text}`."""

    def build(model, language, texts, name=None):
        path = tmp_path / f"{name or language}.jsonl"
        path.write_text("".join(json.dumps({"id": id, "contents": text}) + "\n" for id, text in texts.items()))
        return TopicIndex.build(path.with_suffix(""), model, language, path, check_vocabulary=False)

    return build


@pytest.fixture(scope="session")
def mean_reciprocal_rank():
    """On the demo's judgments, which have one relevant page for each topic."""
    from clir_topics.experiments.demo import QRELS
    from clir_topics.formats import read_qrels

    qrels = read_qrels(QRELS)

    def measure(searcher, queries):
        found = searcher.batch_search(list(queries.values()), list(queries), 100)
        return np.mean(
            [
                sum(1 / rank for rank, hit in enumerate(hits, 1) if hit.docid in qrels[qid])
                for qid, hits in found.items()
            ]
        )

    return measure
