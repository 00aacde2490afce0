"""Topic models over count matrices. Nothing here reads text or starts Java."""

from importlib import import_module
from typing import Any

# Searching needs `Topics` but no estimator, and importing scikit-learn takes most of a second.
_MODULES = {
    "BiLDA": "gibbs",
    "BiTAM": "gibbs.bitam",
    "JointLDA": "gibbs.joint",
    "MuTo": "gibbs.muto",
    "PCLSA": "pclsa",
    "HDP": "hdp",
    "LSA": "lsa",
    "Mixtures": "topics",
    "PLSA": "plsa",
    "Topics": "topics",
    "VariationalLDA": "variational",
}
# `train --method`, and its estimator.
METHODS = {
    "gibbs": "BiLDA",
    "variational": "VariationalLDA",
    "hdp": "HDP",
    "plsa": "PLSA",
    "lsa": "LSA",
    "jointlda": "JointLDA",
    "muto": "MuTo",
    "pclsa": "PCLSA",
    "bitam": "BiTAM",
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
