"""LDA, BiLDA and polylingual LDA by collapsed Gibbs sampling."""

from clir_topics.models.gibbs.bilda import BiLDA

__all__ = ["BiLDA"]
