import numpy as np
import pytest

from clir_topics.models import LSA
from tests.models.known_topics import plant


def test_loadings_are_the_exact_svds_with_idf_folded_in():
    counts, _, _ = plant()
    merged = np.hstack([side.toarray() for side in counts])
    idf = 1 + np.log((1 + len(merged)) / (1 + (merged > 0).sum(axis=0)))
    vectors = np.log1p(merged) * idf
    _, strengths, axes = np.linalg.svd(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    fitted = LSA(6).fit(counts)
    loadings = np.vstack([side.toarray() for side in fitted.topics_.word_topic])
    assert np.abs(loadings) == pytest.approx(np.abs(axes[:6].T * idf[:, None]), abs=1e-3)
    assert (loadings.max(axis=0) > -loadings.min(axis=0)).all()
    assert fitted.trace_[0, 1] == pytest.approx((strengths[:6] ** 2).sum() / len(merged), abs=1e-4)


def test_new_documents_are_nearest_to_those_of_their_topic_in_the_other_language():
    counts, _, theta = plant(alpha=0.02)
    fitted = LSA(6).fit([side[:200] for side in counts])
    first, second = (fitted.transform(side[200:], language) for language, side in enumerate(counts))
    planted = theta[200:].argmax(axis=1)
    assert np.mean(planted[(first @ second.T).argmax(axis=1)] == planted) > 0.9


def test_no_dimension_is_kept_beyond_the_rank(caplog):
    counts = np.tile([[2, 1, 0, 0, 1], [0, 0, 1, 3, 1]], (5, 1))
    assert LSA(4).fit(counts).topics_.num_topics == 2
    assert "only 2 dimensions" in caplog.text
