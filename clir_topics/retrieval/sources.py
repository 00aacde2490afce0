"""Opening what a search reads, and refusing parts that do not belong together."""

import logging
from collections.abc import Sequence

from clir_topics.errors import InputError
from clir_topics.formats import DictionaryEntry
from clir_topics.index import TopicIndex
from clir_topics.lexicon import Dictionary
from clir_topics.lexicon.dictionary import read_oriented
from clir_topics.retrieval.settings import Settings
from clir_topics.storage.atomic import StrPath

logger = logging.getLogger(__name__)


def open_indexes(paths: Sequence[StrPath | TopicIndex], topic_indexes: Sequence[StrPath]) -> list[TopicIndex]:
    """Indexes of one model, with no docid in common."""
    if not paths or len(topic_indexes) not in (0, len(paths)):
        raise InputError("give at least one --index, and a --topic-index for each of them or for none")
    indexes = [
        path if isinstance(path, TopicIndex) else TopicIndex.open(path, topic_indexes[i] if topic_indexes else None)
        for i, path in enumerate(paths)
    ]
    for number, index in enumerate(indexes):
        for earlier in indexes[:number]:
            if index.model_digest != earlier.model_digest:
                raise InputError(
                    f"this was built with another model than {earlier.path}, so their scores do not compare; "
                    "index both with one model",
                    index.path,
                )
            if both := set(index.docids).intersection(earlier.docids):
                raise InputError(
                    f"the docid {min(both)!r} is in {earlier.path} too; give each collection ids of its own", index.path
                )
    return indexes


def open_dictionaries(
    paths: Sequence[StrPath], indexes: Sequence[TopicIndex], language: str, encoding: str | None
) -> list[Dictionary | None]:
    """For each index, the entries of all the files that translate between `language` and its own."""
    model = indexes[0].model
    entries: dict[str, list[DictionaryEntry]] = {index.language: [] for index in indexes if index.language != language}
    for path in paths:
        if not entries:
            raise InputError(f"queries and documents are both in {language}; leave out the dictionary", path)
        target, found = read_oriented(path, language, list(entries), model.analyzers, model.vocabularies, encoding)
        entries[target] += found
    return [
        Dictionary(entries[index.language], model.analyzers[language], index.analyzer)
        if entries.get(index.language)
        else None
        for index in indexes
    ]


def check_scorer(settings: Settings, indexes: Sequence[TopicIndex], has_dictionary: bool) -> None:
    """Refuse a scorer that these indexes cannot serve, and name any evidence that it must do without."""
    scorer = settings.scorer
    if settings.is_lucene and len(indexes) > 1:
        raise InputError(f"{scorer} scores of several indexes do not compare; give one --index")
    if 0 < settings.lambda_ < 1 and not indexes[0].model.members[0].is_probabilistic:
        if not settings.blend:
            raise InputError(f"LSA has no probabilities for {scorer} to mix; use --scorer muptm, which is its cosine")
        logger.warning("LSA has no probabilities to mix, so %s uses no topics.", scorer)
    if has_dictionary and not settings.dictionary:
        logger.warning("The scorer %s reads no dictionary.", scorer)
    for index in indexes:
        if settings.lead and index.first_positions is None:
            logger.warning("%s stores no positions or text, so first words get no extra weight.", index.path)
