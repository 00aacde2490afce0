"""Files of `<DOC>` elements: TREC's and CLEF's collections, and WikiExtractor's output."""

import re
from collections.abc import Iterator

from clir_topics.formats.markup import elements, plain_text, unescape, without_sections
from clir_topics.formats.records import DocumentRecord
from clir_topics.formats.text import TextFile
from clir_topics.formats.wikipedia import wikipedia_page

# Other fields hold metadata, among it index terms, which CLEF's automatic runs may not use.
TEXT_FIELDS = "HEADLINE|TITLE|HEAD|HD|HL|TI|TTL|LEAD1?|LEADPARA|LD|LE|LP|TEXT|TE|TX|OS|CONTENTS?"


def _field(names: str) -> re.Pattern[str]:
    return re.compile(rf"<({names})(?:\s[^<>]*+)?(?<!/)>((?:[^<]++|<(?!/\1\s*>))*+)", re.I)


_TEXT, _BODY = _field(TEXT_FIELDS), _field("BODY")
_DOCNO = re.compile(r"<DOCNO(?:\s[^<>]*+)?>([^<]*+)(?:</DOCNO\s*>)?", re.I)
_ANY_FIELD = re.compile(r"<(?!P>|BR\b)[A-Z][\w-]*+[^<>]*+>", re.I)


def is_sgml(file: TextFile) -> bool:
    return bool(re.search(r"(?:^|>)[ \t]*+<DOC(?:>\s*+<|\s++\w++\s*+=|\s++>)", file.head, re.I | re.M))


def sgml_documents(file: TextFile) -> Iterator[DocumentRecord]:
    for line, attributes, content in elements(file, (block for _, block in file.blocks()), "DOC"):
        if "id" in attributes and "title" in attributes:  # WikiExtractor's pages hold text, not markup
            yield wikipedia_page(line, attributes["id"], attributes["title"], content)
            continue
        content = without_sections(content)
        docno = _DOCNO.search(content)
        if not docno and "id" not in attributes:
            raise file.error("this <DOC> has no <DOCNO>; give it one", line)
        yield DocumentRecord(line, unescape(docno[1]) if docno else attributes["id"], _text(content))


def _text(content: str) -> str:
    parts = [text for _, text in _TEXT.findall(content)]
    # A BODY, or the DOC itself, is text only where it is not made of fields.
    parts += [text for _, text in _BODY.findall(content) if not _ANY_FIELD.search(text)]
    if not parts and not _ANY_FIELD.search(rest := _DOCNO.sub("", content)):
        parts = [rest]
    return "\n".join(filter(None, map(plain_text, parts)))
