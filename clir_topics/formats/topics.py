"""Topics."""

import html
import re
from collections.abc import Sequence

from clir_topics.formats.text import read_text
from clir_topics.storage.atomic import StrPath


def read_topics(
    source: StrPath,
    *,
    language: str,
    fields: Sequence[str] | None = None,
    topic_source: str | None = None,
    encoding: str | None = None,
) -> dict[str, str]:
    text = read_text(source, encoding)
    if not text.lstrip().startswith("<"):
        rows = (line.split("\t", 1) for line in text.splitlines() if line.strip())
        return {topic_id: html.unescape(query) for topic_id, query in rows}
    topics = {}
    for topic in re.split(r"<top(?:ic)?\b[^>]*>", text)[1:]:
        parts = {tag[:4]: value.strip() for tag, value in re.findall(r"<(?:\w+-)?(\w+)>([^<]*)", topic)}
        topic_id = re.sub(r"^C0*(?=\d+$)", "", (parts.get("num") or parts["iden"]).split()[-1])
        topics[topic_id] = " ".join(parts.get(field[:4], "") for field in fields or ("title", "desc"))
    return topics
