"""Europarl's source release: a file for each sitting, with a tag on a line before each chapter and speech."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from clir_topics.formats.markup import plain_text
from clir_topics.formats.records import DocumentRecord
from clir_topics.formats.text import TextFile
from clir_topics.limits import MAX_DOCUMENT_CHARACTERS

_HEADING = r"""<(CHAPTER|SPEAKER) ID=["']?0*([\w.-]+)"""


def is_europarl(file: TextFile) -> bool:
    return bool(re.search(f"^{_HEADING}", file.head, re.M))


def europarl_documents(file: TextFile, sitting: str) -> Iterator[DocumentRecord]:
    """One document a speech, with the id `<sitting>/<chapter>/<speaker>`. A chapter's title is speaker 0."""
    occurrences: Counter[str] = Counter()
    chapter, speaker, start, size = "0", "0", 1, 0
    paragraphs: list[str] = []
    for number, line in chain(file.lines(), [(0, "<CHAPTER ID=end>")]):
        if heading := re.match(_HEADING, line):
            place = f"{sitting}/{chapter}/{speaker}".lstrip("/")
            occurrences[place] += 1  # the release repeats some numbers
            if paragraphs:
                docid = place if occurrences[place] == 1 else f"{place}/{occurrences[place]}"
                yield DocumentRecord(start, docid, "\n".join(paragraphs))
            chapter, speaker = (heading[2], "0") if heading[1] == "CHAPTER" else (chapter, heading[2])
            paragraphs, start, size = [], number, 0
        elif not re.fullmatch(r"</?[A-Za-z][^<>]*+>?\s*", line) and (text := plain_text(line)):
            paragraphs.append(text)
            if (size := size + len(line) + 1) > MAX_DOCUMENT_CHARACTERS:
                raise file.error(f"this speech passes the limit of {MAX_DOCUMENT_CHARACTERS:,} characters", start)
