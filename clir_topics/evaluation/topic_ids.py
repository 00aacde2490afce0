"""Pairs a run's topic ids with the judgments', which CLEF spells in several ways."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice

from clir_topics.errors import InputError
from clir_topics.formats import clef_form


def match_topic_ids(judged: Collection[str], given: Collection[str], name: str) -> dict[str, str]:
    """For each judged id that has one, its partner among the ids that the file `name` gives."""
    judged_forms, given_forms = _by_clef_form(judged), _by_clef_form(given)
    partners = {}
    for form, ours in judged_forms.items():
        theirs = given_forms.get(form, [])
        if len(ours) == len(theirs) == 1:
            partners[ours[0]] = theirs[0]
        elif set(ours) == set(theirs):
            partners.update({topic: topic for topic in ours})
        elif theirs:
            raise InputError(
                f"topic ids collide: {some(theirs)} here and {some(ours)} in the qrels all stand for CLEF "
                f"topic {form}; give each topic one id",
                name,
            )
    if not partners:
        raise InputError(
            f"no topic id matches the qrels: this has {some(given)} and the qrels have "
            f"{some(judged)}; check that both belong to the same topics",
            name,
        )
    return partners


def some(ids: Iterable[str], shown: int = 5) -> str:
    """The first few ids, for a message."""
    first = list(islice(ids, shown + 1))
    return ", ".join(first[:shown]) + (", ..." if len(first) > shown else "")


def _by_clef_form(ids: Iterable[str]) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for topic in ids:
        forms[clef_form(topic)].append(topic)
    return forms
