"""Topics and qrels by their names in Pyserini's catalogue, which fetches them into its own cache."""

import logging
import re
from typing import Any

from clir_topics.errors import InputError
from clir_topics.lucene.jvm import java_calls

# A mistyped file's name is not worth starting Java for.
_NAME = re.compile(r"(?!.*\.(txt|[ct]sv|jsonl?|xml|sgml|trec|qrels?|gz|bz2|xz)$)(?=.*[-0-9])\w[\w.-]*")


def look_up(name: str, function: str) -> Any:
    """What `get_topics` or `get_qrels_file` of `pyserini.search` gives. None for a name that it does not know."""
    if not _NAME.fullmatch(name):
        return None
    handlers = logging.root.handlers[:]
    try:
        with java_calls(OSError):
            import pyserini.search

            return getattr(pyserini.search, function)(name)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split())[:200]
        if re.match("Topic .* Not Found|no qrels file for", cause):
            return None
        message = f"this is no file, and Pyserini cannot supply it ({cause}); check the name and the network"
        raise InputError(message, name) from None
    finally:
        logging.root.handlers[:] = handlers  # the import configures logging, which is the program's business
