import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from clir_topics.errors import InputError
from clir_topics.evaluation import compare
from clir_topics.evaluation.significance import holm, randomization_test, t_test


def test_the_t_test_is_paired():
    first, second = np.random.default_rng(0).random((2, 5, 30))
    assert t_test(first - second) == pytest.approx(stats.ttest_rel(first, second, axis=1).pvalue)


@pytest.mark.parametrize("test", [t_test, randomization_test])
@pytest.mark.parametrize("differences", [np.zeros((1, 40)), np.array([[0.3]])])
def test_equal_runs_and_a_single_topic_are_never_significant(test, differences):
    assert test(differences) == [1]


def test_the_randomization_test_is_exact_on_few_topics_with_tied_scores():
    first, second = np.random.default_rng(1).integers(0, 11, (2, 9)) / 10
    exact = stats.permutation_test(
        (first, second), lambda x, y, axis: np.mean(x - y, axis=axis), permutation_type="samples"
    )
    assert randomization_test((first - second)[None]) == pytest.approx([exact.pvalue])


def test_the_sampled_randomization_test_follows_its_seed_and_nears_the_sign_test_on_equal_gaps():
    differences = np.array([[0.1] * 26 + [-0.1] * 14])
    p = randomization_test(differences, seed=3)
    assert p == randomization_test(differences, seed=3) != randomization_test(differences, seed=4)
    assert p == pytest.approx([stats.binomtest(26, 40).pvalue], abs=0.003)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 100), min_size=1, max_size=8))
def test_holm_rejects_what_the_step_down_procedure_rejects(thousandths):
    p, alpha = np.array(thousandths) / 1000, 0.0505
    rejected = set()
    for step, position in enumerate(np.argsort(p)):
        if p[position] > alpha / (len(p) - step):
            break
        rejected.add(position)
    assert set(np.flatnonzero(holm(p) < alpha)) == rejected


def test_a_baseline_narrows_the_family_that_holm_corrects_for(evaluation_of):
    base = np.full(6, 0.2)
    better = base + np.array([0.1, 0.3, 0.0, 0.2, 0.4, 0.2])
    evaluation = evaluation_of({"better": better, "base": base, "same": base})
    p = stats.ttest_rel(better, base).pvalue
    assert 2 * p < 0.05 < 3 * p

    assert compare(evaluation).beaten_by("better", "map") == []
    against_base = compare(evaluation, baseline="base")
    assert against_base.beaten_by("better", "map") == ["base"]
    assert against_base.beaten_by("base", "map") == []
    assert against_base.tests[0] == pytest.approx(("map", "better", "base", 0.2, 5, 1, 0, p, 2 * p))


@pytest.mark.parametrize("options", [{"test": "tukey"}, {"alpha": 5}, {"baseline": "absent"}])
def test_a_mistaken_setting_is_refused_by_its_value(evaluation_of, options):
    with pytest.raises(InputError, match=str(*options.values())):
        compare(evaluation_of({"run": [0.1, 0.2]}), **options)
