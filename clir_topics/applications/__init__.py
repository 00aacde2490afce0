"""What a model is good for besides search: similar documents, clustering, classification and inspection."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clir_topics.applications.bcubed import BCubed, b_cubed
    from clir_topics.applications.classification import Classifier, classify_files
    from clir_topics.applications.clustering import cluster, cluster_files
    from clir_topics.applications.inspection import inspect_model
    from clir_topics.applications.similarity import similar
    from clir_topics.applications.translation import Translator

__all__ = [
    "BCubed",
    "Classifier",
    "Translator",
    "b_cubed",
    "classify_files",
    "cluster",
    "cluster_files",
    "inspect_model",
    "similar",
]

# Each name is imported on first use, so that no command waits for the libraries of the others.
_MODULES = {
    "BCubed": "bcubed",
    "Classifier": "classification",
    "Translator": "translation",
    "b_cubed": "bcubed",
    "classify_files": "classification",
    "cluster": "clustering",
    "cluster_files": "clustering",
    "inspect_model": "inspection",
    "similar": "similarity",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
