"""What a model is good for besides search: similar documents, clustering, classification and inspection."""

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
