"""The ways in which CLEF and TREC spell a topic's id."""

import re

from clir_topics.normalization import normalize


def clef_form(topic_id: str) -> str:
    """`41` for CLEF's `C041`, `041`, `41-AH` and `10.2452/41-AH`, TREC's `AR41` and a spreadsheet's `41.0`."""
    match = re.fullmatch(r"(?:10\.2452/|C|AR|CH|SP|CL)?([0-9]+)(?:-AH|\.0+)?", normalize(topic_id))
    return (match[1].lstrip("0") or "0") if match else topic_id


def run_form(topic_id: str) -> str:
    """The id that a run gives a topic: CLEF's qrels say `41` where its topics say `C041`."""
    return clef_form(topic_id) if re.fullmatch("C[0-9]{3}", topic_id) else topic_id
