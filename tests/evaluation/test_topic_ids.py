import pytest

from clir_topics.errors import InputError
from clir_topics.evaluation.topic_ids import match_topic_ids

SPELLINGS = ["C041", "041", "41", "41-AH", "10.2452/41-AH"]


@pytest.mark.parametrize("judged", SPELLINGS)
@pytest.mark.parametrize("given", SPELLINGS)
def test_every_spelling_of_a_clef_id_matches_every_other(judged, given):
    assert match_topic_ids([judged, "42"], [given, "other"], "run") == {judged: given}


def test_trecs_arabic_topics_meet_their_qrels():
    assert match_topic_ids(["26", "27"], ["AR26", "AR27"], "run") == {"26": "AR26", "27": "AR27"}


def test_a_run_may_lack_one_of_two_topics_whose_forms_are_equal():
    assert match_topic_ids(["1", "01"], ["01"], "run") == {"01": "01"}


def test_the_topics_of_two_tracks_do_not_match_by_their_numbers():
    with pytest.raises(InputError, match="no topic id matches"):
        match_topic_ids(["CH1"], ["SP1"], "run")


def test_exact_partners_stay_apart_though_their_clef_forms_are_equal():
    assert match_topic_ids(["1", "01"], ["01", "1"], "run") == {"1": "1", "01": "01"}


@pytest.mark.parametrize(
    ("judged", "given"), [(["41"], ["41", "C041"]), (["41"], ["041", "C041"]), (["41", "041"], ["C041"])]
)
def test_ids_that_collide_are_refused(judged, given):
    with pytest.raises(InputError, match=r"run: topic ids collide: .*C041"):
        match_topic_ids(judged, given, "run")


def test_no_match_at_all_shows_ids_from_both_sides():
    with pytest.raises(InputError, match="this has q1, q2 and the qrels have 41, 42"):
        match_topic_ids(["41", "42"], ["q1", "q2"], "run")
