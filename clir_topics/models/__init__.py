"""Topic models over count matrices. Nothing here reads text or starts Java."""

from clir_topics.lazy import lazy_names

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
__getattr__ = lazy_names(__name__, _MODULES)
