"""Settings and counts with which no estimator can fit."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from scipy import sparse

from clir_topics.errors import InputError
from clir_topics.limits import MAX_TOPICS

_MOST = 2**32 - 1
_WHOLE_SETTINGS = {
    "n_components": (1, MAX_TOPICS),
    "max_iter": (1, _MOST),
    "burn_in": (0, _MOST),
    "n_samples": (1, _MOST),
    "sample_spacing": (1, _MOST),
    "n_blocks": (1, 256),
    "random_state": (0, _MOST),
}
_MAY_BE_NONE = ("burn_in", "n_blocks", "alpha", "beta", "gamma")
# Within this range no product in a kernel overflows or vanishes in single precision.
_LEAST_PRIOR, _MOST_PRIOR = 1e-9, 1e9


def check_fit(settings: Mapping[str, Any], counts: Sequence[sparse.csr_array]) -> None:
    for name, value in settings.items():
        if value is None and name in _MAY_BE_NONE:
            continue
        if name in _WHOLE_SETTINGS:
            least, most = _WHOLE_SETTINGS[name]
            if not (isinstance(value, Integral) and least <= int(value) <= most):
                raise InputError(f"{name} is {value}; give a whole number from {least} to {most:,}")
        if name in ("alpha", "beta", "gamma") and not _LEAST_PRIOR <= value <= _MOST_PRIOR:
            raise InputError(f"{name} is {value}; give a positive number, from {_LEAST_PRIOR} to {_MOST_PRIOR:g}")
    if not any(side.count_nonzero() for side in counts):
        raise InputError("the documents hold no words; give some that do")
