"""What a model is good for besides search: similar documents, clustering, classification and inspection."""

from clir_topics.applications.bcubed import BCubed, b_cubed
from clir_topics.applications.classification import Classifier, classify_files
from clir_topics.applications.clustering import cluster, cluster_files
from clir_topics.applications.similarity import similar

__all__ = ["BCubed", "Classifier", "b_cubed", "classify_files", "cluster", "cluster_files", "similar"]
