"""What a model is good for besides search: similar documents, clustering, classification and inspection."""

from importlib import import_module
from typing import Any

# Classifying needs scikit-learn, for which the other applications should not wait.
_MODULES = {
    "BCubed": "bcubed",
    "Classifier": "classification",
    "b_cubed": "bcubed",
    "classify_files": "classification",
    "cluster": "clustering",
    "cluster_files": "clustering",
    "similar": "similarity",
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
