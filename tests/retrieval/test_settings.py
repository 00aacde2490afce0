import pytest

from clir_topics import InputError
from clir_topics.retrieval import SCORERS, Settings


@pytest.mark.parametrize("scorer", SCORERS)
def test_saved_settings_read_back_and_options_win(tmp_path, scorer):
    SCORERS[scorer].save(tmp_path / "settings.json")
    assert Settings.choose(tmp_path / "settings.json") == SCORERS[scorer]
    name = next(name for name in SCORERS[scorer].values if SCORERS[scorer].uses(name) or name == "lambda_")
    assert Settings.choose(tmp_path / "settings.json", **{name: 0.25, "b": None}).values[name] == 0.25


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"mu": }', "line 2: this is not JSON"),
        ("[]", "expected settings"),
        ('{"settings": 3}', "expected settings"),
        ('{"lamda": 0.5}', "did you mean lambda"),
        ('{"lambda": 1.5}', "from 0 up to 1"),
        ('{"mu": "high"}', "give a number"),
        ('{"mu": NaN}', "not JSON"),
        ('{"feedback_words": 2.5}', "whole number"),
        ('{"scorer": "bm26"}', "is no scorer"),
    ],
)
def test_a_mistake_in_a_file_is_named(tmp_path, text, message):
    (tmp_path / "settings.json").write_text(text)
    with pytest.raises(InputError, match=f"settings.json.*{message}"):
        Settings.choose(tmp_path / "settings.json")


def test_settings_of_one_scorer_are_not_put_on_another():
    with pytest.raises(InputError, match="for fused, not psq"):
        Settings.choose(SCORERS["fused"], scorer="psq")
