"""Fitting topics and lexicons on a corpus, and the model that holds them."""

from clir_topics.training.model import Model
from clir_topics.training.settings import TrainingSettings
from clir_topics.training.trainer import train, train_and_save

__all__ = ["Model", "TrainingSettings", "train", "train_and_save"]
