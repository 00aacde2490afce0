"""The ways in which CLEF spells a topic's id."""

import re

_CLEF_ID = re.compile(r"(?:10\.2452/|C)?0*([0-9]+)(?:-AH)?")


def clef_form(topic_id: str) -> str:
    """`41` for each of `C041`, `041`, `41-AH` and `10.2452/41-AH`. Any other id is returned as it is."""
    match = _CLEF_ID.fullmatch(topic_id)
    return match[1] if match else topic_id
