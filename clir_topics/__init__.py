"""Search documents in one language with queries in another."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clir_topics.kernel_cache import provide_kernel_cache
from clir_topics.lazy import lazy_names
from clir_topics.version import __version__

if TYPE_CHECKING:
    from clir_topics.corpus import AlignedCorpus
    from clir_topics.errors import InputError
    from clir_topics.evaluation import evaluate
    from clir_topics.index import TopicIndex
    from clir_topics.lucene import start_jvm
    from clir_topics.retrieval import TopicSearcher
    from clir_topics.training import Model, train

__all__ = [
    "AlignedCorpus",
    "InputError",
    "Model",
    "TopicIndex",
    "TopicSearcher",
    "__version__",
    "evaluate",
    "start_jvm",
    "train",
]

provide_kernel_cache()

# Each name is imported on first use, so that the command line starts at once.
_MODULES = {
    "AlignedCorpus": "corpus",
    "InputError": "errors",
    "Model": "training",
    "TopicIndex": "index",
    "TopicSearcher": "retrieval",
    "evaluate": "evaluation",
    "start_jvm": "lucene",
    "train": "training",
}
_find = lazy_names(__name__, _MODULES)


def __getattr__(name: str) -> Any:
    return import_module(f"{__name__}.models") if name == "models" else _find(name)
