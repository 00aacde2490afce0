from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec
import numpy as np
import pytest

from clir_topics.errors import InputError
from clir_topics.validation import check_fields, checked, flag

Count = Annotated[int, msgspec.Meta(ge=1, le=2000)]


@dataclass(frozen=True)
class Fit:
    sizes: Count | list[Count] | None = None
    method: Literal["gibbs", "lsa"] = "gibbs"
    learn_priors: bool = False
    share: Annotated[float, msgspec.Meta(gt=0)] = 1.0

    def __post_init__(self):
        check_fields(self, flag)
        if self.method == "lsa" and self.learn_priors:
            raise InputError("lsa has no priors")


class Study(msgspec.Struct, rename="kebab"):
    study_name: str
    fits: dict[str, Fit] = {}
    more: list[Fit] = []


def test_good_values_become_the_declared_types():
    study = checked({"study-name": "a", "fits": {"x": {"sizes": np.arange(1, 3), "share": 2}}, "more": [{}]}, Study)
    assert study == Study("a", {"x": Fit([1, 2], share=2.0)}, [Fit()])
    assert type(Fit(np.int64(3)).sizes) is int


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"sizes": 2.5}, "fits.x.sizes is 2.5; give a whole number from 1 up to 2,000, or a list"),
        ({"sizes": [1, 0]}, "fits.x.sizes is 0; give a whole number from 1 up to 2,000"),
        ({"learn_priors": "no"}, "fits.x.learn_priors is 'no'; give true or false"),
        ({"share": float("nan")}, "fits.x.share is nan; give a number above 0"),
        ({"method": "nmf"}, "fits.x.method is 'nmf'; give one of gibbs, lsa"),
        ({"size": 1}, "there is no setting fits.x.size; did you mean sizes?"),
        ({"method": "lsa", "learn_priors": True}, "fits.x: lsa has no priors"),
        (3, "fits.x is 3; give a table"),
    ],
)
def test_a_mistake_is_named_by_its_path(values, message):
    with pytest.raises(InputError) as refusal:
        checked({"study-name": "a", "fits": {"x": values}}, Study)
    assert str(refusal.value) == message


def test_a_missing_field_is_named():
    with pytest.raises(InputError, match="study-name is missing; give text"):
        checked({}, Study)


def test_a_constructor_checks_its_own_fields():
    with pytest.raises(InputError, match="--learn-priors is 'no'"):
        Fit(learn_priors="no")
