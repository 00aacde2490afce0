"""Settings and counts with which no estimator can fit."""

from collections.abc import Mapping, Sequence
from math import inf
from numbers import Integral
from typing import Any

from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.limits import MAX_TOPICS

_WHOLE_SETTINGS = {"n_components": (1, MAX_TOPICS), "max_iter": (1, 2**32 - 1), "random_state": (0, 2**32 - 1)}


def check_fit(settings: Mapping[str, Any], counts: Sequence[sparse.csr_array]) -> None:
    for name, value in settings.items():
        if name in _WHOLE_SETTINGS:
            least, most = _WHOLE_SETTINGS[name]
            if not (isinstance(value, Integral) and least <= int(value) <= most):
                raise InputError(f"{name} is {value}; give a whole number from {least} to {most:,}")
        if name in ("alpha", "beta", "gamma") and value is not None and not 0 < value < inf:
            raise InputError(f"{name} is {value}; give a positive number")
    if not any(side.count_nonzero() for side in counts):
        raise InputError("the documents hold no words; give some that do")
