"""What a model is good for besides search: similar documents, clustering, classification and inspection."""

from typing import TYPE_CHECKING

from clir_topics.lazy import lazy_names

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
__getattr__ = lazy_names(__name__, _MODULES)
