"""What a model has learned and how well: top words, quality, stability, the best K, and a browser."""

from clir_topics.applications.inspection.inspection import Inspection, inspect_model

__all__ = ["Inspection", "inspect_model"]
