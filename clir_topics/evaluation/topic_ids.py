"""Pairs a run's topic ids with the judgments', which CLEF and TREC spell in several ways."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice
from string import digits

from clir_topics.errors import InputError
from clir_topics.formats import clef_form


def match_topic_ids(
    known: Collection[str], given: Collection[str], name: str, against: str = "the qrels"
) -> dict[str, str]:
    """For each id of `against` that has one, its partner among the ids that the file `name` gives."""
    known_forms, given_forms = _by_form(known), _by_form(given)
    partners = {}
    for form, ours in known_forms.items():
        theirs = given_forms.get(form, [])
        if len(ours) == len(theirs) == 1:
            if not _of_two_tracks(ours[0], theirs[0]):
                partners[ours[0]] = theirs[0]
        elif set(theirs) <= set(ours) or (set(ours) < set(theirs) and len(ours) > 1):  # 1 and 01 as two topics
            partners.update({topic: topic for topic in ours if topic in theirs})
        else:
            raise InputError(
                f"topic ids collide: {some(theirs)} here and {some(ours)} in {against} all stand for "
                f"topic {form}; give each topic one id",
                name,
            )
    if not partners:
        raise InputError(
            f"no topic id matches {against}: this has {some(given)} and {against} have "
            f"{some(known)}; check that both belong to the same topics",
            name,
        )
    return partners


def some(ids: Iterable[str], shown: int = 5) -> str:
    """The first few ids, for a message."""
    first = list(islice(ids, shown + 1))
    return ", ".join(first[:shown]) + (", ..." if len(first) > shown else "")


def _of_two_tracks(*topics: str) -> bool:
    """Such as TREC's Chinese CH1 and Spanish SP1."""
    return len({topic.rstrip(digits) for topic in topics if topic[:2].isalpha()}) > 1


def _by_form(ids: Iterable[str]) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for topic in ids:
        forms[clef_form(topic)].append(topic)
    return forms
