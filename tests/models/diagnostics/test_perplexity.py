import numpy as np
import pytest
from scipy import sparse

from clir_topics.models import BiLDA, Topics
from clir_topics.models.diagnostics.perplexity import complete_documents, split_tokens
from clir_topics.models.inference import infer
from tests.models.known_topics import plant

COUNTS, PHIS, THETA = plant(documents=600, length=80)


def test_the_halves_add_up_to_the_documents():
    shown, hidden = split_tokens(COUNTS[0])
    assert (shown + hidden != COUNTS[0]).nnz == 0
    assert min(shown.min(), hidden.min()) == 0
    assert shown.sum() / COUNTS[0].sum() == pytest.approx(0.5, abs=0.01)


def test_perplexity_is_that_of_the_hidden_half_given_only_the_shown_half():
    topics = BiLDA(6, alpha=0.15, max_iter=60).fit([side[:300] for side in COUNTS]).topics_
    counts = COUNTS[1][300:]
    shown, hidden = split_tokens(counts, seed=3)

    def formula(probabilities):
        return np.exp(-(hidden * np.log(probabilities + 1e-300)).sum() / hidden.sum())

    perplexity = complete_documents(topics, counts, 1, seed=3).perplexity
    assert perplexity == pytest.approx(formula(infer(topics, shown, 1).dense() @ topics.phi(1).T))
    truth = formula(THETA[300:] @ PHIS[1])
    assert truth < perplexity < 1.3 * truth


def test_topics_that_know_nothing_are_as_perplexed_as_there_are_words():
    flat = Topics("gibbs", [sparse.csr_array(np.ones((120, 4), np.float32))], np.ones(4), np.array([0.01]))
    assert complete_documents(flat, COUNTS[0]).perplexity == pytest.approx(120, rel=1e-4)
    assert np.isnan(complete_documents(flat, COUNTS[0][:0]).perplexity)
